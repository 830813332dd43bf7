// `install`, `uninstall` and `doctor` for the hosts that test/install leaves out.
import { existsSync, readFileSync } from 'node:fs'
import { parse } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { tomlHooks } from '../../src/install/toml-hooks.ts'
import { installedBinary, machineWithBinary } from '../support/installed.ts'
import { seeded } from '../support/random.ts'
import type { Box } from './dialects.ts'

const NESTED =
  '{\n  // Mine.\n  "hooks": {\n    "SessionEnd": [{ "hooks": [{ "type": "command", "command": "mine" }] }]\n  }\n}\n'
const TOML =
  '# Mine.\nmodel = "k2"\n\n[[hooks]]\nevent = "Stop"\ncommand = "mine" # Also mine.\n\n# Keys.\n[providers.a]\nkey = "b"\n'
const KIMI = '~/.kimi-code/config.toml'
const PLUGIN = '~/.config/opencode/plugins/xiangxin-hook.ts'

const HOSTS = [
  {
    name: 'gemini',
    file: '~/.gemini/settings.json',
    project: '.gemini/settings.json',
    own: NESTED,
    variable: ['GEMINI_CLI_HOME', '.gemini/settings.json'],
  },
  {
    name: 'qwen',
    file: '~/.qwen/settings.json',
    project: '.qwen/settings.json',
    own: NESTED,
    variable: ['QWEN_HOME', 'settings.json'],
  },
  { name: 'kimi', file: KIMI, own: TOML, variable: ['KIMI_CODE_HOME', 'config.toml'] },
  {
    name: 'copilot',
    file: '~/.copilot/hooks/xiangxin-hook.json',
    project: '.github/copilot/settings.local.json',
    variable: ['COPILOT_HOME', 'hooks/xiangxin-hook.json'],
  },
  {
    name: 'opencode',
    file: PLUGIN,
    project: '.opencode/plugins/xiangxin-hook.ts',
    variable: ['XDG_CONFIG_HOME', 'opencode/plugins/xiangxin-hook.ts'],
  },
  {
    name: 'pi',
    file: '~/.pi/agent/extensions/xiangxin-hook.ts',
    project: '.pi/extensions/xiangxin-hook.ts',
    variable: ['PI_CODING_AGENT_DIR', 'extensions/xiangxin-hook.ts'],
  },
  {
    name: 'codebuddy',
    file: '~/.codebuddy/settings.json',
    project: '.codebuddy/settings.local.json',
    own: NESTED,
    variable: ['CODEBUDDY_CONFIG_DIR', 'settings.json'],
  },
  {
    name: 'cursor',
    file: '~/.cursor/hooks.json',
    project: '.cursor/hooks.json',
    own: '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      { "command": "mine" }\n    ]\n  }\n}\n',
  },
]

const textOf = (box: Box, file: string) => readFileSync(box.path(file), 'utf8')
const succeeds = { code: 0 }

describe.each(HOSTS)('$name', ({ name, file, project, own = '', variable }) => {
  test('install passes doctor’s test call and changes nothing the second time, and uninstall leaves no trace', async () => {
    const box = machineWithBinary()
    expect(await box.run(['doctor', name])).toMatchObject({ code: 1 })
    expect(await box.run(['install', name])).toMatchObject({ code: 0, stdout: expect.stringContaining('was denied') })
    const installed = textOf(box, file)
    expect(installed).toContain(`'${installedBinary(box)}' ${name}`)
    expect((await box.run(['install', name])).stdout).toContain('nothing to change')
    expect(textOf(box, file)).toBe(installed)
    expect(await box.run(['uninstall', name])).toMatchObject(succeeds)
    expect(existsSync(box.path(file))).toBe(false)
  })

  test.runIf(own)('the user’s own settings come back byte for byte, also with CRLF', async () => {
    for (const original of [own, own.replaceAll('\n', '\r\n')]) {
      const box = machineWithBinary({ [file]: original })
      expect(await box.run(['install', name])).toMatchObject(succeeds)
      expect(textOf(box, file)).toContain('"mine"')
      await box.run(['uninstall', name])
      expect(textOf(box, file)).toBe(original)
    }
  })

  test('a file that cannot be understood is refused and left alone', async () => {
    const box = machineWithBinary({ [file]: '{ broken' })
    expect(await box.run(['install', name])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('alone, because it is not'),
    })
    expect(textOf(box, file)).toBe('{ broken')
  })

  test('doctor fails a program that has moved, and install mends the line', async () => {
    const box = machineWithBinary()
    await box.run(['install', name])
    const installed = textOf(box, file)
    box.write(file, installed.replaceAll(installedBinary(box), box.path('gone/xiangxin-hook')))
    expect(await box.run(['doctor', name])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`install ${name}`),
    })
    expect(await box.run(['install', name])).toMatchObject(succeeds)
    expect(textOf(box, file)).toBe(installed)
  })

  test('--project writes the project’s file, or says that there is none', async () => {
    const box = machineWithBinary()
    const { code, stderr } = await box.run(['install', name, '--project'])
    if (!project) return expect([code, stderr]).toEqual([64, expect.stringContaining('leave out --project')])
    expect([code, existsSync(box.path(project)), existsSync(box.path(file))]).toEqual([0, true, false])
    expect((await box.run(['install', name])).stdout).toContain('installed twice')
  })

  test.runIf(variable)('install follows the variable that moves the host’s folder', async () => {
    const box = machineWithBinary()
    const [key = '', moved] = variable ?? []
    await box.run(['install', name], { env: { [key]: box.path('~/moved') } })
    expect(textOf(box, `~/moved/${moved}`)).toContain(installedBinary(box))
  })
})

