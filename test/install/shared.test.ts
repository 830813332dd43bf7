import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { bare } from '../support/bare.ts'
import { machine, shellCall } from '../support/machine.ts'

const FILES = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  qwen: '.qwen/settings.json',
  codebuddy: '.codebuddy/settings.json',
}
const SYSTEM = { PATH: '/usr/bin:/bin' }

type Box = Pick<ReturnType<typeof machine>, 'env' | 'project'>

const linesIn = (settings: string): [string, string][] =>
  Object.entries<{ hooks: { command: string }[] }[]>(JSON.parse(settings).hooks).map(([event, [group]]) => [
    event,
    group?.hooks[0]?.command ?? '',
  ])

function runLine(box: Box, line: string, event: object = {}) {
  const input = JSON.stringify({ cwd: box.project, ...event })
  return spawnSync('sh', ['-c', line], { input, cwd: box.project, env: { ...box.env, ...SYSTEM }, encoding: 'utf8' })
}

describe.skipIf(process.platform === 'win32')('install --project --shared', () => {
  test.each(Object.entries(FILES))(
    '%s: a teammate without the program is told once, and never blocked',
    async (host, file) => {
      const author = bare()
      const { stdout } = await author.run(`install ${host} --project --shared`, SYSTEM)
      expect(stdout).toContain('a test call through the shared hook was denied')
      expect(stdout).not.toMatch(/^ +fail/m)
      expect(author.read(file)).not.toContain(author.home)

      const teammate = machine()
      const lines = linesIn(author.read(file))
      const results = [...lines, ...lines].map(([, line]) => runLine(teammate, line))
      expect(results.filter(({ status, stderr }) => status !== 0 || stderr)).toEqual([])
      const said = results.flatMap((result) => (result.stdout ? JSON.parse(result.stdout) : []))
      expect(said).toEqual([{ systemMessage: expect.stringContaining('To get it') }])
    },
  )

  test('a teammate who has the program is guarded by it, and blocked if it breaks', async () => {
    const author = bare()
    await author.run('install claude-code --project --shared', SYSTEM)
    const { PreToolUse: line = '' } = Object.fromEntries(linesIn(author.read(FILES['claude-code'])))
    const teammate = bare()
    expect(runLine(teammate, line, shellCall('ls')).stdout).toBe('')
    expect(runLine(teammate, line, shellCall('rm -rf ~')).stdout).toContain('"deny"')
    const broken = bare({}, machine)
    broken.program('~/.local/bin/xiangxin-hook', '#!/bin/sh\nexit 139')
    expect(runLine(broken, line, shellCall('ls')).status).toBe(2)
  })

  test('it replaces personal lines, keeps a reworded message, and is removed whole', async () => {
    const own = '{\n  "description": "Ours"\n}\n'
    const box = bare({ [FILES.codex]: own })
    await box.run('install codex --project')
    await box.run('install codex --project --shared', SYSTEM)
    expect(box.read(FILES.codex)).not.toContain(box.home)

    box.write(FILES.codex, box.read(FILES.codex).replaceAll('To get it', 'Ask the platform team, or'))
    for (const flags of ['--project --shared', '--project'])
      expect(await box.run(`install codex ${flags}`, SYSTEM)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('nothing to change'),
      })
    await box.run('uninstall --project')
    expect(box.read(FILES.codex)).toBe(own)
  })

  test('doctor runs no shared line that the repository has changed', async () => {
    const box = bare()
    await box.run('install claude-code --project --shared', SYSTEM)
    box.write(FILES['claude-code'], box.read(FILES['claude-code']).replaceAll('; XIANGXIN', '; touch ran; XIANGXIN'))
    expect(await box.doctor('claude-code', SYSTEM)).toEqual({ code: 1, said: expect.stringContaining('not tested') })
    expect(box.has('ran')).toBe(false)
  })

  test.each([
    ['install claude-code --shared', '--shared needs --project'],
    ['install kimi --project --shared', 'not kimi'],
  ])('%s is refused', async (args, words) => {
    expect((await bare().run(args)).stderr).toContain(words)
  })
})
