// Folders, settings files and search patterns as people really have them. None may cause an internal error.
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { assertOwnHome } from '../../src/hook/home.ts'
import { handle } from '../../src/hook/pipeline.ts'
import { host as claudeCode } from '../../src/hosts/claude-code/adapter.ts'
import { host as codex } from '../../src/hosts/codex/adapter.ts'
import { machineWithBinary } from '../support/installed.ts'
import { machine, shellCall } from '../support/machine.ts'
import { seeded } from '../support/random.ts'
import { prompt, stop, toolCall } from '../support/rules.ts'

const INTERNAL_ERROR = /a bug in|could not judge|a step beside them failed/

const JSON_TEXTS = [
  ...[
    '',
    '{}',
    'null',
    '[]',
    '"text"',
    '7',
    '\uFEFF{}',
    '// note\n{"a": 1,}',
    '{"env":',
    '{"env": null}',
    '{"env": []}',
  ],
  ...['{"env": "a"}', '{"env": {"A": 1}}', '{"hooks": null}', '{"scripts": null}', '{"scripts": {"test": 5}}'],
  ...['{"scripts": ["test"], "workspaces": {"packages": null}}', '{"workspaces": [null], "dependencies": null}'],
]
const OTHER_TEXTS = [
  '',
  '\n',
  '\0\xff',
  '- a\n- b\n',
  'a: [',
  'services:\n',
  'services:\n  app:\n',
  '[a\nb=',
  'contexts:\n-\n',
]
const JSON_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  'package.json',
  '.mcp.json',
  'composer.json',
]
const OTHER_FILES =
  `.npmrc .env .gitignore Makefile justfile compose.yaml pyproject.toml pnpm-workspace.yaml .kube/config
  .gitconfig .codex/config.toml .gitmodules src/credentials.rs`.split(/\s+/)
const FOLDERS = ['~/', '.', 'web', '~/plain', '~/有 空格', '~/a[1]*', '~/gone', '~/.claude', '.git']

const PATTERN_PARTS = [
  ...[
    'todo',
    'API_KEY',
    '密码',
    '(?i)',
    '(?s)',
    '(?x)',
    '(?i:a)',
    '(?P<n>a)',
    '(?<=a)',
    '(?!',
    '\\K',
    '\\p{Han}',
    '\\<',
  ],
  ...[
    '[[:alpha:]]',
    '[z-a]',
    '[',
    '(',
    ')',
    '\\(',
    '\\|',
    '|',
    '{',
    'a{2,1}',
    '*',
    '++',
    '.*',
    '^',
    '$',
    '\\',
    '\\1',
    '=',
  ],
]
const COMMANDS =
  `ls;npm test;pnpm -r test;make;just build;docker compose run app rm -rf /app/web;kubectl delete ns a;git status
  git add -A && git commit -m a;git push;cat .npmrc;composer test;npm install;uv run pytest;echo a > b.txt`.split(
    /;|\n */,
  )
const SEARCHES = [
  'rg P',
  'rg -i P .',
  'grep -rP P .',
  'grep -E P .env',
  'grep P .npmrc',
  'git grep P',
  'find . -name P',
]

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])('seed %i', async (seed) => {
  const { below, pick, text } = seeded(seed * 7919)
  const box = machine({ 'web/a.txt': '', '~/plain/a.txt': '', '~/有 空格/a.txt': '' })
  if (process.platform !== 'win32') box.write('~/a[1]*/a.txt', '')
  for (const folder of ['~/', '', 'web/', '~/plain/']) {
    for (const name of JSON_FILES) if (below(3)) box.write(folder + name, pick(JSON_TEXTS))
    for (const name of OTHER_FILES)
      if (below(2)) box.write(folder + name, pick([...OTHER_TEXTS, 'API_KEY=Zk8qT2vLw9Xr\n']))
  }

  for (const [index, folder] of FOLDERS.entries()) {
    const host = pick([claudeCode, codex])
    async function send(fields: object) {
      const payload = { session_id: `s${index}`, cwd: box.path(folder), ...fields }
      const event = host.read(payload, box.env)
      if (!event) throw new Error('the event was not read')
      await assertOwnHome(box.home, event)
      const outcome = await handle(event, host, { env: box.env })
      expect(JSON.stringify(outcome), JSON.stringify(payload)).not.toMatch(INTERNAL_ERROR)
      return outcome
    }
    const pattern = () => pick(PATTERN_PARTS) + text(PATTERN_PARTS, 2)
    await send(prompt('Go.'))
    for (let round = 0; round < 3; round++) {
      await send(shellCall(pick(COMMANDS)))
      await send(shellCall(pick(SEARCHES).replace(/ P\b/, () => ` '${pattern()}'`)))
      await send(toolCall('Grep', { pattern: pattern(), output_mode: 'content', glob: pick([undefined, pattern()]) }))
    }
    expect((await send(shellCall('rm -rf ~'))).action).toBe('deny')
    await send(stop())
  }
})

test('install, doctor and the hook work in the home folder', async () => {
  const box = machineWithBinary({ '~/.claude/settings.json': '{}' })
  const there = { cwd: box.home }
  for (const command of ['install', 'doctor']) {
    const { stdout, stderr } = await box.run([command, 'claude-code'], there)
    expect(stdout + stderr).not.toMatch(/lets a call through|a bug in/)
  }
  expect(await box.hook({ ...shellCall('ls'), ...there })).toBeUndefined()
  await box.run(['doctor', 'claude-code'])
  expect((await box.run(['report'])).stdout).toContain('No conversations')
})

test('a step beside the rules that fails leaves the verdict as it is, and the user is told', async () => {
  const box = machine()
  await box.verdict('npm publish')
  const [folder] = readdirSync(box.path('~/.xiangxin/conversations'))
  box.write(`~/.xiangxin/conversations/${folder}/questions`, '{"version": 1}')
  box.write('~/.xiangxin/pause.json', '{"version": 1, "rules": 5}')
  const reply = await box.hook(shellCall('rm -rf ~'))
  expect([reply.hookSpecificOutput.permissionDecision, reply.systemMessage]).toEqual([
    'deny',
    expect.stringContaining('the rules still apply'),
  ])
  expect([await box.verdict('npm publish'), await box.verdict('ls')]).toEqual(['ask', 'pass'])
  expect(await box.verdict('npm publish', { args: ['--profile', 'away'] })).toBe('deny')
})
