import { execSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse as parseYaml } from 'yaml'
import type { Fields } from '../../src/base/event.ts'
import { quoted } from '../../src/install/command-line.ts'
import { residentLine } from '../../src/install/line-form.ts'
import { bare } from '../support/bare.ts'
import { installedBinary, lineFor } from '../support/installed.ts'
import { BINARY, machine, REPO, shellCall } from '../support/machine.ts'
import { startStandIn } from '../support/stand-in.ts'

const CLAUDE = '~/.claude/settings.json'
const CODEX = '~/.codex/hooks.json'
const HERMES = '~/.hermes/config.yaml'
const group = (command: string, more?: object) => ({ ...more, hooks: [{ type: 'command', command }] })
const settingsWith = (...PreToolUse: object[]) => JSON.stringify({ hooks: { PreToolUse } }, null, 2)

describe('install', () => {
  test('refuses YAML whose lines end in a bare CR, which would hide the hooks in it', async () => {
    const text = '# Mine.\rhooks:\r  pre_tool_call:\r    - command: mine\r'
    const box = bare({ [HERMES]: text })
    expect(await box.run('install hermes')).toMatchObject({ code: 1, stdout: expect.stringContaining('bare CR') })
    expect(box.read(HERMES)).toBe(text)
  })

  test('finds hosts by their folder or their program, and tells of the consent that is left', async () => {
    const box = bare({ '~/.codex/config.toml': '', '~/bin/claude': '' })
    const { code, stdout } = await box.run('install')
    expect([code, box.has(CLAUDE), box.has(CODEX), box.has(HERMES)]).toEqual([0, true, true, false])
    expect(stdout).toMatch(/Codex silently skips our hooks until you trust them\n.*\/hooks/)
  })

  test('says so when there is no host, or an unknown one', async () => {
    expect(await bare().run('install')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no agent was found'),
    })
    expect(await bare().run('install claude')).toMatchObject({
      code: 64,
      stderr: expect.stringContaining('"claude-code"'),
    })
  })

  test.each([
    ['claude-code', CLAUDE],
    ['codex', CODEX],
  ])('%s gets the absolute path, and fails closed only before a tool', async (host, file) => {
    const box = bare()
    box.release('claude', '2.1.358')
    await box.run(`install ${host}`)
    const { PreToolUse, PostToolUse: _, SessionEnd, Interrupt, ...others } = box.json(file).hooks
    const start = host === 'codex' ? { command: lineFor(box, host) } : { command: installedBinary(box), args: [host] }
    const handler = { type: 'command', ...start, timeout: 600 }
    const first =
      process.platform === 'linux' ? { command: residentLine(lineFor(box, host), { host }), args: undefined } : {}
    expect(PreToolUse).toEqual([{ hooks: [{ ...handler, ...first, onFailure: 'block' }] }])
    expect(Object.keys(others)).toEqual(expect.arrayContaining(['Stop', 'UserPromptSubmit', 'SessionStart']))
    for (const groups of [SessionEnd, Interrupt])
      expect(groups).toEqual(host === 'codex' ? [{ hooks: [{ ...handler, timeout: 3 }] }] : undefined)
    expect(others).not.toHaveProperty('WorktreeCreate')
    for (const groups of Object.values(others)) expect(groups).toEqual([{ hooks: [handler] }])
  })

  test('the line that it writes denies a dangerous command, from a path with awkward characters', async () => {
    const box = bare()
    const copy = box.write("~/my $tools/it's 工具/xiangxin-hook-linux-x64", '')
    fs.copyFileSync(BINARY, copy)
    fs.chmodSync(copy, 0o755)
    execSync(`${quoted([copy])} install claude-code`, { env: { ...box.env, PATH: '' }, cwd: box.project })
    const { command } = box.json(CLAUDE).hooks.PreToolUse[0].hooks[0]
    const input = JSON.stringify({ ...shellCall('git checkout -- a.txt'), cwd: box.project })
    expect(execSync(command, { env: box.env, input, encoding: 'utf8' })).toMatch(/"permissionDecision":"(deny|ask)"/)
  })

  test('on Windows, the line suits the shell', () => {
    expect(quoted(['C:\\bin\\x.exe'], true)).toBe('C:/bin/x.exe')
    expect(quoted(['C:\\Program Files\\x.exe'], true)).toBe('"C:/Program Files/x.exe"')
    expect(quoted(["C:\\O'Neil\\x.exe"], true, true)).toBe("& 'C:/O''Neil/x.exe'")
  })

  test.each([
    ['claude-code', CLAUDE, '{"model":"opus","n":1.0,"big":12345678901234567890}'],
    [
      'claude-code',
      CLAUDE,
      '\uFEFF{\r\n\t"permissions": { "allow": ["Bash(ls)"] },\r\n\t"env": {"名": "\\u00e9"}\r\n}\r\n',
    ],
    [
      'claude-code',
      CLAUDE,
      '// mine\n{\n    "a": "http://x", // why\n    "hooks": {\n        "Stop": [{"hooks": [{"type": "command", "command": "say done"}]},], /* c */\n    },\n}',
    ],
    ['claude-code', CLAUDE, '{\n  "a": 1 // last\n}\n'],
    ['codex', CODEX, settingsWith(group('other', { matcher: 'Bash' }), group('xiangxin-hook codex | tee log'))],
    ['hermes', HERMES, "# mine\nmodel:   'a'    # aligned\nlong: >\n  folded\n  text\ntoolsets:\n- web\n\n# end\n"],
    [
      'hermes',
      HERMES,
      '\uFEFFa: 1\r\nhooks:\r\n  # mine\r\n  pre_tool_call:\r\n  - command: other # why\r\n    matcher: terminal\r\n\r\n# next\r\nb: [1,2]\r\n',
    ],
    [
      'hermes',
      HERMES,
      'base: &b {timeout: 5}\nhooks:\n    on_session_start:\n        - command: other\n          <<: *b\nz: yes\n',
    ],
  ])('%s: a second run changes nothing, and uninstall gives back every byte: %#', async (host, file, original) => {
    const box = bare({ [file]: original })
    const first = JSON.parse((await box.run(`install ${host} --json`)).stdout)
    const installed = box.read(file)
    expect(installed).toContain(lineFor(box, host))
    expect(box.read(first.changes[0].backup)).toBe(original)
    if (original.includes('\r\n')) expect(installed).not.toMatch(/[^\r]\n/)
    expect((await box.run(`install ${host}`)).stdout).toContain('nothing to change')
    expect(box.read(file)).toBe(installed)
    expect(fs.readdirSync(box.path('~/.xiangxin/backups'))).toHaveLength(1)
    await box.run('uninstall')
    expect(box.read(file)).toBe(original)
  })

  test.each([
    '',
    '# only a comment',
    'a: 1',
    'hooks: {}\na: 1\n',
    'a: 1\nhooks: # none\nb: 2\n',
    'hooks:\n  pre_verify: []\n',
    '{a: 1}\n',
    '---\nhooks: null\n',
  ])('hermes: %j gains the hooks and loses nothing', async (original) => {
    const box = bare({ [HERMES]: original })
    await box.run('install hermes')
    const config = parseYaml(box.read(HERMES))
    expect(config.hooks.pre_tool_call).toEqual([{ command: lineFor(box, 'hermes'), timeout: 300, fail_closed: true }])
    expect(config.hooks.pre_verify).toEqual([{ command: lineFor(box, 'hermes'), timeout: 300 }])
    expect({ ...config, hooks: null, plugins: null }).toEqual({ ...parseYaml(original), hooks: null, plugins: null })
    expect(box.read(HERMES)).toContain(/#.*/.exec(original)?.[0] ?? 'hooks')
  })

  test.each<[string, string, string | Buffer, string]>([
    ['claude-code', CLAUDE, '{\n  "a": 1\n  "b": 2\n}', 'line 3, column 3'],
    ['claude-code', CLAUDE, '[]', 'JSON object'],
    ['claude-code', CLAUDE, '{"hooks": []}', '"hooks" is not a JSON object'],
    ['claude-code', CLAUDE, '{"hooks": {"Stop": {}}}', '"Stop" is not a JSON array'],
    ['claude-code', CLAUDE, '{"hooks": {}, "hooks": {}}', 'twice'],
    ['claude-code', CLAUDE, Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
    ['hermes', HERMES, 'a: [1\n', 'not valid YAML'],
    ['hermes', HERMES, 'x: &h {}\nhooks: *h\n', 'not a plain YAML mapping'],
    ['hermes', HERMES, 'hooks: &h {}\nx: *h\n', 'without changing other settings'],
  ])('%s refuses a file that it cannot edit, and goes on to the next host: %#', async (host, file, content, cause) => {
    const box = bare({ [file]: content })
    expect(await box.run(`install ${host} codex`)).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) })
    expect(fs.readFileSync(box.path(file))).toEqual(Buffer.from(content))
    expect(box.has(CODEX)).toBe(true)
  })

  test('keeps a symlink and the mode of its target', async () => {
    const box = bare({ '~/dotfiles/claude.json': '{}\n', '~/.claude/keep': '' })
    fs.chmodSync(box.path('~/dotfiles/claude.json'), 0o640)
    fs.symlinkSync('../dotfiles/claude.json', box.path(CLAUDE))
    await box.run('install claude-code')
    expect(box.read('~/dotfiles/claude.json')).toContain('PreToolUse')
    await box.run('uninstall')
    expect(box.read(CLAUDE)).toBe('{}\n')
    expect([fs.lstatSync(box.path(CLAUDE)).isSymbolicLink(), fs.statSync(box.path(CLAUDE)).mode & 0o777]).toEqual([
      true,
      0o640,
    ])
  })

  test('replaces slow, stale and narrow lines of ours, and keeps those with flags', async () => {
    const flagged = group('xiangxin-hook claude-code --config extra.yaml', { matcher: 'Write' })
    const box = bare({
      [CLAUDE]: settingsWith(
        group('npx -y @xiangxinai/agent-hooks claude-code'),
        group('other'),
        group('/old/xiangxin-hook', { matcher: 'Bash' }),
        flagged,
      ),
    })
    expect((await box.doctor('claude-code')).said).toContain('package runner')
    await box.run('install claude-code')
    expect(box.json(CLAUDE).hooks.PreToolUse).toMatchObject([
      group(expect.stringContaining(installedBinary(box))),
      group('other'),
      flagged,
    ])
  })

  test('takes out a BOM for Codex, which would discard the file', async () => {
    const box = bare({ [CODEX]: '\uFEFF{}' })
    await box.run('install codex')
    expect(box.json(CODEX).hooks).toHaveProperty('Stop')
  })

  test('the npm package writes a line for Node, which the binary knows as ours', async () => {
    const box = bare({ [CLAUDE]: settingsWith(group('node /another/dist/cli.js claude-code')) })
    const launcher = [process.execPath, box.path('~/.xiangxin/package/dist/cli.js')]
    execSync(`${quoted([process.execPath, join(REPO, 'dist/cli.js')])} install claude-code`, {
      env: { ...box.env, PATH: '' },
      cwd: box.project,
    })
    expect(box.json(CLAUDE).hooks.Stop).toMatchObject([
      group(`XIANGXIN_HOST_PID=$PPID ${quoted(launcher)} claude-code`),
    ])
    await box.run('uninstall')
    expect(box.read(CLAUDE)).toBe(settingsWith(group('node /another/dist/cli.js claude-code')))
  })

  test('--dry-run writes nothing', async () => {
    const box = bare({}, machine)
    expect((await box.run('install codex --dry-run')).stdout).toContain(`+ Stop: ${lineFor(box, 'codex')}`)
    expect(fs.readdirSync(box.home)).toEqual(['project'])
  })

  test("follows the host's own variable for its folder", async () => {
    const box = bare()
    await box.run('install codex', { CODEX_HOME: box.path('~/elsewhere') })
    expect([box.has('~/elsewhere/hooks.json'), box.has(CODEX)]).toEqual([true, false])
  })

  test('--project writes in the project, and never through a link out of it', async () => {
    const box = bare({ '~/other/keep': '' })
    fs.symlinkSync(box.path('~/other'), box.path('.codex'))
    expect((await box.run('install claude-code codex --project')).stdout).toContain('out of the project')
    expect(['.claude/settings.local.json', CLAUDE, '~/other/hooks.json'].map(box.has)).toEqual([true, false, false])
    expect((await box.run('install hermes --project')).stderr).toContain('leave out --project')
    expect((await box.run('uninstall')).stdout).toContain('add --project')
    await box.run('uninstall claude-code --project')
    expect(box.has('.claude/settings.local.json')).toBe(false)
  })

  test("uninstall keeps the places of later hooks, to which Codex's trust is tied", async () => {
    const box = bare({ [CODEX]: settingsWith(group('xiangxin-hook codex'), group('other')) })
    await box.run('uninstall codex')
    expect(box.json(CODEX).hooks.PreToolUse).toEqual([{ hooks: [] }, group('other')])
  })
})

