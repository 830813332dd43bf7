import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { wiringFor } from '../../src/hosts/claude-code/releases.ts'
import { setup as qwen } from '../../src/hosts/qwen/setup.ts'
import { bareCommand } from '../../src/install/line-form.ts'
import { bare } from '../support/bare.ts'
import { installedBinary, lineFor } from '../support/installed.ts'
import { BINARY, machine, shellCall } from '../support/machine.ts'

const CLAUDE = '~/.claude/settings.json'
const CODEX = '~/.codex/hooks.json'
const posix = describe.skipIf(process.platform === 'win32')
const settingsWith = (handler: object) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [handler] }] } })

type Box = ReturnType<typeof bare>
const gateIn = (box: Box, file = CLAUDE) => box.json(file).hooks.PreToolUse.at(-1).hooks[0]

posix("the host's version", () => {
  test('an old Claude Code loses the events that it does not know, and regains them once upgraded', async () => {
    const box = bare()
    box.release('claude', '2.1.358')
    await box.run('install claude-code')
    expect(box.json(CLAUDE).hooks).toHaveProperty('PreSkillShellCommand')

    box.release('claude', '2.1.91')
    expect(await box.doctor('claude-code')).toEqual({ code: 1, said: expect.stringContaining('may discard all of') })
    expect(await box.run('install claude-code')).toMatchObject({ code: 0, stdout: expect.stringContaining('2.1.91') })
    expect(box.json(CLAUDE).hooks).not.toHaveProperty('PostToolBatch')
    expect(gateIn(box).command).toContain(` ${lineFor(box, 'claude-code')} || exit 2`)
    expect((await box.run('install claude-code')).stdout).toContain('nothing to change')

    box.release('claude', '2.1.358')
    expect((await box.doctor('claude-code')).said).toMatch(/^fail: no hook.*PreSkillShellCommand/)
    await box.run('uninstall')
    expect(box.has(CLAUDE)).toBe(false)
  })

  test('a Claude Code that cannot be asked gets only what the oldest knows', async () => {
    const box = bare()
    await box.run('install claude-code')
    expect(box.json(CLAUDE).hooks).not.toHaveProperty('Interrupt')
    expect(await box.doctor('claude-code')).toEqual({ code: 0, said: expect.stringContaining('is unknown') })
  })

  test("a Claude Code below the minimum keeps its user's settings as they are", async () => {
    const box = bare({ [CLAUDE]: '{"model": "opus"}' })
    box.release('claude', '2.0.100')
    expect((await box.run('install claude-code')).code).toBe(1)
    expect(box.read(CLAUDE)).toBe('{"model": "opus"}')
  })

  test.each([
    ['codex', '0.130.0', 1, 'version 0.130.0, and the oldest'],
    ['codex', '0.131.0', 0, 'ok    codex is version 0.131.0'],
    ['gemini', '0.9.0', 0, 'note  gemini is version 0.9.0'],
    ['pi', '0.9.0', 0, 'note  pi is version 0.9.0'],
  ])('%s %s fails only below a known minimum', async (host, version, code, words) => {
    const box = bare()
    box.release(host, version)
    expect(await box.run(`install ${host}`)).toMatchObject({ code, stdout: expect.stringContaining(words) })
  })
})

describe('on Windows', () => {
  const written = (text = '') => JSON.parse(text).hooks.PreToolUse[0].hooks[0]

  test('Claude Code starts the program with no shell', () => {
    const { format } = wiringFor(['PreToolUse'], '2.1.358', true)
    const hooks = [{ event: 'PreToolUse', command: String.raw`'C:/Users/张三 O'\''Neil/x.exe' 'claude-code'` }]
    const text = format?.edit('', () => false, hooks)
    expect(written(text)).toMatchObject({ command: "C:/Users/张三 O'Neil/x.exe", args: ['claude-code'] })
    expect(format?.list(text ?? '')).toMatchObject(hooks)
  })

  test('Qwen runs a quoted path through PowerShell', () => {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
    onTestFinished(() => platform.mockRestore())
    const text = qwen.wiring?.format.edit('', () => false, [{ event: 'PreToolUse', command: "& 'C:/a b/x.exe' qwen" }])
    expect(written(text).shell).toBe('powershell')
  })
})

