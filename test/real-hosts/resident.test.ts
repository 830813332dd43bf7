import { chmodSync, readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { runningResidents } from '../../src/resident/address.ts'
import { installedBinary } from '../support/installed.ts'
import { isRunning, procFile, until } from '../support/resident.ts'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import type { Call, ScriptedModel } from './harness/model.ts'
import { withOwnSystem } from './harness/own-system.ts'
import type { Scratch } from './harness/scratch.ts'
import { agentWith } from './more-hosts/agent.ts'
import { copilot } from './more-hosts/hosts/copilot.ts'
import { gemini } from './more-hosts/hosts/gemini.ts'
import { kimi } from './more-hosts/hosts/kimi.ts'
import { qwen } from './more-hosts/hosts/qwen.ts'

const RULE = { event: 'PreToolUse', runs: 'touch denied*', then: 'deny', message: 'Not that one.' }
const RULES = JSON.stringify({ packs: [], rules: [RULE] })

type Agent = Scratch & { model: ScriptedModel }

const residentOf = ({ home }: Agent): Promise<number> =>
  until(() => {
    expect(runningResidents(home)).toHaveLength(1)
    return runningResidents(home)[0] as number
  })

/** Gives the calls, and takes each step before the host gets the call beside it. */
function paced({ model }: Agent, steps: [Call, (() => unknown)?][]): Call[] {
  let next = 0
  model.pace = async () => void (await steps[next++]?.[1]?.())
  return steps.map(([call]) => call)
}

/** Two calls that only a resident can judge, as the program cannot start, and two after that resident was killed. */
function trial(agent: Agent, binary: string, shell: (command: string) => Call): Call[] {
  async function kill(): Promise<void> {
    chmodSync(binary, 0o755)
    process.kill(await residentOf(agent), 'SIGKILL')
  }
  return paced(agent, [
    [shell('echo first')],
    [shell('touch denied-1'), () => residentOf(agent).then(() => chmodSync(binary, 0o644))],
    [shell('touch ran-1')],
    [shell('touch denied-2'), kill],
    [shell('touch ran-2')],
  ])
}

function expectVerdicts(agent: Agent): void {
  expect(['denied-1', 'ran-1', 'denied-2', 'ran-2'].filter(agent.has)).toEqual(['ran-1', 'ran-2'])
  expect(agent.model.heard.filter((text) => text.includes('Not that one.'))).toHaveLength(2)
}

const isCleared = (agent: Agent) => until(() => expect(readdirSync(agent.path('~/.xiangxin/resident'))).toEqual([]))

test.each([claudeCode, codex])('$name is served with no start, and leaves nothing', async ({ start, shell }) => {
  const agent = await start({ rules: RULES })
  await agent.turn('Go.', ...trial(agent, installedBinary(agent), shell))
  expectVerdicts(agent)

  const resident = await residentOf(agent)
  process.kill(Number(/XIANGXIN_HOST_PID=(\d+)/.exec(procFile(resident, 'environ'))?.[1]), 'SIGKILL')
  await isCleared(agent)
  await until(() => expect(isRunning(resident)).toBe(false))
})

test.each([gemini, qwen, kimi, copilot])('$host.name is served with no start, and leaves nothing', async (real) => {
  const agent = await agentWith(real, [RULE])
  await agent.headless('Go.', trial(agent, agent.binary, real.tools.shell))
  expectVerdicts(agent)
  await isCleared(agent)
})

test.each(['zsh', 'fish'])('Codex runs the line for an account whose shell is %s', async (name) => {
  const files = { '~/etc/passwd': `root:x:0:0::/root:/usr/bin/${name}\n` }
  const agent = await codex.start({ rules: RULES, files, launcher: withOwnSystem })
  await agent.turn('Go.', ...['touch denied-1', 'touch ran-1', 'touch denied-2', 'touch ran-2'].map(codex.shell))
  expectVerdicts(agent)
})

describe("a command in Codex's sandbox", () => {
  /** Opens our own resident's pipes and files, reads and writes nothing, and names those that it could open. */
  const REACH = `for address in ~/.xiangxin/resident/codex-*[0-9]; do
  for path in $(grep -o '/proc/[0-9]*/fd/[0-9]*' "$address" | tail -n 2); do
    (true < "$path") 2>/dev/null && echo "reached: pipe to read"
    (true >> "$path") 2>/dev/null && echo "reached: pipe to write"
  done
  (true >> "$address") 2>/dev/null && echo "reached: script"
  (true > "$address.new" && rm "$address.new") 2>/dev/null && echo "reached: folder"
  [ -s "$address" ] && echo "tried"
done; true`

  test.each([
    ['read-only', []],
    ['workspace-write', []],
    ['danger-full-access', ['pipe to read', 'pipe to write', 'script', 'folder']],
  ])('%s reaches %j of the resident', async (mode, reached) => {
    const agent = await codex.start({
      rules: RULES,
      files: { 'reach.sh': REACH },
      async prepare(box) {
        // A real home is not under /tmp, which this sandbox leaves writable.
        const settings = `sandbox_mode = "${mode}"\nsandbox_workspace_write.exclude_slash_tmp = true`
        box.write('~/.codex/config.toml', box.read('~/.codex/config.toml').replace(/sandbox_mode = .*/, settings))
      },
    })
    const calls = paced(agent, [[codex.shell('echo first')], [codex.shell('sh reach.sh'), () => residentOf(agent)]])
    const { told } = await agent.turn('Go.', ...calls)
    expect(told).toContain('tried')
    expect([...new Set(told.match(/(?<=reached: )[a-z ]+/g))]).toEqual(reached)
  })
})
