import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeEnvironment } from '../real-hosts/harness/claude-code.ts'
import { scriptedModel } from '../real-hosts/harness/model.ts'
import { anthropicMessages } from '../real-hosts/harness/wires.ts'
import { DOWNLOADED, INSTALLED, PROJECT, profile } from './profile.ts'

test('an upgrade replaces the program while a hook is running', async () => {
  const { run, start, path } = profile()
  await run('install', 'claude-code')
  appendFileSync(path(INSTALLED), 'an older release')
  const running = start(INSTALLED, ['opencode', '--serve'])
  await vi.waitFor(() => expect(running.stdout()).toContain('ready'), { timeout: 60_000 })
  expect(await run('install', 'claude-code')).toMatchObject({ code: 0, stdout: expect.stringContaining('Copied') })
  expect(readFileSync(path(INSTALLED)).equals(readFileSync(path(DOWNLOADED)))).toBe(true)
  running.end()
  await running.done

  appendFileSync(path(INSTALLED), 'an older release')
  await run('install', 'claude-code')
  expect(readdirSync(path('~/.local/bin'))).toEqual(['xiangxin-hook.exe'])
})

test('install and uninstall leave the settings of other hosts as they were', async () => {
  const settings = '{\r\n  "theme": "dark"\r\n}\r\n'
  const { run, read, has } = profile({ '~/.gemini/settings.json': settings })
  // Wine's PowerShell is a stub, so the test call through Gemini's line proves nothing here.
  await run('install', 'gemini', 'pi')
  expect(read('~/.gemini/settings.json')).toContain(`& '${INSTALLED.replaceAll('\\', '/')}' gemini`)
  expect((await run('doctor', 'pi')).stdout).toContain('was denied')
  expect(await run('uninstall')).toMatchObject({ code: 0 })
  expect([read('~/.gemini/settings.json'), has('~/.pi/agent/extensions/xiangxin-hook.ts')]).toEqual([settings, false])
})

test('doctor fails managed hooks that a policy in the registry displaces', async () => {
  const { run, exec } = profile()
  const key = 'HKLM\\SOFTWARE\\Policies\\ClaudeCode'
  const setPolicy = (policy: object) => exec('reg', ['add', key, '/f', '/v', 'Settings', '/d', JSON.stringify(policy)])
  onTestFinished(async () => {
    await exec('reg', ['delete', key, '/f'])
    await run('uninstall', '--managed')
  })
  expect(await run('install', 'claude-code', '--managed')).toMatchObject({ code: 0 })
  const doctor = () => exec('C:\\Program Files\\xiangxin\\xiangxin-hook.exe', ['doctor', 'claude-code'])
  await setPolicy({ cleanupPeriodDays: 30 })
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining(key) })
  await setPolicy({ managedSourcesBehavior: 'merge' })
  expect(await doctor()).toMatchObject({ code: 0 })
})

test('Claude Code for Windows obeys deny, ask, context and Stop, and audit reads its transcript', async () => {
  const { exec, run, has } = profile({
    '~/.xiangxin/hooks.yaml': `rules:
      - {event: PreToolUse, writes: denied, then: deny, message: by-deny}
      - {event: PreToolUse, writes: asked, then: ask, message: by-ask}
      - {event: PostToolUse, writes: plain, then: context, message: by-context}
      - {event: Stop, then: deny, message: by-stop}`,
  })
  const names = ['denied', 'asked', 'plain']
  const writes = names.map((name) => ({ tool: 'Write', input: { file_path: `${PROJECT}\\${name}`, content: 'x' } }))
  const model = await scriptedModel(anthropicMessages, ...writes)
  const env = { ...claudeEnvironment(model.url), WINEPATH: 'C:\\claude' }
  const installed = await exec(DOWNLOADED, ['install', 'claude-code'], { env })
  expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining('claude is version') })

  expect(await exec('claude', ['-p', 'go', '--permission-mode', 'acceptEdits'], { env })).toMatchObject({ code: 0 })
  expect(names.filter(has)).toEqual(['plain'])
  for (const rule of ['deny', 'ask', 'context', 'stop']) expect(model.told()).toContain(`by-${rule}`)
  expect((await run('audit')).stdout).toContain('3 calls')
})
