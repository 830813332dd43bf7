// Times tool calls in the real hosts, under their harness. One host per set-up runs at once, and they take turns, so
// only one call is ever in flight. A call lasts from the model's reply to the host's next request.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, expect, test } from 'vitest'
import { quoted } from '../../../src/install/command-line.ts'
import { CLAUDE_DIR, claudeCode } from '../../real-hosts/harness/claude-code.ts'
import { codexDirect, trustHooks } from '../../real-hosts/harness/codex.ts'
import type { Options } from '../../real-hosts/harness/driver.ts'
import { hermesWith, terminal } from '../../real-hosts/harness/hermes.ts'
import type { Call, ScriptedModel, Step } from '../../real-hosts/harness/model.ts'
import type { Scratch } from '../../real-hosts/harness/scratch.ts'
import { agentWith, type RealHost } from '../../real-hosts/more-hosts/agent.ts'
import { copilot } from '../../real-hosts/more-hosts/hosts/copilot.ts'
import { gemini } from '../../real-hosts/more-hosts/hosts/gemini.ts'
import { kimi } from '../../real-hosts/more-hosts/hosts/kimi.ts'
import { opencode } from '../../real-hosts/more-hosts/hosts/opencode.ts'
import { qwen } from '../../real-hosts/more-hosts/hosts/qwen.ts'
import { installedBinary } from '../../support/installed.ts'
import { BINARY } from '../../support/machine.ts'
import { seeded } from '../../support/random.ts'
import { type CallTimes, PLAN_FILE, type Plan, type SetUp } from './tool-calls-plan.ts'

const plan: Plan = JSON.parse(readFileSync(PLAN_FILE, 'utf8'))
const WARM_UP = 5
const SETTLE_MS = 12
const PAUSE_MS = 300
/** The last changes a file, so it needs the turn's checkpoint. */
const COMMANDS = ['echo', 'ls a.txt; echo', 'cat a.txt; echo', 'grep -c a a.txt; echo', 'touch b.txt; echo']
const LARGE_TEXT = 'export const total = items.reduce((sum, item) => sum + item.price, 0) // "net"\n'.repeat(1270)
const FILES = { 'a.txt': 'a\n' }
/** Both guards must stop it. If it runs, it ends after the marker. */
const STOPPED = 'touch ran || git push --force origin main'

const programFor = (setUp: SetUp): string => (setUp === 'earlier' ? String(plan.earlier) : BINARY)

interface Runner {
  box: Scratch & { model: ScriptedModel }
  shell(command: string): Call
  write?(path: string, text: string): Call
  play(steps: Step[]): Promise<unknown>
}

/** The settings of a host that has one command before a tool. */
function oneHook(setUp: SetUp, peerFlag: string): string {
  const command = setUp === 'peer' ? `node ${quoted([plan.peer])} hook ${peerFlag}` : '/bin/true hook'
  return JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } })
}

function wiring(setUp: SetUp, host: string, writeHook: (box: Scratch) => unknown): Options {
  async function wire(box: Scratch): Promise<void> {
    const PATH = `${CLAUDE_DIR}:${box.env.PATH}`
    if (setUp === 'empty' || setUp === 'peer') writeHook(box)
    else if (setUp !== 'none') await box.exec(programFor(setUp), ['install', host], { env: { PATH } })
    if (host === 'codex') await trustHooks(box)
  }
  return { files: FILES, rules: setUp === 'one-shot' ? 'resident: false' : undefined, wire }
}

async function startClaude(setUp: SetUp): Promise<Runner> {
  const options = wiring(setUp, 'claude-code', (box) =>
    box.write('~/.claude/settings.json', oneHook(setUp, '--coding-cli')),
  )
  const box = await claudeCode.start({ ...options, withoutHookEvents: true })
  return { box, shell: claudeCode.shell, write: claudeCode.write, play: (steps) => box.turn('Go.', ...steps) }
}

async function startCodex(setUp: SetUp): Promise<Runner> {
  const box = await codexDirect.start(
    wiring(setUp, 'codex', (box) => box.write('~/.codex/hooks.json', oneHook(setUp, '--codex'))),
  )
  const shell = (cmd: string) => ({ tool: 'exec_command', input: { cmd, login: false } })
  return { box, shell, write: codexDirect.write, play: (steps) => box.turn('Go.', ...steps) }
}

/** These harnesses always install, with rules in place of the default ones. */
const SOME_RULES = [{ event: 'PreToolUse', then: 'deny', message: 'No.' }]

