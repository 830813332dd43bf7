// This process plays the host: it runs each installed line through a shell, so it is the parent that the test goes by.
import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { installedBinary, lineFor, machineWithBinary } from '../support/installed.ts'
import { shellCall } from '../support/machine.ts'

const posix = describe.skipIf(process.platform === 'win32')
const CLAUDE = '~/.claude/settings.json'
const AFTER = 'rules: [{event: PostToolUse, then: context, message: seen-afterwards}]'

/** A machine on whose PATH there is only a Claude Code that tells its version. */
function withClaude(files: Record<string, string> = {}) {
  const box = machineWithBinary(files)
  chmodSync(box.write('~/bin/claude', '#!/bin/sh\necho 2.1.358\n'), 0o755)
  const cli = (...args: string[]) => box.run(args, { env: { PATH: box.path('~/bin') } })
  const settings = (file = CLAUDE) => JSON.parse(readFileSync(box.path(file), 'utf8'))
  return { ...box, cli, settings }
}

const SETTINGS = { codex: '~/.codex/hooks.json', qwen: '~/.qwen/settings.json' }

async function hostFor(name: keyof typeof SETTINGS, files?: Record<string, string>) {
  const box = withClaude(files)
  await box.cli('install', name)
  const { hooks } = box.settings(SETTINGS[name])

  function send(event: { hook_event_name: string; prompt?: string }, session_id: string, cwd: string) {
    const { command, args } = hooks[event.hook_event_name][0].hooks[0]
    const input = JSON.stringify({ ...event, session_id, cwd })
    return spawnSync(command, args ?? [], { shell: !args && 'bash', input, cwd, env: box.env, encoding: 'utf8' })
  }

  function converse(session: string, cwd = box.project) {
    send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' }, session, cwd)
    const before = (command = 'ls') => send(shellCall(command), session, cwd).stdout
    const after = () => send(shellCall('ls', 'PostToolUse'), session, cwd)
    /** With the program out of the way, a line that tries to start it fails. */
    function startsAfter(): boolean {
      renameSync(installedBinary(box), box.path('~/away'))
      const { status } = after()
      renameSync(box.path('~/away'), installedBinary(box))
      return status !== 0
    }
    return { before, after: () => after().stdout, startsAfter }
  }
  return { ...box, converse }
}

posix.each(['codex', 'qwen'] as const)('after a tool, %s', (name) => {
  test('starts us until it is known that nothing needs it, and again for a new rule', async () => {
    const host = await hostFor(name)
    const talk = host.converse('a')
    expect(talk.startsAfter()).toBe(true)
    talk.before()
    expect(talk.startsAfter()).toBe(false)
    host.write('~/.xiangxin/hooks.yaml', AFTER)
    talk.before()
    expect(talk.after()).toContain('seen-afterwards')
  })

  test('is not silenced by another project in the same process', async () => {
    const host = await hostFor(name, { '.xiangxin/hooks.yaml': AFTER, '~/other/a': '' })
    const [ruled, plain] = [host.converse('a'), host.converse('b', host.path('~/other'))]
    plain.before()
    ruled.before()
    plain.before()
    expect(ruled.after()).toContain('seen-afterwards')
  })
})

posix('the hook after a tool', () => {
  test.each([
    [
      'a Stop rule that watches calls',
      { '.xiangxin/hooks.yaml': 'rules: [{event: Stop, writes: a, then: deny, message: x}]' },
      'ls',
    ],
    ['the rules where a call leaves the shell', { 'api/.xiangxin/hooks.yaml': AFTER }, 'cd api'],
  ])('runs for %s', async (_, files, command) => {
    const talk = (await hostFor('codex', files)).converse('a')
    talk.before(command)
    expect(talk.startsAfter()).toBe(true)
  })

  test('brings context that the event before could not carry', async () => {
    const rules = 'rules: [{event: PreToolUse, runs: make, then: context, message: held-over}]'
    const talk = (await hostFor('qwen', { '~/.xiangxin/hooks.yaml': rules })).converse('a')
    talk.before()
    expect(talk.before('make')).toBe('')
    expect(talk.after()).toContain('held-over')
  })

  test('is never skipped in silence by a marker that cannot be emptied', async () => {
    const host = await hostFor('codex')
    const talk = host.converse('a')
    talk.before()
    const marker = host.path(`~/.xiangxin/skip/${readdirSync(host.path('~/.xiangxin/skip'))[0]}`)
    rmSync(marker)
    mkdirSync(`${marker}/entry`, { recursive: true })
    host.write('~/.xiangxin/hooks.yaml', AFTER)
    expect(talk.before()).toMatch(/"deny".*would be skipped/)
    expect(talk.before('rm -rf ~')).toContain('xiangxin rule:')
  })
})

