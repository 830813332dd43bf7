import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, scratch, write } from '../../../build/tools.ts'
import { PEER, peerScript } from '../peer.ts'
import { type CallTimes, PLAN_FILE, type Plan, type SetUp, type Workload } from '../programs/tool-calls-plan.ts'
import { timingOf } from '../race.ts'
import { ms, table, times } from '../report.ts'
import type { Section } from '../stage.ts'

const NEEDS_LINUX = 'The real hosts run only on Linux.'

/** BENCH_EARLIER names another build, which gets a column of its own. BENCH_HOSTS picks some hosts, with commas. */
const { BENCH_EARLIER: earlier, BENCH_HOSTS } = process.env
const EARLIER: SetUp[] = earlier ? ['earlier'] : []

const TITLES: Record<SetUp, string> = {
  none: 'A call with no hooks',
  empty: 'An empty hook adds',
  installed: 'We add',
  'one-shot': 'With `resident: false`',
  earlier: 'The earlier build adds',
  peer: `${PEER} adds`,
}

/** For each host, the median call with no hooks, and the median that each set-up adds to it within a round. */
function timeCalls(allHosts: string[], others: SetUp[], workload: Workload, rounds: number): string {
  if (process.platform !== 'linux') return NEEDS_LINUX
  const hosts = allHosts.filter((host) => BENCH_HOSTS?.split(',').includes(host) ?? true)
  const output = join(scratch(), 'times.json')
  const plan: Plan = { hosts, setUps: ['none', ...others], workload, rounds, peer: peerScript(), earlier, output }
  write(PLAN_FILE, JSON.stringify(plan))
  run(process.execPath, ['test/real-hosts/run.ts', '--mode', 'race'], { env: { ...process.env, PINS: hosts.join() } })
  const results: CallTimes = JSON.parse(readFileSync(output, 'utf8'))
  const rows = Object.entries(results).map(([host, result]) => {
    const { none = [] } = result
    const added = (setUp: SetUp) => timingOf(none.map((time, at) => Number(result[setUp]?.[at]) - time)).median
    // Under the other workloads the empty hook's time is too uncertain to divide by.
    const ratio = (setUp: SetUp) =>
      workload === 'plain' && result.empty && setUp !== 'empty' ? ` (${times(added(setUp) / added('empty'))})` : ''
    return [host, ms(timingOf(none).median), ...others.map((setUp) => ms(added(setUp)) + ratio(setUp))]
  })
  return table(['Host', ...plan.setUps.map((setUp) => TITLES[setUp])], rows)
}

export const toolCallsWith =
  (workload: Workload, usualRounds: number): Section =>
  ({ rounds }) => {
    const peer: SetUp[] = workload === 'plain' ? ['peer'] : []
    const setUps: SetUp[] = ['empty', 'installed', 'one-shot', ...EARLIER, ...peer]
    return timeCalls(['claude-code', 'codex'], setUps, workload, rounds(usualRounds))
  }

export const moreHosts: Section = ({ rounds }) =>
  timeCalls(['hermes', 'gemini', 'qwen', 'kimi', 'copilot', 'opencode'], ['installed', ...EARLIER], 'plain', rounds(40))
