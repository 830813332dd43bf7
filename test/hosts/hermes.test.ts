import { chmodSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import type { Finding } from '../../src/install/finding.ts'
import { machineWithBinary } from '../support/installed.ts'

const CONFIG = '~/.hermes/config.yaml'
const FROZEN = 'rules: [{ event: PreToolUse, writes: "migrations/**", then: deny, message: Frozen. }]'

const call = (tool_name: string, tool_input: object) => ({ hook_event_name: 'pre_tool_call', tool_name, tool_input })
const writing = (path: string) => call('write_file', { path, content: '' })

function hermes(files: Record<string, string> = {}) {
  const box = machineWithBinary(files)
  const send = (event: object, env?: Record<string, string>) => box.hook(event, { host: 'hermes', env })
  const read = (name = CONFIG) => readFileSync(box.path(name), 'utf8')
  /** What `doctor` finds wrong. */
  async function faults(env?: Record<string, string>): Promise<string[]> {
    const { stdout } = await box.run(['install', 'hermes', '--json'], { env: { HERMES_ACCEPT_HOOKS: '1', ...env } })
    const findings: Finding[] = JSON.parse(stdout).findings
    return findings.filter(({ level }) => level === 'todo' || level === 'fail').map(({ text }) => text)
  }
  return { ...box, send, read, faults }
}

describe('events', () => {
  test('a gateway’s calls start from TERMINAL_CWD', async () => {
    const box = hermes({ '.xiangxin/hooks.yaml': FROZEN, [CONFIG]: '' })
    const send = (path: string, env: Record<string, string>) =>
      box.send({ ...writing(path), cwd: box.path('~/.hermes') }, env)
    expect(await send('migrations/1.sql', { TERMINAL_CWD: box.project })).toMatchObject({ action: 'block' })
    expect(await send('config.yaml', { TERMINAL_CWD: box.project })).toBeUndefined()
    expect(await send('config.yaml', { TERMINAL_CWD: '.' })).toMatchObject({ action: 'block' })
  })

  test('a container’s folder does not displace the project', async () => {
    const { send } = hermes({ '.xiangxin/hooks.yaml': FROZEN })
    const env = { TERMINAL_CWD: '/workspace', TERMINAL_ENV: 'docker' }
    expect(await send(writing('migrations/1.sql'), env)).toMatchObject({ action: 'block' })
  })

  test.each([
    ['[IMPORTANT: Background process proc_1 exited (exit code 0).]', 'block'],
    ['[SYSTEM: Background process proc_1 completed]', 'block'],
    ['[IMPORTANT: Watch patterns disabled for process proc_1]', 'block'],
    ['[ASYNC DELEGATION COMPLETE — d1]', 'block'],
    ['[Continuing toward your standing goal]\nGoal: look', 'block'],
    ['[IMPORTANT: The user has invoked the "fix" skill]', undefined],
    ['Now fix it.', undefined],
  ])('after a read-only prompt and then %j, a write gets %s', async (next, action) => {
    const { send } = hermes()
    for (const user_message of ['Look.\n[xiangxin: read-only]', next])
      await send({ hook_event_name: 'pre_llm_call', extra: { user_message } })
    expect((await send(writing('a.txt')))?.action).toBe(action)
  })

  test('a call that was blocked has no result to check', async () => {
    const box = hermes({ '~/.xiangxin/hooks.yaml': 'rules: [{ event: PostToolUse, run: [sh, -c, "echo >> runs"] }]' })
    for (const status of ['blocked', 'ok'])
      await box.send({ ...writing(status), hook_event_name: 'post_tool_call', extra: { status, result: '' } })
    expect(box.read('runs')).toBe('\n')
  })

  test('the Python in browser_exec is read', async () => {
    const code = 'import os; os.system("rm -rf ~")'
    expect(await hermes().send(call('browser_exec', { code }))).toMatchObject({ action: 'block' })
  })

  test('a release that would ignore a rewrite gets a refusal with the new arguments', async () => {
    const rules = 'rules: [{ event: PreToolUse, runs: make, then: rewrite, input: { command: just } }]'
    const { send } = hermes({ '~/.xiangxin/hooks.yaml': rules })
    const make = call('terminal', { command: 'make' })
    expect(await send({ ...make, profile: 'default' })).toEqual({ action: 'modify', args: { command: 'just' } })
    expect(await send(make)).toEqual({ action: 'block', message: expect.stringContaining('{"command":"just"}') })
  })
})

describe('set-up', () => {
  test.skipIf(process.platform === 'win32').each([
    ['0.18.2', 'a: 1\n', []],
    ['0.19.0', 'plugins: {}\n', []],
    ['0.19.0', 'display: { interface: tui }\n', ['TUI']],
    ['0.21.3', 'display: { interface: tui }\n', []],
    ['0.21.3', 'plugins: {}\n', ['30 s']],
  ])('in release %s, %j has the faults %j', async (version, config, causes) => {
    const box = hermes({ [CONFIG]: config })
    chmodSync(box.write('~/bin/hermes', `#!/bin/sh\necho 'Hermes Agent v${version} (2026.7.20)'`), 0o755)
    const faults = await box.faults({ PATH: `${box.path('~/bin')}:${box.env.PATH}` })
    expect(faults).toEqual(causes.map((cause) => expect.stringContaining(cause)))
  })

  test('install takes the active profile, and names each that is left', async () => {
    const coder = '~/.hermes/profiles/coder/config.yaml'
    const box = hermes({ [CONFIG]: 'a: 1\n', [coder]: 'b: 2\n', '~/.hermes/active_profile': 'coder\n' })
    expect(await box.faults()).toEqual([`the profile in ${box.path('~/.hermes')} lacks our hooks`])
    expect(parse(box.read(coder)).hooks).toHaveProperty('pre_tool_call')
    expect(await box.faults({ HERMES_HOME: box.path('~/.hermes') })).toEqual([])
    expect((await box.run(['uninstall', 'hermes'])).stdout).toContain('another profile has our hooks')
    expect(box.read(coder)).toBe('b: 2\n')
  })

  test.each([
    ['HERMES_SAFE_MODE=1\n', 1],
    ['A=b\r\nexport HERMES_SAFE_MODE="true" # for now\r\n', 1],
    ['# HERMES_SAFE_MODE=1\n', 0],
  ])('the .env %j is %i fault', async (text, count) => {
    expect(await hermes({ '~/.hermes/.env': text }).faults()).toHaveLength(count)
  })

  test.each([
    'a: 1\n',
    'plugins:\n    # mine\n    enabled: [a]\nb: 2\n',
    'plugins: # none\r\nb: 2\r\n',
    'hooks:\n  pre_tool_call:\n    # - command: audit.sh\n  post_tool_call:\n    - command: b\n',
    'hooks:\n  # pre_tool_call: audit.sh\na: 1\n',
    'hooks:\n  post_tool_call:\n    - command: b\n      timeout: 010\n      id: 12345678901234567890123\n      on: 1e3\n      off:\n',
  ])('%j gains the time limit, and uninstall gives back every byte', async (original) => {
    const box = hermes({ [CONFIG]: original })
    expect(await box.faults()).toEqual([])
    expect(parse(box.read()).plugins.hook_callback_timeout).toBe(300)
    for (const line of original.split('\n')) expect(box.read()).toContain(line)
    await box.run(['uninstall', 'hermes'])
    expect(box.read()).toBe(original)
  })

  test.each([
    ['plugins:\n  hook_callback_timeout: 45\n', 45],
    ['plugins: {enabled: []}\n', 30],
  ])('%j stays as it is, and the limit is reported', async (original, seconds) => {
    const box = hermes({ [CONFIG]: original })
    expect(await box.faults()).toEqual([expect.stringContaining(`over ${seconds} s`)])
    expect(box.read().startsWith(original)).toBe(true)
  })
})