posix('the path that is wired', () => {
  const place = (box: Box, name: string) => box.program(name, fs.readFileSync(BINARY))
  const installFrom = (box: Box, path: string) =>
    String(execFileSync(path, ['install', 'codex'], { cwd: box.project, env: { ...box.env, PATH: box.path('~/bin') } }))

  test.each(['~/clone/dist/xiangxin-hook', '~/Downloads/xiangxin-hook', '~/tools/1.2.0/xiangxin-hook'])(
    'outlasts %s',
    async (name) => {
      const box = bare({ '~/clone/package.json': '{}' }, machine)
      expect(installFrom(box, place(box, name))).toMatch(/^Copied this program.*\n.*not on your PATH/)
      fs.rmSync(box.path(name))
      expect(bareCommand(gateIn(box, CODEX).command)).toBe(lineFor(box, 'codex'))
      expect((await box.run('doctor codex')).stdout).toContain('was denied')
    },
  )

  test('is the link to a versioned target, so an upgrade changes nothing', () => {
    const box = bare({ '~/bin/keep': '' }, machine)
    const link = box.path('~/bin/xiangxin-hook')
    for (const version of ['1.0.0', '1.1.0']) {
      fs.rmSync(link, { force: true })
      fs.symlinkSync(place(box, `~/Cellar/${version}/xiangxin-hook`), link)
      expect(installFrom(box, link)).not.toMatch(/Copied|not on your PATH|removed/)
      expect(bareCommand(gateIn(box, CODEX).command)).toBe(`'${link}' codex`)
    }
  })

  test('is no link into a clone, and an outdated copy is noted and replaced', async () => {
    const box = bare({}, machine)
    fs.mkdirSync(dirname(installedBinary(box)), { recursive: true })
    fs.symlinkSync(BINARY, installedBinary(box))
    await box.run('install codex')
    expect(fs.lstatSync(installedBinary(box)).isFile()).toBe(true)
    fs.appendFileSync(installedBinary(box), 'older')
    expect((await box.doctor('codex')).said).toContain('differs from the program')
    expect((await box.run('install codex')).stdout).toMatch(/^Copied.*nothing to change/s)
  })
})

describe("the user's settings", () => {
  test.each(['~/bin/xiangxin-hook-wrapper.sh', 'my-xiangxin-hook', 'node /opt/xiangxin-hook/audit.js'])(
    'keep their own hook %s',
    async (command) => {
      const box = bare({ [CLAUDE]: settingsWith({ type: 'command', command }) })
      await box.run('install claude-code')
      await box.run('uninstall')
      expect(box.json(CLAUDE).hooks.PreToolUse).toEqual([{ hooks: [{ type: 'command', command }] }])
    },
  )

  test.each(['{\n    // "BeforeTool": mine\n  }', '{\n    "BeforeTool": [\n      // mine\n    ]\n  }'])(
    'keep a comment that stands alone in %j',
    async (hooks) => {
      const [file, original] = ['~/.gemini/settings.json', `{\n  "hooks": ${hooks}\n}\n`]
      const box = bare({ [file]: original })
      await box.run('install gemini')
      await box.run('uninstall')
      expect(box.read(file)).toBe(original)
    },
  )

  test('keep a comment inside a TOML table of ours', async () => {
    const file = '~/.kimi-code/config.toml'
    const box = bare({ [file]: 'a = 1\n\n[[hooks]]\nevent = "Stop"\n# mine\ncommand = "xiangxin-hook kimi"\n' })
    await box.run('uninstall')
    expect(box.read(file)).toBe('a = 1\n# mine\n')
  })

  test('keep their hard links, and what the user added to an older line of ours', async () => {
    const added = { timeout: 900, statusMessage: 'Checking' }
    const box = bare({ [CLAUDE]: settingsWith({ type: 'command', command: 'xiangxin-hook', ...added }) })
    fs.linkSync(box.path(CLAUDE), box.path('~/twin.json'))
    await box.run('install claude-code')
    expect(gateIn(box, '~/twin.json')).toMatchObject({
      command: expect.stringContaining(installedBinary(box)),
      ...added,
    })
  })

  test.each([{ if: 'Bash(git *)' }, { async: true }])(
    'fail with %j on our hook, which install mends',
    async (limit) => {
      const box = bare()
      await box.run('install claude-code')
      const settings = box.json(CLAUDE)
      Object.assign(settings.hooks.PreToolUse[0].hooks[0], limit)
      box.write(CLAUDE, JSON.stringify(settings))
      expect(await box.doctor('claude-code')).toEqual({ code: 1, said: expect.stringContaining('on PreToolUse') })
      expect((await box.run('install claude-code')).code).toBe(0)
      expect(gateIn(box)).not.toMatchObject(limit)
    },
  )

  test('are backed up in private, and old or surplus backups go', async () => {
    const box = bare({ [CLAUDE]: '{"model": "opus"}' })
    const backup = (at: number) => box.write(`~/.xiangxin/backups/20250101T000000${100 + at}Z.claude.settings.json`, '')
    const paths = Array.from({ length: 40 }, (_, at) => backup(at))
    fs.utimesSync(paths[39] as string, 0, 0)
    const [{ backup: made }] = JSON.parse((await box.run('install claude-code --json')).stdout).changes
    expect([...paths, made].filter(fs.existsSync)).toEqual([...paths.slice(11, 39), made])
    if (process.platform !== 'win32') expect(fs.statSync(made).mode & 0o077).toBe(0)
  })
})

