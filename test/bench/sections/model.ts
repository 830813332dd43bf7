import { twelveRules } from '../inputs.ts'
import { type Program, peakMegabytes, race } from '../race.ts'
import { atLeast, atMost, megabytes, ms, table, times } from '../report.ts'
import { programFile, type Section, site } from '../stage.ts'

export const model: Section = ({ floor, servers, rounds }) => {
  const plain = site(twelveRules(servers.http))
  const secure = site(twelveRules(servers.https), { NODE_EXTRA_CA_CERTS: servers.certificate })
  const cached = plain.hook('an answer from the cache', plain.judged(true))
  const http = plain.hook('one request, HTTP', plain.judged())
  const https = secure.hook('one request, HTTPS', secure.judged())
  const scriptArgv = ['node', programFile('node-script.mjs'), plain.ruleFile]
  const script = { ...plain.program('the Node script, HTTP', scriptArgv, plain.judged()), every: 8 }

  const of = race([floor, cached, http, https, script], rounds(200))
  const ratio = (program: Program, base = floor) => of(program).median / of(base).median
  function row(program: Program, limit?: number): string[] {
    const peak = peakMegabytes(program)
    const targets = limit ? `${atMost(ratio(program), limit)}; ${atMost(peak, 50, ' MB')}` : ''
    return [program.name, ms(of(program).median), times(ratio(program)), megabytes(peak), targets]
  }
  const lead = ratio(script, http)
  return table(
    ['Program', 'Median', 'Of the floor', 'Peak memory', 'Target'],
    [
      row(floor),
      row(cached, 1.5),
      row(http, 1.8),
      row(https, 2),
      row(script).with(4, `${times(lead)} our time, ${atLeast(lead, 12)}`),
    ],
  )
}