describe('doctor', () => {
  test('keeps its test call out of the log, but not a real call of the same words', async () => {
    const box = bare({ '~/.xiangxin/hooks.yaml': 'log: log.jsonl' })
    expect((await box.run('install claude-code')).stdout).toContain('was denied')
    expect(box.has('~/.xiangxin/log.jsonl')).toBe(false)
    await box.hook(shellCall('xiangxin-doctor-probe'))
    expect(box.has('~/.xiangxin/log.jsonl')).toBe(true)
  })

  test.each([
    ['codex', CODEX],
    ['gemini', '~/.gemini/settings.json'],
    ['copilot', '~/.copilot/hooks/xiangxin-hook.json'],
  ])('fails when an editor has since given the file of %s a byte order mark', async (host, file) => {
    const box = bare()
    await box.run(`install ${host}`)
    box.write(file, `\uFEFF${box.read(file)}`)
    expect(await box.run(`doctor ${host}`)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/fail .*byte order mark/),
    })
  })

  test("an empty object gets Cursor's version, and another file that lacks it fails", async () => {
    const file = '~/.cursor/hooks.json'
    const box = bare({ [file]: '{}\n' })
    expect([(await box.run('install cursor')).code, box.json(file).version]).toEqual([0, 1])
    box.write(file, JSON.stringify({ hooks: box.json(file).hooks }))
    expect(await box.doctor('cursor')).toEqual({ code: 1, said: expect.stringContaining('lacks the version') })
  })

  test('passes after install, and not before', async () => {
    const box = bare({ '~/.xiangxin/hooks.yaml': 'rules: [{event: Stop, then: deny, message: x}]' })
    box.release('claude', '2.1.358')
    expect(await box.doctor('claude-code')).toEqual({ code: 1, said: 'fail: our hooks are not installed' })
    await box.run('install claude-code')
    expect(await box.doctor('claude-code')).toEqual({ code: 0, said: '' })
  })

  test.skipIf(process.platform === 'win32').each([
    ['is gone', undefined, 'fails'],
    ['says nothing', '#!/bin/sh\n', 'lets a call through'],
    [
      'answers in the form of another host',
      '#!/bin/sh\necho \'{"action":"block","message":"xiangxin-doctor-probe"}\'',
      'lets a call through',
    ],
  ])('fails when the installed program %s', async (_, script, said) => {
    const box = bare()
    await box.run('install claude-code')
    if (script) box.program('~/old/xiangxin-hook', script)
    box.write(CLAUDE, box.read(CLAUDE).replaceAll(installedBinary(box), box.path('~/old/xiangxin-hook')))
    expect(await box.doctor('claude-code')).toEqual({ code: 1, said: expect.stringContaining(said) })
  })

  test('tests a line that has its own --config, and finds the events that lack a hook', async () => {
    const box = bare({
      'r.yaml': 'packs: []',
      [CLAUDE]: settingsWith(group(`${quoted([BINARY])} claude-code --config r.yaml`)),
    })
    expect((await box.doctor('claude-code')).said).toMatch(/^fail: no hook.* on PermissionRequest, [\w, ]+$/m)
  })

  test.skipIf(process.platform === 'win32')("runs no program that a repository's settings name", async () => {
    const box = bare({ '.claude/settings.json': settingsWith(group('./xiangxin-hook claude-code')) })
    box.program('xiangxin-hook', '#!/bin/sh\n: > marker')
    expect((await box.doctor('claude-code')).said).toContain('was not tested')
    box.write('r.yaml', 'rules: [{event: PreToolUse, run: [/bin/sh, -c, ": > marker"]}]')
    box.write('.claude/settings.json', settingsWith(group(`${lineFor(box, 'claude-code')} --config r.yaml #`)))
    expect((await box.doctor('claude-code')).said).toContain('was not tested')
    expect(box.has('marker')).toBe(false)
  })

  test.each([
    ['claude-code', '.claude/settings.json', '{"disableAllHooks": true}', 'switches all hooks off'],
    ['claude-code', '.claude/settings.json', '{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}', 'switches hooks off'],
    ['claude-code', CLAUDE, '{"a": 1,}', 'Claude Code ignores'],
    ['codex', '.codex/config.toml', 'features.hooks = false', 'switches all hooks off'],
    ['codex', CODEX, '{"$schema": "x"}', 'Codex ignores'],
    ['codex', CODEX, '{} // mine', 'Codex ignores'],
    ['claude-code', '.xiangxin/hooks.yaml', 'rules: [{event: Stpo}]', 'hooks.yaml:1:'],
    ['claude-code', '.xiangxin/hooks.yaml', 'rules: [{id: lint, event: Stop, run: [x]}]', 'waits for trust: rule lint'],
    ['claude-code', '~/.xiangxin/hooks.yaml', 'packs: []', 'no rule is in force'],
  ])('%s: reports %s holding %s', async (host, file, content, said) => {
    const box = bare({ [file]: content })
    await box.run(`install ${host}`)
    expect(await box.doctor(host)).toEqual({ code: 1, said: expect.stringContaining(said) })
  })

  test('reports a double install, through the project or the plugin, and a pause', async () => {
    const box = bare({
      [CLAUDE]: '{"enabledPlugins": {"xiangxin-hook@xiangxin": true}}',
      '~/plugin/hooks/hooks.json': settingsWith(group(`${quoted([BINARY])} claude-code`)),
    })
    await box.run('install claude-code')
    await box.run('install claude-code --project')
    expect(await box.doctor('claude-code')).toEqual({
      code: 0,
      said: expect.stringMatching(/twice.*settings.local.json/),
    })
    await box.run('uninstall --project')
    const plugins = { 'xiangxin-hook@xiangxin': [{ installPath: box.path('~/plugin') }] }
    box.write('~/.claude/plugins/installed_plugins.json', JSON.stringify({ plugins }))
    expect((await box.doctor('claude-code')).said).toMatch(/twice.*plugin/)
    await box.run('pause')
    expect(await box.doctor('claude-code')).toEqual({ code: 1, said: expect.stringContaining('paused until') })
  })

  test.skipIf(process.platform === 'win32')(
    "asks Codex about trust, since a recorded hash may be an older line's",
    async () => {
      const box = bare()
      await box.run('install codex')
      const keys = Object.keys(box.json(CODEX).hooks).map(
        (event) => `${box.path(CODEX)}:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:0:0`,
      )
      box.write(
        '~/.codex/config.toml',
        keys.map((key) => `[hooks.state."${key}"]\ntrusted_hash = "sha256:0"\n`).join(''),
      )
      expect(await box.doctor('codex')).toEqual({ code: 0, said: expect.stringContaining('could not be asked') })
      for (const [trustStatus, code] of [
        ['modified', 1],
        ['trusted', 0],
      ]) {
        const hooks = keys.map((key) => ({ key, command: lineFor(box, 'codex'), enabled: true, trustStatus }))
        const answer = JSON.stringify({ id: 2, result: { data: [{ hooks }] } })
        box.program(
          '~/bin/codex',
          `#!/bin/sh\nread a\necho '{"id":1}'\nread a\nread a\necho ${quoted([answer])}\nread a`,
        )
        expect((await box.doctor('codex')).code).toBe(code)
      }
    },
  )

  test("checks hermes's allowlist for each event and the exact command", async () => {
    const box = bare()
    await box.run('install hermes')
    const allow = (approvals: object[]) =>
      box.write('~/.hermes/shell-hooks-allowlist.json', JSON.stringify({ approvals }))
    const approvals = Object.entries<Fields[]>(parseYaml(box.read(HERMES)).hooks).map(([event, [hook]]) => ({
      event,
      command: hook?.command,
    }))
    allow([{ event: 'pre_tool_call', command: 'xiangxin-hook hermes' }, ...approvals.slice(1)])
    expect(await box.doctor('hermes')).toEqual({ code: 1, said: expect.stringContaining('on pre_tool_call until') })
    allow(approvals)
    expect(await box.doctor('hermes')).toEqual({ code: 0, said: '' })
    expect((await box.doctor('hermes', { HERMES_SAFE_MODE: '1' })).code).toBe(1)
  })

  test.skipIf(process.platform === 'win32')(
    'asks Claude Code whether it accepts the file that holds our hooks',
    async () => {
      const box = bare()
      await box.run('install claude-code')
      const complains = (words: string) =>
        box.program('~/bin/claude', `#!/bin/sh\necho '- ${box.path(CLAUDE)} › ${words}'`)
      complains('permissions.allow: Invalid permission rule "x(" was skipped')
      expect((await box.doctor('claude-code')).code).toBe(0)
      complains('model: Expected string')
      expect(await box.doctor('claude-code')).toEqual({
        code: 1,
        said: expect.stringContaining('.json: model: Expected string'),
      })
    },
  )

  test('checks each profile of dsh', async () => {
    const box = bare({
      '~/.dsh/profiles/web/package.json': '{}',
      '~/.dsh/profiles/headless/package.json': '{"dsh": {"profile": {"bundles": ["@xiangxinai/agent-hooks"]}}}',
      '~/.dsh/profiles/headless/node_modules/@xiangxinai/agent-hooks/dist/cli.js': '',
    })
    expect(await box.doctor('dsh')).toEqual({ code: 1, said: 'todo: the profile web lacks our plugin' })
    box.write('~/.dsh/profiles/headless/cordis.patch.yml', '- {id: xiangxin-hook, disabled: true}')
    expect((await box.doctor('dsh')).said).toContain('switches our plugin off')
    expect((await box.run('uninstall dsh')).stdout).toContain('dsh plugin --profile headless remove')
  })

  test("sends a call through the copy of the plugin in dsh's profile", async () => {
    const copy = '~/.dsh/profiles/web/node_modules/@xiangxinai/agent-hooks'
    const box = bare({
      '~/.dsh/profiles/web/package.json': '{"dsh": {"profile": {"bundles": ["@xiangxinai/agent-hooks"]}}}',
      [`${copy}/package.json`]: '{"type": "module"}',
    })
    fs.cpSync(join(REPO, 'dist/lib'), box.path(`${copy}/dist/lib`), { recursive: true })
    const env = { PATH: dirname(process.execPath) }
    expect(await box.run('doctor dsh', env)).toMatchObject({ code: 0, stdout: expect.stringContaining('was denied') })
    const plugin = `${copy}/dist/lib/dsh/plugin.js`
    box.write(plugin, "export const apply = (ctx) => ctx.on('tools/pre-execute', (_, next) => next())")
    expect(await box.doctor('dsh', env)).toEqual({ code: 1, said: expect.stringContaining('lets a call through') })
    fs.rmSync(box.path(plugin))
    expect(await box.doctor('dsh', env)).toEqual({ code: 1, said: expect.stringContaining('Cannot find module') })
  })

  test('tests the endpoint and the key when a rule asks the model', async ({ onTestFinished }) => {
    const server = await startStandIn({ key: 'right-key-0123' })
    onTestFinished(() => server.close())
    const rule = '{event: Stop, questions: {q: {type: noul, instructions: x}}, when: q > 0.5, then: deny, message: x}'
    const box = bare({ '~/.xiangxin/hooks.yaml': `base_url: ${server.url}\nrules: [${rule}]` })
    await box.run('install claude-code')
    const refused = await box.doctor('claude-code', { XIANGXIN_API_KEY: 'wrong-key-0123' })
    expect(refused).toEqual({ code: 1, said: expect.stringMatching(/model rules are off.*key/) })
    expect(refused.said).not.toContain('wrong-key')
    expect((await box.doctor('claude-code', { XIANGXIN_API_KEY: 'right-key-0123' })).code).toBe(0)
  })
})

