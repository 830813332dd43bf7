import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { BINARY, stop } from '../../../build/tools.ts'
import { quoted } from '../../../src/install/command-line.ts'
import { residentLine } from '../../../src/install/line-form.ts'
import { residentAddress, runningResidents, whyNoResident } from '../../../src/resident/address.ts'
import { caseFor, LET_THROUGH, WORKDAY } from '../inputs.ts'
import { type Program, race, runOnce } from '../race.ts'
import { megabytes, ms, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

const LINE = residentLine(`${quoted([BINARY])} claude-code`, { host: 'claude-code' })
const SHELLS = ['dash', 'bash', 'zsh'].filter((name) => existsSync(`/bin/${name}`))

/** The installed line under a shell, with this process as its host and a resident running. */
function served(shell: string) {
  const place = site()
  const program = place.program(shell, [shell, '-c', LINE], place.through(WORKDAY))
  const input = place.event(0, { hook_event_name: 'UserPromptSubmit', prompt: 'Go.' })
  const prompt = () => spawnSync(BINARY, ['claude-code'], { ...program, input })
  prompt()
  for (let tries = 0; runningResidents(place.home).length === 0; tries++) {
    if (tries > 1000) stop('No resident started.')
    runOnce(program)
  }
  return { ...place, line: program, prompt, pid: runningResidents(place.home)[0] }
}

export const resident: Section = ({ rounds }) => {
  const obstacle = whyNoResident()
  if (obstacle) return `No resident: ${obstacle}.`
  const rows = SHELLS.map((shell) => {
    const [{ line, program, event }, large, first] = [served(shell), served(shell), served(shell)]
    const empty = program('empty', [shell, '-c', '/bin/true hook'], () => ({ expected: /^$/ }))
    const oneShot = { ...line, argv: [shell, '-c', `exec ${quoted([BINARY])} claude-code`] }
    const tool_input = { file_path: 'a.ts', content: 'const total = price * count\n'.repeat(3570) }
    const trial = (turn: number) => ({ input: event(turn, { tool_name: 'Write', tool_input }), expected: LET_THROUGH })
    const unexpected = (turn: number) => {
      // As after small events only.
      chmodSync(residentAddress(first.home, 'claude-code', String(process.pid)), 0o1600)
      return trial(turn)
    }
    const writes = [
      { ...first.line, trial: unexpected },
      { ...large.line, trial },
      { ...oneShot, trial },
    ]
    const programs = [empty, line, oneShot, ...writes]
    const of = race(programs, rounds(300))
    const cell = (one: Program) => `${ms(of(one).median)} (${times(of(one).median / of(empty).median)})`
    return [shell, ms(of(empty).median), ...programs.slice(1).map(cell)]
  })
  return table(['Shell', '`/bin/true`', 'Resident', 'One-shot', '100 KB: the first', 'The next', 'One-shot'], rows)
}

/** Every command differs, and names a program and a file of its own, so that no cache is spared. */
export const residentMemory: Section = ({ rounds }) => {
  const obstacle = whyNoResident()
  if (obstacle) return `No resident: ${obstacle}.`
  const { line, prompt, shell, home, pid } = served('sh')
  const trial = (turn: number) => ({
    input: shell(turn, `tool-${turn} src/${turn}.ts; ${caseFor(WORKDAY, turn).command}`),
    expected: /^/,
  })
  const rows: string[][] = []
  for (let calls = 1; calls <= rounds(10_000); calls++) {
    runOnce({ ...line, trial })
    if (calls % 100 === 0) prompt()
    if (calls !== 100 && calls % rounds(2000) !== 0) continue
    if (runningResidents(home)[0] !== pid) stop('The resident ended.')
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    const sizes = ['VmRSS', 'RssAnon'].map((name) => Number(RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1]) / 1000)
    rows.push([calls.toLocaleString('en'), ...sizes.map(megabytes)])
  }
  return table(['Calls', 'Memory', 'Of which its own'], rows)
}
