import { chmodSync, copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import type { XiangxinHook } from '../../integrations/opencode/xiangxin-hook.ts'
import { installedBinary } from '../support/installed.ts'
import { BINARY, machine } from '../support/machine.ts'

const RULES = `rules:
  - {event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}
  - {event: PreToolUse, runs: slow, run: [sh, -c, 'touch began; until [ -e go ]; do sleep 0.02; done']}`

/** The plugin that `install` writes, with a recorder of each process that it starts. */
async function plugin() {
  const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
  await box.run(['install', 'opencode'], { env: { PATH: '' } })
  const [real, log] = [box.path('~/real'), box.write('~/starts', '')]
  renameSync(installedBinary(box), real)
  chmodSync(box.write(installedBinary(box), `#!/bin/sh\necho "$$ $2" >> '${log}'\nexec '${real}' "$@"\n`), 0o755)
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value)
  const load: typeof XiangxinHook = (await import(box.path('~/.config/opencode/plugins/xiangxin-hook.ts'))).XiangxinHook
  const client = { session: { get: async () => ({}) }, tui: { showToast: async () => {} } }
  const hooks = await load({ client: client as never, directory: box.project })

  const starts = () => readFileSync(log, 'utf8').split('\n').slice(0, -1)
  const child = () => Number.parseInt(starts().findLast((line) => line.endsWith('--serve')) ?? '', 10)
  const verdict = (command: string) =>
    hooks['tool.execute.before']?.({ sessionID: 'a', tool: 'bash' } as never, { args: { command } }).then(
      () => 'pass',
      (error) => error.message,
    )
  /** Waits until a call needs no new process. */
  const warm = () =>
    vi.waitFor(async () => {
      const before = starts().length
      await verdict('ls')
      expect(starts()).toHaveLength(before)
    }, 10_000)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    if (isAlive(child())) process.kill(child(), 'SIGKILL')
  })
  await warm()
  return { ...box, real, starts, child, verdict, warm }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

describe.skipIf(process.platform === 'win32')("OpenCode's kept child", () => {
  test('answers calls in parallel, by the rules of the moment', async () => {
    const agent = await plugin()
    const before = agent.starts()
    const slow = agent.verdict('slow')
    expect(await agent.verdict('touch denied')).toContain('Not that one.')
    agent.write('go', '')
    expect(await slow).toBe('pass')
    agent.write('~/.xiangxin/hooks.yaml', 'rules: []')
    expect(await agent.verdict('touch denied')).toBe('pass')
    expect(agent.starts()).toEqual(before)
  })

  test.each(['SIGKILL', 'SIGSTOP'])('costs no verdict after %s, and is replaced', async (signal) => {
    const agent = await plugin()
    const first = agent.child()
    process.kill(first, signal)
    expect(await agent.verdict('touch denied')).toContain('Not that one.')
    await agent.warm()
    expect([isAlive(first), isAlive(agent.child())]).toEqual([false, true])
  })

  test('ends when the program is replaced, after the calls that it has taken', async () => {
    const agent = await plugin()
    const first = agent.child()
    const slow = agent.verdict('slow')
    await vi.waitFor(() => readFileSync(agent.path('began')), 10_000)
    rmSync(agent.real)
    copyFileSync(BINARY, agent.real)
    expect(await agent.verdict('touch denied')).toContain('Not that one.')
    expect(isAlive(first)).toBe(true)
    agent.write('go', '')
    expect(await slow).toBe('pass')
    await vi.waitFor(() => expect(isAlive(first)).toBe(false), 10_000)
  })
})