test.each<[string, string, Record<string, string>, Record<string, string>?]>([
  ['gemini', 'hooksConfig.enabled', { '.gemini/settings.json': '{"hooksConfig": {"enabled": false}}' }],
  ['gemini', 'hooksConfig.disabled', { '.gemini/settings.json': '{"hooksConfig": {"disabled": ["xiangxin-hook"]}}' }],
  ['gemini', 'not to trust', { '~/.gemini/trustedFolders.json': '{"/": "DO_NOT_TRUST"}' }],
  ['qwen', 'disableAllHooks', { '.qwen/settings.json': '{"disableAllHooks": true}' }],
  ['qwen', 'QWEN_CODE_SAFE_MODE', {}, { QWEN_CODE_SAFE_MODE: '1' }],
  ['copilot', 'disableAllHooks', { '~/.copilot/settings.json': '{"disableAllHooks": true}' }],
  ['codebuddy', 'disableAllHooks', { '.codebuddy/settings.json': '{"disableAllHooks": true}' }],
  ['opencode', 'OPENCODE_PURE', {}, { OPENCODE_PURE: '1' }],
])('doctor finds that %s skips us: %s', async (name, cause, files, env) => {
  const box = machineWithBinary(files)
  await box.run(['install', name])
  expect(await box.run(['doctor', name], { env })).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) })
})

test('doctor fails an OpenCode plugin that was changed, and install renews it', async () => {
  const box = machineWithBinary()
  await box.run(['install', 'opencode'])
  const plugin = textOf(box, PLUGIN)
  box.write(PLUGIN, plugin.replace('if (refusal) throw new Error(refusal)', ''))
  expect(await box.run(['doctor', 'opencode'])).toMatchObject({ code: 1 })
  await box.run(['install', 'opencode'])
  expect(textOf(box, PLUGIN)).toBe(plugin)
})

test('doctor fails a hook file that Copilot would silently discard', async () => {
  const box = machineWithBinary()
  const file = '~/.copilot/hooks/xiangxin-hook.json'
  await box.run(['install', 'copilot'])
  const clean = textOf(box, file)
  for (const text of [`\uFEFF${clean}`, clean.replace(/}\s*$/, ',}')]) {
    box.write(file, text)
    expect(await box.run(['doctor', 'copilot'])).toMatchObject({ code: 1, stdout: expect.stringContaining('discards') })
  }
})

test('only the hooks before a tool fail closed', async () => {
  const box = machineWithBinary()
  await box.run(['install', 'kimi', 'cursor'])
  const kimi = parse(textOf(box, KIMI)).hooks as { event: string; command: string }[]
  expect(kimi.filter(({ command }) => command.endsWith('|| exit 2')).map(({ event }) => event)).toEqual(['PreToolUse'])
  const cursor = Object.entries<{ failClosed?: true }[]>(JSON.parse(textOf(box, '~/.cursor/hooks.json')).hooks)
  expect(cursor.filter(([, [hook]]) => hook?.failClosed).map(([event]) => event)).toEqual([
    'preToolUse',
    'beforeShellExecution',
    'beforeMCPExecution',
  ])
})

test('Kimi’s empty inline list gives way to tables, and one with entries is refused', async () => {
  const box = machineWithBinary({ [KIMI]: 'hooks = []\nmodel = "k2"\n' })
  expect(await box.run(['install', 'kimi'])).toMatchObject(succeeds)
  expect(parse(textOf(box, KIMI)).model).toBe('k2')
  const inline = 'hooks = [{ event = "Stop", command = "mine" }]\n'
  box.write(KIMI, inline)
  expect(await box.run(['install', 'kimi'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('[[hooks]] tables'),
  })
  expect(textOf(box, KIMI)).toBe(inline)
})

test('adding hooks to any TOML file and removing them restores it, also after the user has written more', () => {
  const random = seeded(8)
  const format = tomlHooks({ timeout: 600 })
  const ours = ['PreToolUse', 'Stop'].map((event) => ({ event, command: `'/a "b"\\c' kimi` }))
  let count = 0
  const table = () =>
    random.pick([
      `[t${++count}]\nlist = [\n  [1],\n]\n`,
      `[t${++count}]\ntext = """\n[[hooks]]\nevent = "Stop"\n"""\n`,
      '[[hooks]] # Mine.\nevent = "Stop"\n# Why.\ncommand = "mine"\n',
      '# A comment.\n',
      '\n',
    ])
  const tables = () => Array.from({ length: random.below(5) }, table).join('')
  for (let round = 0; round < 300; round++) {
    const [original, more] = [`model = "k2"\n${tables()}`, tables()]
    const added = format.edit(original, () => false, ours)
    expect(format.list(added).slice(-2)).toEqual(ours)
    expect(format.edit(added + more, ({ command }) => command !== 'mine' && command.endsWith('kimi'), [])).toBe(
      original + more,
    )
  }
})