describe('init', () => {
  test('writes rules that pass their own examples with nothing that waits for trust, and a schema', async () => {
    const box = bare()
    expect((await box.run('init')).code).toBe(0)
    expect(await box.hook(shellCall('ls'))).toBeUndefined()
    expect((await box.run('test')).code).toBe(0)
    const schema = box.json('.xiangxin/hooks.schema.json')
    expect(schema.additionalProperties).toBe(false)
    expect(schema.properties.rules.items.properties.then.enum).toContain('deny')
  })

  test('--user logs at once, and its commented rules load once uncommented', async () => {
    const box = bare()
    await box.run('init --user')
    await box.hook(shellCall('ls'))
    expect(box.read('~/.xiangxin/log.jsonl')).toContain('"ls"')
    box.write('~/.xiangxin/hooks.yaml', box.read('~/.xiangxin/hooks.yaml').replace(/^ {2}# (?=- |\s)/gm, '  '))
    expect(parseYaml(box.read('~/.xiangxin/hooks.yaml')).rules).toHaveLength(3)
    expect((await box.run('check')).code).toBe(0)
  })

  test('never overwrites or trusts rules that are there, nor writes through a link out of the project', async () => {
    const box = bare({ '.xiangxin/hooks.yml': 'log: x.jsonl', '~/precious': 'mine' })
    expect(await box.run('init')).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') })
    expect(box.has('.xiangxin/hooks.yaml')).toBe(false)
    expect((await box.doctor('codex')).said).toContain('waits for trust: log')
    fs.rmSync(box.path('.xiangxin/hooks.schema.json'))
    fs.symlinkSync(box.path('~/precious'), box.path('.xiangxin/hooks.schema.json'))
    expect((await box.run('init')).stderr).toContain('out of the project')
    expect(box.read('~/precious')).toBe('mine')
  })
})
