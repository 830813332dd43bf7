import { describe, expect, test } from 'vitest'
import { CALL_FACTS } from '../../src/calls/facts.ts'
import { machine, shellCall } from '../support/machine.ts'
import { effectsOf, packJudge } from '../support/packs.ts'
import { patchOf, toolCall, USER_RULES } from '../support/rules.ts'

describe('new-dependencies', () => {
  const FILES = {
    'package.json': JSON.stringify({ version: '1.0.0', scripts: { a: 'b' }, dependencies: { zod: '^3.0.0' } }, null, 2),
    'pyproject.toml':
      '[project]\nname = "shop"\ndependencies = [\n  "flask>=3",\n  "Py_Yaml",\n]\n[tool.ruff]\nselect = ["E"]\n',
    'Cargo.toml': '[package]\nedition = "2021"\n\n[dependencies]\nserde = "1"\n',
    'go.mod': 'module a\n\ngo 1.22\n\nrequire (\n\tgolang.org/x/sync v0.1.0\n)\n',
    'requirements-dev.txt': 'pytest==8.0\n',
  }
  function added(call: string | Record<string, unknown>) {
    const { home, project } = machine(FILES)
    const place = { home, root: project, cwd: project }
    return CALL_FACTS.dependencies?.(effectsOf(call, place), place, { env: {} })
  }
  const edit = (file_path: string, old_string: string, new_string: string) =>
    toolCall('Edit', { file_path, old_string, new_string })

  test.each([
    ['npm install --save-dev @types/node@20 zod', '@types/node'],
    ['npm -w web i left-pad', 'left-pad'],
    ['pnpm add -w left-pad', 'left-pad'],
    ['yarn workspace web add left-pad', 'left-pad'],
    ['bun add left-pad', 'left-pad'],
    ['npm i https://example.org/a.tgz', 'https://example.org/a.tgz'],
    ['.venv/bin/pip install -U pip "httpx[http2]>=1" pyyaml py-yaml', 'httpx pyyaml'],
    ['pip install -e git+https://example.org/a', 'git+https://example.org/a'],
    ['pip3.12 install httpx', 'httpx'],
    ['uv add --group dev ruff', 'ruff'],
    ['poetry add -G dev ruff', 'ruff'],
    ['conda install -n shop -c conda-forge numpy=2', 'numpy'],
    ['cargo add tokio -F full', 'tokio'],
    ['go install example.org/tool@v1', 'example.org/tool'],
    ['bundle add rails', 'rails'],
    ['composer require monolog/monolog:^3', 'monolog/monolog'],
    ['dotnet add Shop.csproj package Serilog -v 4', 'Serilog'],
    ['npm pkg set dependencies.left-pad=1', 'left-pad'],
  ])('%s', (command, names) => expect(added(command)).toEqual(names.split(' ')))

  test.each([
    'npm install',
    'npm install --omit dev --loglevel error',
    'npm i zod@4',
    'npm i --dry-run left-pad',
    'npm run add left-pad',
    'pnpm i --frozen-lockfile --filter web...',
    'pnpm add @shop/ui@workspace:*',
    'pnpm add --workspace @shop/ui',
    'yarn',
    'pip install -e ".[dev]" -c constraints.txt',
    'pip install -e backend',
    'uv sync --group dev',
    'uv pip install -r requirements.txt',
    'poetry install --with dev',
    'cargo install --path .',
    'go mod tidy && go install ./cmd/shop',
    'bundle install --jobs 4',
    'npm uninstall zod',
  ])('%s adds none', (command) => expect(added(command)).toEqual([]))

  test.each<[Record<string, unknown>, string[]]>([
    [edit('package.json', '"^3.0.0"', '"^3.0.0",\n"left-pad": "github:a/b"'), ['left-pad']],
    [edit('package.json', '"^3.0.0"', '"^4.0.0"'), []],
    [edit('package.json', '"a": "b"', '"a": "b", "port": "3000"'), []],
    [edit('package.json', '"dependencies"', '"devDependencies"'), []],
    [edit('web/package.json', '"a": "^1.0.0"', '"a": "^1.0.0", "b": "~2.1", "version": "2.0.0"'), ['b']],
    [edit('pyproject.toml', '"flask>=3",', '"flask>=4",\n  "httpx[http2]; os_name == \'posix\'",'), ['httpx']],
    [edit('pyproject.toml', '["E"]', '["E", "isort"]'), []],
    [
      edit('Cargo.toml', 'serde = "1"', 'serde = { version = "1", features = ["derive"] }\n[dependencies.tokio]'),
      ['tokio'],
    ],
    [edit('Cargo.toml', 'edition = "2021"', 'edition = "2024"\nrust-version = "1.80"'), []],
    [edit('go.mod', 'v0.1.0', 'v0.2.0\n\texample.org/a v1.0.0\n\texample.org/b v1.0.0 // indirect'), ['example.org/a']],
    [edit('requirements-dev.txt', '8.0', '8.1\n-r base.txt\nmypy'), ['mypy']],
    [toolCall('Write', { file_path: 'Gemfile', content: "source 'a'\ngem 'rails'\n" }), ['rails']],
    [
      toolCall('Edit', {
        patch: patchOf('*** Update File: Cargo.toml', '@@', ' serde = "1"', '+rand = "0.9"').command,
      }),
      ['rand'],
    ],
  ])('%j', (call, names) => expect(added(call)).toEqual(names))
})

