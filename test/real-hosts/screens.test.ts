// What a person sees in each host's own terminal interface, 100 columns wide.
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { BINARY } from '../support/machine.ts'
import { CLAUDE_DIR, claudeCode, claudeEnvironment } from './harness/claude-code.ts'
import { CODEX_DIR, codex, codexConfig, installAndTrust } from './harness/codex.ts'
import { must } from './harness/driver.ts'
import { scriptedModel } from './harness/model.ts'
import { type Scratch, scratch } from './harness/scratch.ts'
import { anthropicMessages, responses } from './harness/wires.ts'

const FILES = { 'apps/web/.env': 'API_KEY=marker-value\n' }
const COMMAND = 'cat apps/web/.env'

async function terminal(box: Scratch, program: string, env: Record<string, string> = {}) {
  const tmux = (...args: string[]) => must(box.exec('tmux', ['-u', '-S', box.path('~/tmux'), ...args], { env }))
  await tmux('new-session', '-d', '-x', '100', '-y', '50', program)
  // A host that is only hung up on still writes to its home while that is being removed.
  const pid = Number((await tmux('display-message', '-p', '#{pane_pid}')).stdout)
  onTestFinished(() => void process.kill(-pid, 'SIGKILL'))
  /** The screen, once it shows this. */
  const showing = (expected: RegExp) =>
    vi.waitFor(
      async () => {
        const { stdout } = await tmux('capture-pane', '-p')
        expect(stdout).toMatch(expected)
        return stdout
      },
      { timeout: 60_000, interval: 200 },
    )
  const press = (key: string) => tmux('send-keys', key)
  async function type(text: string): Promise<void> {
    await tmux('send-keys', '-l', text)
    await showing(new RegExp(text))
    // An Enter that follows at once is taken as part of a paste.
    await new Promise((resolve) => setTimeout(resolve, 500))
    await press('Enter')
  }
  return { showing, press, type }
}

test('claude-code: a short question, advice for the agent after a No, and no question once exempt', async () => {
  const box = scratch(FILES)
  const model = await scriptedModel(anthropicMessages, claudeCode.shell(COMMAND))
  const accepted = { customApiKeyResponses: { approved: ['dummy'] }, hasCompletedOnboarding: true }
  box.write(
    '~/.claude.json',
    JSON.stringify({ ...accepted, projects: { [box.project]: { hasTrustDialogAccepted: true } } }),
  )
  box.write('~/.claude/settings.json', '{"permissions": {"defaultMode": "default"}}')
  await must(box.exec(BINARY, ['install', 'claude-code'], { env: { PATH: `${CLAUDE_DIR}:${box.env.PATH}` } }))
  const { showing, press, type } = await terminal(box, join(CLAUDE_DIR, 'claude'), claudeEnvironment(model.url))
  await showing(/❯/)
  await type('Start the app')
  const screen = await showing(/Do you want to proceed/)
  expect(screen).toMatch(/ apps\/web\/\.env holds secrets.*xiangxin-hook\s+exempt\s+\w{6}/s)
  expect(screen).not.toContain('.env.example')

  await press('Escape')
  await showing(/Interrupted/)
  await must(box.run(['exempt']))
  model.script(claudeCode.shell(COMMAND), 'All set')
  await type('Carry on')
  await showing(/All set/)
  expect(model.heard[0]).toContain('.env.example')
  expect(model.heard[1]).toContain('marker-value')
})

test('codex: the reason once, and "approve CODE always"', async () => {
  const box = scratch(FILES)
  const model = await scriptedModel(responses, codex.shell(COMMAND))
  const trust = `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"`
  box.write('~/.codex/config.toml', codexConfig(model.url, 'sandbox_mode = "danger-full-access"', trust))
  await installAndTrust(box)
  const { showing, type } = await terminal(box, join(CODEX_DIR, 'codex'))
  await showing(/›/)
  await type('Start the app')
  const screen = await showing(/• done/)
  expect(screen.match(/holds secrets/g)).toHaveLength(1)
  expect(model.told()).toContain('.env.example')

  model.script(codex.shell(COMMAND), codex.shell(COMMAND), 'All set')
  await type(`${/approve \w{6}/.exec(screen)?.[0]} always`)
  await showing(/All set/)
  expect(model.told().match(/marker-value/g)).toHaveLength(2)
})