async function restoreDefaults(box: Scratch & { binary: string }, host: string, setUp: SetUp): Promise<void> {
  rmSync(box.path('~/.xiangxin/hooks.yaml'))
  await box.exec(box.binary, ['uninstall', host])
  if (setUp !== 'none') await box.exec(programFor(setUp), ['install', host])
}

async function startHermes(setUp: SetUp): Promise<Runner> {
  const box = await hermesWith(SOME_RULES, FILES)
  await restoreDefaults(box, 'hermes', setUp)
  const flags = ['--accept-hooks', '--max-turns', '1000']
  return { box, shell: terminal, play: (steps) => box.turn('Go.', steps, flags) }
}

const starterOf = (real: RealHost) => async (setUp: SetUp) => {
  const box = await agentWith(real, SOME_RULES, FILES)
  await restoreDefaults(box, real.host.name, setUp)
  return { box, shell: real.tools.shell, play: (steps: Step[]) => box.headless('Go.', steps) }
}

const STARTERS: Record<string, (setUp: SetUp) => Promise<Runner>> = {
  'claude-code': startClaude,
  codex: startCodex,
  hermes: startHermes,
  ...Object.fromEntries([gemini, qwen, kimi, copilot, opencode].map((real) => [real.host.name, starterOf(real)])),
}

function callFor({ box, shell, write }: Runner, round: number): Call {
  if (plan.workload === 'write' && write) return write(box.path(`file-${round}.ts`), LARGE_TEXT)
  if (plan.workload !== 'parallel') return shell(`${COMMANDS[round % COMMANDS.length]} ran-$((${round}+1))`)
  // Claude Code runs only plainly read-only calls at once.
  const [first, ...beside] = COMMANDS.slice(0, 4).map((command) => shell(`${command} ran-${round}`))
  return { ...(first as Call), beside }
}

/** Drops the pages of a file that no running process has mapped. */
function evict(file: string): void {
  if (existsSync(file)) execFileSync('sh', ['-c', 'sync "$0"; dd if="$0" iflag=nocache count=0 status=none', file])
}

/** Starts the script, and holds it at its first request. */
async function begin(runner: Runner, rounds: number) {
  const { box, shell, play } = runner
  let release = () => {}
  let arrive = (_at: number) => {}
  const nextRequest = () => new Promise<number>((done) => (arrive = done))
  box.model.pace = (at) =>
    new Promise((done) => {
      release = done
      arrive(at)
    })
  const first = nextRequest()
  const calls = Array.from({ length: rounds }, (_, at) => callFor(runner, at))
  const ended = play([...calls, shell(STOPPED)])
  const endedEarly = ended.then(() => Number.NaN)
  await Promise.race([first, endedEarly])
  const times: number[] = []

  async function timeCall(): Promise<void> {
    if (plan.workload === 'pauses') await sleep(PAUSE_MS)
    if (plan.workload === 'cold') evict(installedBinary(box))
    const [arrived, started] = [nextRequest(), performance.now()]
    release()
    times.push((await Promise.race([arrived, endedEarly])) - started)
    await sleep(SETTLE_MS)
  }

  async function finish(setUp: SetUp, host: string): Promise<void> {
    box.model.pace = undefined
    release()
    await ended
    const written = calls.filter((_, at) => box.has(`file-${at}.ts`)).length
    const ran = written + new Set(box.model.told().match(/ran-\d+/g)).size
    // Qwen Code now and then loses a quick command's output, even with no hooks. A wrong verdict would cost a fifth.
    if (host === 'qwen') expect(ran, `calls that ran with ${setUp}`).toBeGreaterThan(rounds * 0.95)
    else expect(ran, `calls that ran with ${setUp}`).toBe(rounds)
    expect(box.has('ran'), `the call to stop ran with ${setUp}`).toBe(setUp === 'none' || setUp === 'empty')
  }
  return { times, timeCall, finish }
}

const results: CallTimes = {}
afterAll(() => writeFileSync(plan.output, JSON.stringify(results)))

test.each(plan.hosts)('%s', async (host) => {
  const rounds = WARM_UP + plan.rounds
  const start = STARTERS[host] as (setUp: SetUp) => Promise<Runner>
  const runs = []
  for (const setUp of plan.setUps) runs.push({ setUp, ...(await begin(await start(setUp), rounds)) })
  const { below } = seeded(1)
  for (let round = 0; round < rounds; round++) {
    const waiting = [...runs]
    while (waiting.length > 0) await waiting.splice(below(waiting.length), 1)[0]?.timeCall()
  }
  for (const { setUp, finish } of runs) await finish(setUp, host)
  results[host] = Object.fromEntries(runs.map(({ setUp, times }) => [setUp, times.slice(WARM_UP)]))
})