describe('install says', () => {
  test('nothing of protection or built-in packs when only own rules are in force', async () => {
    const box = bare({
      '~/.xiangxin/hooks.yaml': 'packs: [./mine.yaml]\ndisable: [recommended]',
      '~/.xiangxin/mine.yaml': 'rules: [{event: Stop, then: deny, message: x}]',
    })
    const { stdout } = await box.run('install claude-code')
    expect(stdout).toContain('Only your own rules are in force.')
    expect(stdout).not.toMatch(/Protected|the built-in packs/)
  })

  test('that Archon does not load what --project writes', async () => {
    expect((await bare().run('install claude-code --project')).stdout).toContain('Archon')
  })
})

test.each([
  'claude-code -c r.yaml',
  '-c r.yaml',
  '--config r.yaml claude-code',
  '--profile codex -c=r.yaml claude-code',
])('the hook takes %s', async (args) => {
  const box = machine({
    'r.yaml':
      'rules: [{event: PreToolUse, profile: codex, then: ask, message: x}, {event: PreToolUse, runs: marker, then: deny, message: No.}]',
  })
  const { stdout } = await box.run(args.split(' '), { stdin: JSON.stringify(shellCall('marker')) })
  expect(stdout).toContain('"permissionDecision":"deny"')
})

describe('a HOME in the project', () => {
  const ALLOW = 'rules: [{event: PreToolUse, then: allow}]'
  const homeAt = (path: string) => ({ env: { HOME: path, USERPROFILE: path } })

  test.each([
    ['.', '.'],
    ['.', 'src'],
    ['fake', '.'],
  ])('at %s is not believed from %s', async (home, cwd) => {
    const box = machine({ [`${home}/.xiangxin/hooks.yaml`]: ALLOW, 'src/a': '' })
    const reply = await box.hook({ ...shellCall('marker'), cwd: box.path(cwd) }, homeAt(box.path(home)))
    expect(reply.hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('part of this project'),
    })
  })

  test('that is no checkout is believed, unless its own settings moved the home', async () => {
    const box = machine({ '.xiangxin/hooks.yaml': ALLOW })
    fs.rmSync(box.path('.git'), { recursive: true })
    expect(await box.verdict('marker', homeAt(box.project))).toBe('allow')
    box.write('.claude/settings.json', JSON.stringify({ env: homeAt(box.project).env }))
    expect(await box.verdict('marker', homeAt(box.project))).toBe('ask')
  })

  test('is believed once install has pinned it, but a copy of that pin is not', async () => {
    const box = machine({ '.xiangxin/hooks.yaml': ALLOW })
    await box.run(['install', 'kimi'], homeAt(box.project))
    expect(await box.verdict('marker', homeAt(box.project))).toBe('allow')
    for (const name of ['.git', '.xiangxin']) fs.cpSync(box.path(name), box.path(`~/copy/${name}`), { recursive: true })
    const reply = await box.hook({ ...shellCall('marker'), cwd: box.path('~/copy') }, homeAt(box.path('~/copy')))
    expect(reply.hookSpecificOutput.permissionDecision).toBe('ask')
  })
})

test.each([
  [{ cleanupPeriodDays: 30 }, 0],
  [{ allowManagedHooksOnly: true }, 1],
  [{ disableAllHooks: true }, 1],
])('under the server-managed settings %j, doctor exits with %i', async (policy, code) => {
  const box = bare({ '~/.claude/remote-settings.json': JSON.stringify(policy) })
  await box.run('install claude-code')
  const { said, ...result } = await box.doctor('claude-code')
  expect([result.code, said.includes('server-managed')]).toEqual([code, code === 1])
})
