import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BINARY } from '../../../build/tools.ts'
import { LOGGED, repeat, twelveRules, WORKDAY } from '../inputs.ts'
import { peakMegabytes, race, runOnce } from '../race.ts'
import { megabytes, ms, overLimit, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

const EVENTS = 100_000

export const history: Section = ({ floor, servers, rounds }) => {
  const { home, hook, program, shell } = site(LOGGED + twelveRules(servers.http))
  const log = join(home, '.xiangxin/decisions.jsonl')

  // The hook writes one line for each command, and the log is copies of those under new ids.
  for (const { command } of WORKDAY)
    runOnce(hook('the hook', (turn) => ({ input: shell(turn, command), expected: /^/ })))
  const entries: object[] = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const line = (n: number) =>
    `${JSON.stringify({ ...entries[n % entries.length], id: n.toString(36).padStart(9, '0') })}\n`
  writeFileSync(log, '')
  for (let start = 0; start < EVENTS; start += 1000)
    appendFileSync(
      log,
      repeat(1000, (n) => line(start + n)),
    )

  const command = (args: string, expected: RegExp, seconds?: number) => ({
    ...program(`\`${args}\``, [BINARY, ...args.split(' ')], () => ({ expected })),
    seconds,
  })
  const programs = [
    command('log', /git status/),
    command('log stats', /100,?000/, 2),
    command('replay', /100,?000/, 10),
  ]
  const of = race([floor, ...programs], rounds(3), 0)
  const rows = programs.map((each) => {
    const [{ median }, peak] = [of(each), peakMegabytes(each, 1)]
    return [
      each.name,
      ms(median) + overLimit(median / 1000, each.seconds, ' s'),
      times(median / of(floor).median),
      megabytes(peak) + overLimit(peak, 200, ' MB'),
    ]
  })
  const title = `On ${EVENTS.toLocaleString('en')} events (${megabytes(statSync(log).size / 1e6)})`
  return table([title, 'Median', 'Of the floor', 'Peak memory'], rows)
}
