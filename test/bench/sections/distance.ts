import { readFileSync } from 'node:fs'
import { Agent, request } from 'node:https'
import { text } from 'node:stream/consumers'
import { twelveRules } from '../inputs.ts'
import { race, timingOf } from '../race.ts'
import { ms, percent, table } from '../report.ts'
import { ROUND_TRIPS_MS, type Section, site } from '../stage.ts'

const BODY = JSON.stringify({ model: 'any', state: 'a command', questions: { risk: { type: 'noul' } } })

/** The median time of a request on a connection that is already open. */
async function onOpenConnection(url: string, certificate: string, count: number): Promise<number> {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(certificate) })
  const samples: number[] = []
  while (samples.length <= count) {
    const start = performance.now()
    await new Promise((done, fail) =>
      request(`${url}/v1/systemone`, { agent, method: 'POST' }, (reply) => done(text(reply)))
        .on('error', fail)
        .end(BODY),
    )
    samples.push(performance.now() - start)
  }
  agent.destroy()
  return timingOf(samples.slice(1)).median
}

export const distance: Section = async ({ servers, rounds }) => {
  const at = (url: string) => site(twelveRules(url), { NODE_EXTRA_CA_CERTS: servers.certificate })
  const rows: string[][] = []
  for (const [index, url] of servers.distant.entries()) {
    const { hook, judged } = at(url)
    const [asked, cached] = [hook(`a request to ${url}`, judged()), hook('a cached answer', judged(true))]
    const of = race([asked, cached], rounds(15))
    const [whole, own] = [of(asked).median, of(cached).median]
    const exchange = await onOpenConnection(url, servers.certificate, rounds(15))
    const setUp = whole - own - exchange
    rows.push([`${ROUND_TRIPS_MS[index]} ms`, ms(whole), ms(own), ms(exchange), ms(setUp), percent(setUp / whole)])
  }
  return table(['Round trip', 'Whole hook', 'Our work', 'The request', 'Connection set-up', 'Its share'], rows)
}
