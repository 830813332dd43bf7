// Times tool calls in the real hosts, under their harness. One host per set-up runs at once, and they take turns, so
// only one call is ever in flight. A call lasts from the model's reply to the host's next request.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, expect, test } from 'vitest'
import { quoted } from '../../../src/install/command-line.ts'
import { claudeCode } from '../../real-hosts/harness/claude-code.ts'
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
import { seeded } from '../../support/random.ts'
import { type CallTimes, PLAN_FILE, type Plan, type SetUp } from './tool-calls-plan.ts'

const plan: Plan = JSON.parse(readFileSync(PLAN_FILE, 'utf8'))
const WARM_UP = 5
const SETTLE_MS = 12
const COMMANDS = ['echo', 'ls a.txt; echo', 'cat a.txt; echo', 'grep -c a a.txt; echo', 'wc -l a.txt; echo']
const FILES = { 'a.txt': 'a\n' }
/** Both guards must stop it. If it runs, it ends after the marker. */
const STOPPED = 'touch ran || git push --force origin main'

interface Runner {
  box: Scratch & { model: ScriptedModel }
  shell(command: string): Call
  play(steps: Step[]): Promise<unknown>
}

/** How cc-safety-net hooks a host: one command before a tool. */
function peerHooks(flag: string): string {
  const handler = { type: 'command', command: `node ${quoted([plan.peer])} hook ${flag}` }
  return JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }] } })
}

function wiring(setUp: SetUp, peer: (box: Scratch) => Promise<unknown>): Options {
  return { files: FILES, wire: { none: async () => {}, installed: undefined, peer }[setUp] }
}

async function startClaude(setUp: SetUp): Promise<Runner> {
  const options = wiring(setUp, async (box) => box.write('~/.claude/settings.json', peerHooks('--coding-cli')))
  const box = await claudeCode.start({ ...options, withoutHookEvents: true })
  return { box, shell: claudeCode.shell, play: (steps) => box.turn('Go.', ...steps) }
}

async function startCodex(setUp: SetUp): Promise<Runner> {
  const box = await codexDirect.start(
    wiring(setUp, (box) => {
      box.write('~/.codex/hooks.json', peerHooks('--codex'))
      return trustHooks(box)
    }),
  )
  const shell = (cmd: string) => ({ tool: 'exec_command', input: { cmd, login: false } })
  return { box, shell, play: (steps) => box.turn('Go.', ...steps) }
}

/** These harnesses always install, with rules in place of the default ones. */
const SOME_RULES = [{ event: 'PreToolUse', then: 'deny', message: 'No.' }]

async function restoreDefaults(box: Scratch & { binary: string }, setUp: SetUp): Promise<void> {
  rmSync(box.path('~/.xiangxin/hooks.yaml'))
  if (setUp === 'none') await box.exec(box.binary, ['uninstall'])
}

async function startHermes(setUp: SetUp): Promise<Runner> {
  const box = await hermesWith(SOME_RULES, FILES)
  await restoreDefaults(box, setUp)
  const flags = ['--accept-hooks', '--max-turns', '1000']
  return { box, shell: terminal, play: (steps) => box.turn('Go.', steps, flags) }
}

const starterOf = (real: RealHost) => async (setUp: SetUp) => {
  const box = await agentWith(real, SOME_RULES, FILES)
  await restoreDefaults(box, setUp)
  return { box, shell: real.tools.shell, play: (steps: Step[]) => box.headless('Go.', steps) }
}

const STARTERS: Record<string, (setUp: SetUp) => Promise<Runner>> = {
  'claude-code': startClaude,
  codex: startCodex,
  hermes: startHermes,
  ...Object.fromEntries([gemini, qwen, kimi, copilot, opencode].map((real) => [real.host.name, starterOf(real)])),
}

/** Starts the script, and holds it at its first request. */
async function begin({ box, shell, play }: Runner, rounds: number) {
  let release = () => {}
  let arrive = (_at: number) => {}
  const nextRequest = () => new Promise<number>((done) => (arrive = done))
  box.model.pace = (at) =>
    new Promise((done) => {
      release = done
      arrive(at)
    })
  const first = nextRequest()
  const calls = Array.from({ length: rounds }, (_, at) => shell(`${COMMANDS[at % COMMANDS.length]} ran-$((${at}+1))`))
  const ended = play([...calls, shell(STOPPED)])
  const endedEarly = ended.then(() => Number.NaN)
  await Promise.race([first, endedEarly])
  const times: number[] = []

  async function timeCall(): Promise<void> {
    const [arrived, started] = [nextRequest(), performance.now()]
    release()
    times.push((await Promise.race([arrived, endedEarly])) - started)
    await sleep(SETTLE_MS)
  }

  async function finish(setUp: SetUp): Promise<void> {
    box.model.pace = undefined
    release()
    await ended
    expect(new Set(box.model.told().match(/ran-\d+/g)).size, `calls that ran with ${setUp}`).toBe(rounds)
    expect(box.has('ran'), `the call to stop ran with ${setUp}`).toBe(setUp === 'none')
  }
  return { times, timeCall, finish }
}

const results: CallTimes = {}
afterAll(() => writeFileSync(plan.output, JSON.stringify(results)))

test.each(Object.entries(plan.setUps))('%s', async (host, setUps) => {
  const rounds = WARM_UP + plan.rounds
  const start = STARTERS[host] as (setUp: SetUp) => Promise<Runner>
  const runs = []
  for (const setUp of setUps) runs.push({ setUp, ...(await begin(await start(setUp), rounds)) })
  const { below } = seeded(1)
  for (let round = 0; round < rounds; round++) {
    const waiting = [...runs]
    while (waiting.length > 0) await waiting.splice(below(waiting.length), 1)[0]?.timeCall()
  }
  for (const { setUp, finish } of runs) await finish(setUp)
  results[host] = Object.fromEntries(runs.map(({ setUp, times }) => [setUp, times.slice(WARM_UP)]))
})