posix('install', () => {
  test('renews the lines of an earlier release, and drops those that nothing needs', async () => {
    const box = withClaude()
    await box.cli('install', 'claude-code')
    const current = box.settings()
    const old = [{ hooks: [{ type: 'command', command: lineFor(box, 'claude-code'), timeout: 600 }] }]
    const events = [...Object.keys(current.hooks), 'PostToolUse', 'SessionEnd']
    box.write(CLAUDE, JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, old])) }))
    expect(await box.cli('doctor', 'claude-code')).toMatchObject({ code: 0, stdout: expect.stringContaining('slower') })
    await box.cli('install', 'claude-code')
    expect(box.settings()).toEqual(current)
  })

  test('doctor fails a skippable line that has rules of its own', async () => {
    const box = withClaude({ '~/more.yaml': AFTER, '.xiangxin/hooks.yaml': AFTER })
    await box.cli('install', 'claude-code')
    const settings = box.settings()
    settings.hooks.PostToolUse[0].hooks[0].command += ` --config ${box.path('~/more.yaml')}`
    box.write(CLAUDE, JSON.stringify(settings))
    expect(await box.cli('doctor', 'claude-code')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('shell test'),
    })
  })
})

posix('Claude Code', () => {
  const BASICS = 'ConfigChange PermissionRequest PreSkillShellCommand PreToolUse SessionStart Stop UserPromptSubmit'

  async function installed() {
    const box = withClaude()
    await box.cli('install', 'claude-code')
    const extra = () => Object.keys(box.settings().hooks).filter((event) => !BASICS.includes(event))

    /** Sends a call, and reports a change of the settings as the host does. Gives what the user is told. */
    async function call(command = 'ls', args: string[] = []): Promise<string | undefined> {
      const reply = box.hook(shellCall(command), { args, env: { PATH: box.path('~/bin') } })
      let isAnswered = false
      const answered = reply.finally(() => {
        isAnswered = true
      })
      const stamp = box.path('~/.xiangxin/cache/events-added')
      await vi.waitUntil(() => isAnswered || existsSync(stamp), { timeout: 20_000, interval: 10 })
      if (!isAnswered) await box.hook({ hook_event_name: 'ConfigChange' })
      const told = (await answered)?.systemMessage
      rmSync(stamp, { force: true })
      return told
    }
    return { ...box, extra, call }
  }

  test('gets no hook that nothing needs', async () => {
    const box = await installed()
    expect(Object.keys(box.settings().hooks).sort().join(' ')).toBe(BASICS)
    expect([await box.call(), box.extra()]).toEqual([undefined, []])
  })

  test.each([
    ['a rule on results', '.', AFTER, 'ls', ['PostToolUse', 'PostToolUseFailure']],
    ['the rules where a call leaves the shell', 'api', AFTER, 'cd api', ['PostToolUse', 'PostToolUseFailure']],
    [
      'a Stop rule that watches calls',
      '.',
      'rules: [{event: Stop, writes: a, then: deny, message: x}]',
      'ls',
      ['PostToolUse'],
    ],
    ['a rare event', '.', 'rules: [{event: PostToolBatch, then: context, message: x}]', 'ls', ['PostToolBatch']],
  ])(
    'gets the hooks for %s when that arrives, and the user is told once',
    async (_, folder, rules, command, events) => {
      const box = await installed()
      box.write(`${folder}/.xiangxin/hooks.yaml`, rules)
      expect(await box.call(command)).toMatch(
        RegExp(`needs ${events.join(', ')}, so that was added to the hooks of claude-code.$`),
      )
      expect([await box.call(command), box.extra()]).toEqual([undefined, events])
    },
  )

  test('gets them again after an install elsewhere has dropped them', async () => {
    const box = await installed()
    box.write('.xiangxin/hooks.yaml', AFTER)
    await box.call()
    await box.run(['install', 'claude-code'], {
      cwd: dirname(box.write('~/other/a', '')),
      env: { PATH: box.path('~/bin') },
    })
    expect(box.extra()).toEqual([])
    await box.call()
    expect(box.extra()).toContain('PostToolUse')
  })

  test('gets them with the flags of the line before a tool', async () => {
    const box = await installed()
    const flags = ['--config', box.write('~/more.yaml', AFTER)]
    const command = `${lineFor(box, 'claude-code')} ${flags.join(' ')}`
    box.write(CLAUDE, JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } }))
    await box.call('ls', flags)
    expect(box.settings().hooks.PostToolUse[0].hooks[0].command).toContain(command)
  })

  test('keeps committed settings as they are, and the user is told what does not run', async () => {
    const box = await installed()
    const committed = box.write('.claude/settings.json', JSON.stringify(box.settings()))
    rmSync(box.path(CLAUDE))
    box.write('.xiangxin/hooks.yaml', AFTER)
    for (const text of [
      await box.call(),
      (await box.cli('check')).stdout,
      (await box.cli('doctor', 'claude-code')).stdout,
    ])
      expect(text).toContain('rules on PostToolUse, PostToolUseFailure do not run')
    expect(box.settings(committed).hooks).not.toHaveProperty('PostToolUse')
  })
})
