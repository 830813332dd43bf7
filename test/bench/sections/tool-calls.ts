import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, scratch, write } from '../../../build/tools.ts'
import { PEER, peerScript } from '../peer.ts'
import { type CallTimes, PLAN_FILE, type Plan, type SetUp } from '../programs/tool-calls-plan.ts'
import { timingOf } from '../race.ts'
import { ms, table, times } from '../report.ts'
import type { Section } from '../stage.ts'

const NEEDS_LINUX = 'The real hosts run only on Linux.'

/** For each host, the median call with no hooks, and the median that a set-up adds to it within a round. */
function timeCalls(hosts: string[], setUps: SetUp[], rounds: number) {
  const output = join(scratch(), 'times.json')
  const plan: Plan = { setUps: Object.fromEntries(hosts.map((it) => [it, setUps])), rounds, peer: peerScript(), output }
  write(PLAN_FILE, JSON.stringify(plan))
  run(process.execPath, ['test/real-hosts/run.ts', '--mode', 'race'], { env: { ...process.env, PINS: hosts.join() } })
  const results: CallTimes = JSON.parse(readFileSync(output, 'utf8'))
  return Object.entries(results).map(([host, { none = [], ...others }]) => ({
    host,
    bare: timingOf(none).median,
    added: (setUp: 'installed' | 'peer') => timingOf(none.map((time, at) => Number(others[setUp]?.[at]) - time)).median,
  }))
}

export const toolCall: Section = ({ rounds }) => {
  if (process.platform !== 'linux') return NEEDS_LINUX
  const rows = timeCalls(['claude-code', 'codex'], ['none', 'installed', 'peer'], rounds(100)).map(
    ({ host, bare, added }) => {
      const [ours, peer] = [added('installed'), added('peer')]
      return [host, ms(bare), ms(ours), ms(peer), times(peer / ours)]
    },
  )
  return table(['Host', 'A call with no hooks', 'We add', `${PEER} adds`, 'Ratio'], rows)
}

export const moreHosts: Section = ({ rounds }) => {
  if (process.platform !== 'linux') return NEEDS_LINUX
  const hosts = ['hermes', 'gemini', 'qwen', 'kimi', 'copilot', 'opencode']
  const results = timeCalls(hosts, ['none', 'installed'], rounds(40))
  return table(
    ['Host', 'A call with no hooks', 'We add'],
    results.map(({ host, bare, added }) => [host, ms(bare), ms(added('installed'))]),
  )
}
