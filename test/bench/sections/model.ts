import { twelveRules } from '../inputs.ts'
import { type Program, peakMegabytes, race } from '../race.ts'
import { megabytes, ms, overLimit, table, times } from '../report.ts'
import { programFile, type Section, site } from '../stage.ts'

export const model: Section = ({ floor, servers, rounds }) => {
  const plain = site(twelveRules(servers.http))
  const trusting = { NODE_EXTRA_CA_CERTS: servers.certificate }
  const secure = site(`relay: false\n${twelveRules(servers.https)}`, trusting)
  const kept = site(twelveRules(servers.https), trusting)
  const cached = plain.hook('an answer from the cache', plain.judged(true))
  const http = plain.hook('one request, HTTP', plain.judged())
  const https = secure.hook('one request, HTTPS', secure.judged())
  const relayed = kept.hook('the same, through the relay', kept.judged())
  const scriptArgv = ['node', programFile('node-script.mjs'), plain.ruleFile]
  const script = { ...plain.program('the Node script, HTTP', scriptArgv, plain.judged()), every: 8 }

  const programs = [floor, cached, http, https, relayed, script]
  const of = race(programs, rounds(200))
  function row(program: Program): string[] {
    const [{ median }, peak] = [of(program), peakMegabytes(program)]
    const memory = megabytes(peak) + (program === script ? '' : overLimit(peak, 50, ' MB'))
    return [program.name, ms(median), times(median / of(floor).median), memory]
  }
  return table(['Program', 'Median', 'Of the floor', 'Peak memory'], programs.map(row))
}
