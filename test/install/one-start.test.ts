// This process plays the host: it runs each installed line through a shell, so it is the parent that the test goes by.
import { spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { installedBinary, lineFor, machineWithBinary } from '../support/installed.ts'
import { shellCall } from '../support/machine.ts'

const posix = describe.skipIf(process.platform === 'win32')
const CLAUDE = '~/.claude/settings.json'
const AFTER = 'rules: [{event: PostToolUse, then: context, message: seen-afterwards}]'
const BATCH = 'rules: [{event: PostToolBatch, then: context, message: seen}]'

/** A machine on whose PATH there is only a Claude Code that tells its version. */
function withClaude(files: Record<string, string> = {}) {
  const box = machineWithBinary(files)
  chmodSync(box.write('~/bin/claude', '#!/bin/sh\necho 2.1.358\n'), 0o755)
  const cli = (...args: string[]) => box.run(args, { env: { PATH: box.path('~/bin') } })
  const settings = (file = CLAUDE) => JSON.parse(readFileSync(box.path(file), 'utf8'))
  return { ...box, cli, settings }
}

async function hostFor(name: 'claude-code' | 'qwen', files?: Record<string, string>) {
  const box = withClaude(files)
  await box.cli('install', name)
  const { hooks } = box.settings(name === 'qwen' ? '~/.qwen/settings.json' : CLAUDE)

  function send(event: { hook_event_name: string; prompt?: string }, session_id: string, cwd: string) {
    const { command, args } = hooks[event.hook_event_name][0].hooks[0]
    const input = JSON.stringify({ ...event, session_id, cwd })
    return spawnSync(command, args ?? [], { shell: !args, input, cwd, env: box.env, encoding: 'utf8' })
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

posix.each(['claude-code', 'qwen'] as const)('after a tool, %s', (name) => {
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
    const talk = (await hostFor('claude-code', files)).converse('a')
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
    const host = await hostFor('claude-code')
    const talk = host.converse('a')
    talk.before()
    const marker = host.path(`~/.xiangxin/skip/${readdirSync(host.path('~/.xiangxin/skip'))[0]}`)
    rmSync(marker)
    mkdirSync(`${marker}/entry`, { recursive: true })
    host.write('~/.xiangxin/hooks.yaml', AFTER)
    expect(talk.before()).toMatch(/"ask".*would be skipped/)
    expect(talk.before('rm -rf ~')).toContain('"deny"')
  })
})

posix('install', () => {
  test('renews the lines of an earlier release, and drops the one that nothing needs', async () => {
    const box = withClaude()
    await box.cli('install', 'claude-code')
    const current = box.settings()
    const old = [{ hooks: [{ type: 'command', command: lineFor(box, 'claude-code'), timeout: 600 }] }]
    const events = [...Object.keys(current.hooks), 'PostToolBatch']
    box.write(CLAUDE, JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, old])) }))
    expect(await box.cli('doctor', 'claude-code')).toMatchObject({ code: 0, stdout: expect.stringContaining('slower') })
    await box.cli('install', 'claude-code')
    expect(box.settings()).toEqual(current)
  })

  test('hooks PostToolBatch once a rule needs it, and until then the user is told', async () => {
    const box = withClaude()
    await box.cli('install', 'claude-code')
    box.write('.xiangxin/hooks.yaml', BATCH)
    const said = async (session_id: string) => [
      (await box.hook({ ...shellCall('ls'), session_id }))?.systemMessage ?? '',
      (await box.cli('check')).stdout,
      (await box.cli('doctor', 'claude-code')).stdout,
    ]
    for (const text of await said('a')) expect(text).toContain('rules on PostToolBatch do not run')
    await box.cli('install', 'claude-code')
    for (const text of await said('b')) expect(text).not.toContain('rules on PostToolBatch do not run')

    rmSync(box.path('.xiangxin'), { recursive: true })
    await box.cli('install', 'claude-code')
    expect(box.settings().hooks).toHaveProperty('PostToolBatch')
  })

  test('doctor fails a skippable line that has rules of its own', async () => {
    const box = withClaude({ '~/more.yaml': AFTER })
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