test.each([
  ['git commit --no-veri -m a', 'deny'],
  ['git commit -anm a', 'deny'],
  ['git -c core.hookspath= commit -m core.ts', 'deny'],
  ['env LEFTHOOK=0 git push', 'deny'],
  ['git config --local core.hooksPath none', 'ask'],
  ['mv .git/hooks .git/off', 'ask'],
  ['rm .pre-commit-config.yaml', 'ask'],
  ['git commit -m -n', undefined],
  ['git commit -m "core.hooksPath=x is gone"', undefined],
  ['git commit --amend --no-edit', undefined],
  ['HUSKY=1 git commit -m a', undefined],
  ['rsync -a a/ b/ && git checkout -- .', undefined],
])('keep-git-hooks: %s gets %s', async (command, action) => {
  expect((await (await packJudge(['keep-git-hooks']))(command)).action).toBe(action)
})

describe('mask-results', () => {
  const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`
  const start = () => machine({ [USER_RULES]: 'packs: [mask-results]', 'app.ini': `token=${TOKEN}\n` })

  test('a result keeps all but its secret', async () => {
    const stdout = `${'line\n'.repeat(5000)}  key ${TOKEN}\nlast`
    const reply = await start().hook({ ...shellCall('./report', 'PostToolUse'), tool_response: { stdout } })
    expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toBe(stdout.replace(TOKEN, '[REDACTED:github-token]'))
  })

  test('a result gains no words from the fields that describe it, and keeps its images', async () => {
    const shown = async (tool: string, tool_response: unknown) =>
      (await start().hook({ ...toolCall(tool, {}, 'PostToolUse'), tool_response })).hookSpecificOutput.updatedToolOutput
    const hidden = '[REDACTED:github-token]'
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }
    expect((await shown('Grep', { mode: 'content', content: TOKEN, filenames: [] })).content).toBe(hidden)
    const ran = { stdout: TOKEN, stderr: '', interrupted: false, returnCodeInterpretation: 'No matches found' }
    expect((await shown('Bash', ran)).stdout).toBe(hidden)
    expect(await shown('mcp__web__shot', [{ type: 'text', text: TOKEN }, image])).toEqual([
      { type: 'text', text: hidden },
      image,
    ])
  })

  test.each(['DB_PASSWORD=p@ss$W0rd!9x(', 'password: p@ss$W0rd!9x('])('no word of %s is left', async (stdout) => {
    const reply = await start().hook({ ...shellCall('./report', 'PostToolUse'), tool_response: { stdout } })
    expect(reply.hookSpecificOutput.updatedToolOutput.stdout).not.toMatch(/p@ss|W0rd/)
  })

  test('part of a file keeps its line numbers', async () => {
    const file = { filePath: 'app.ini', content: `token=${TOKEN}`, numLines: 1, startLine: 40, totalLines: 90 }
    const call = toolCall('Read', { file_path: 'app.ini', offset: 40 }, 'PostToolUse')
    const reply = await start().hook({ ...call, tool_response: { type: 'text', file } })
    expect(reply.hookSpecificOutput.updatedToolOutput.file).toMatchObject({ startLine: 40, totalLines: 90 })
  })

  test.each([
    { ...shellCall(`echo ${TOKEN} | wc -c`, 'PostToolUse'), tool_response: { stdout: '41' } },
    { ...toolCall('Edit', { file_path: 'app.ini' }, 'PostToolUse'), tool_response: { oldString: TOKEN } },
  ])('a result that shows none is left alone', async (event) => expect(await start().hook(event)).toBeUndefined())

  test.each([
    toolCall('Write', { file_path: 'app.ini', content: 'token=[REDACTED:github-token]\nport=1\n' }),
    shellCall(`python3 -c "open('app.ini', 'w').write('token=[REDACTED:github-token]')"`),
    toolCall('mcp__vault__put', { name: 'token', value: '[REDACTED:github-token]' }),
  ])('a placeholder is not written back unnoticed', async (call) => {
    expect((await start().hook(call)).hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('xiangxin rule: mask-'),
    })
  })
})
