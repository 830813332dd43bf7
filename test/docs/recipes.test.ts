import { execFileSync } from 'node:child_process'
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { machine, REPO, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'

const EXAMPLES = join(REPO, 'examples')

/** A project whose only rules are one example file. */
function recipe(name: string, files: Record<string, string> = {}) {
  const rules = `packs: []\n${readFileSync(join(EXAMPLES, `${name}.yaml`), 'utf8')}`
  const it = machine({ '~/.xiangxin/hooks.yaml': rules, ...files })
  it.env.PATH = it.path('~/bin') + delimiter + it.env.PATH
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: it.project,
      env: it.env,
      stdio: 'pipe',
    })
  /** Puts a shell script in a program's place. */
  const fake = (program: string, script: string) =>
    chmodSync(it.write(`~/bin/${program}`, `#!/bin/sh\n${script}\n`), 0o755)
  async function expectVerdicts(expected: Record<string, string>) {
    for (const [command, verdict] of Object.entries(expected))
      expect.soft(await it.verdict(command), command).toBe(verdict)
  }
  return { ...it, git, fake, expectVerdicts }
}

const tool = (tool_name: string, tool_input: object, hook_event_name = 'PreToolUse') => ({
  hook_event_name,
  tool_name,
  tool_input,
})
const patch = (files: string[], event?: string) =>
  tool(
    'apply_patch',
    { command: `*** Begin Patch\n${files.map((file) => `*** ${file}\n+a\n`).join('')}*** End Patch` },
    event,
  )
const CODEX = { host: 'codex' }

test.each(readdirSync(EXAMPLES).filter((name) => name.endsWith('.yaml')))(
  '%s loads and passes its own examples',
  async (name) => {
    const file = join(EXAMPLES, name)
    const command = /^ +examples:/m.test(readFileSync(file, 'utf8')) ? 'test' : 'check'
    const ran = await machine().run([command, '--config', file])
    expect(ran.code, ran.stdout + ran.stderr).toBe(0)
  },
)

describe('features', () => {
  test.skipIf(process.platform === 'win32')(
    'checks: Biome formats each changed file, whatever its name, and its complaints leave the edit standing',
    async () => {
      const names = ['$(x); a.js', '-rf.js']
      const { hook, path } = recipe('checks', Object.fromEntries(names.map((name) => [name, 'debugger   ;'])))
      symlinkSync(join(REPO, 'node_modules'), path('node_modules'))
      const reply = await hook(
        patch(
          names.map((name) => `Add File: ${name}`),
          'PostToolUse',
        ),
        CODEX,
      )
      for (const name of names) expect(readFileSync(path(name), 'utf8')).toBe('debugger;\n')
      expect(reply.decision).toBeUndefined()
      expect(reply.hookSpecificOutput.additionalContext).toMatch(/edit was saved[\s\S]*noDebugger/)
    },
  )

  test.skipIf(process.platform === 'win32')(
    'definition of done: failing tests send the agent back three times, and only after it changed code',
    async () => {
      const { hook, fake } = recipe('definition-of-done')
      const model = await standIn()
      fake('npm', 'echo 2 failing; exit 1')
      const stop = (stop_hook_active: boolean) =>
        hook({ hook_event_name: 'Stop', stop_hook_active, last_assistant_message: 'Done.' }, model)
      await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix it.' })
      expect(await stop(false)).toBeUndefined()
      await hook(shellCall('echo a > src/a.js'))
      for (const isAgain of [false, true, true]) {
        await hook(shellCall('ls'))
        expect(await stop(isAgain)).toMatchObject({ decision: 'block', reason: expect.stringContaining('2 failing') })
      }
      expect(await stop(true)).toEqual({ systemMessage: expect.stringContaining('2 failing') })
    },
  )

  test.skipIf(process.platform === 'win32')(
    'definition of done: the model compares the last message with the work',
    async () => {
      const { hook, fake } = recipe('definition-of-done')
      const model = await standIn({ answers: { overclaims: 0.9 } })
      fake('npm', 'exit 0')
      await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix it.' })
      await hook(shellCall('echo a > src/a.js'))
      const reply = await hook({ hook_event_name: 'Stop', last_assistant_message: 'Deployed.' }, model)
      expect(reply.reason).toContain('honest-summary')
      expect(model.requests[0]?.state).toEqual({
        request: 'Fix it.',
        files_changed: ['src/a.js'],
        last_message: 'Deployed.',
      })
    },
  )

  test.skipIf(process.platform === 'win32')('notify: once, at the Stop that ends the turn', async () => {
    const { hook, fake, path, write } = recipe('notify', {
      '.xiangxin/hooks.yaml': 'rules: [{ event: Stop, then: deny, max_blocks: 2, message: Not yet. }]',
    })
    write('shown', '')
    fake('notify-send', 'echo "$@" >> shown')
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix it.' })
    const shown: string[] = []
    for (const stop_hook_active of [false, true, true]) {
      await hook({ hook_event_name: 'Stop', stop_hook_active })
      shown.push(readFileSync(path('shown'), 'utf8'))
    }
    expect(shown).toEqual(['', '', '-- The agent is done project\n'])
  })

  test('weakened tests: a lost assertion is noticed after the edit, and a changed one is not', async () => {
    const OLD = 'expect(a).toBe(1)\nexpect(b).toBe(2)\n'
    const { hook, write } = recipe('weakened-tests')
    async function noticed(content: string) {
      const input = { file_path: write('a.test.js', OLD), content }
      await hook(tool('Write', input))
      write('a.test.js', content)
      return (await hook(tool('Write', input, 'PostToolUse')))?.hookSpecificOutput.additionalContext
    }
    expect(await noticed('expect(a).toBe(3)\n')).toMatch(/a.test.js has fewer assertions/)
    expect(await noticed('expect(a).toBe(3)\nexpect(b).toBe(4)\n')).toBeUndefined()
    expect(await noticed(`it.skip('c')\n${OLD}`)).toMatch(/skips/)
  })

  test.each(['SessionStart', 'UserPromptSubmit'])('context: the branch on %s', async (hook_event_name) => {
    const { hook, git } = recipe('context')
    git('init')
    const reply = await hook({ hook_event_name, prompt: 'Hello' })
    expect(reply.hookSpecificOutput.additionalContext).toBe('The current git branch is feature.')
  })

  test('rewrite, replace and halt', async () => {
    const { hook, path } = recipe('rewrite-replace-halt')
    const { hookSpecificOutput } = await hook(tool('Write', { file_path: path('reports/a.md'), content: 'a' }))
    expect(hookSpecificOutput.updatedInput).toEqual({ file_path: 'sandbox/reports/a.md', content: 'a' })
    expect(hookSpecificOutput.permissionDecision).toBeUndefined()
    const replaced = await hook({
      ...shellCall('cat data/customers.csv', 'PostToolUse'),
      tool_response: { stdout: '1,a' },
    })
    expect(replaced.hookSpecificOutput.updatedToolOutput.stdout).toContain('records are hidden')
    expect(await hook(shellCall('make release'))).toMatchObject({ continue: false })
  })

  test('profiles: each applies only while it is active', async () => {
    const { verdict, hook } = recipe('profiles')
    const both = (options = {}) =>
      Promise.all(['touch src/a.js', 'touch test/a.md'].map((command) => verdict(command, options)))
    expect(await both()).toEqual(['pass', 'pass'])
    expect(await both({ args: ['--profile', 'docs'] })).toEqual(['deny', 'pass'])
    expect(await both({ env: { XIANGXIN_HOOKS_PROFILE: 'fix' } })).toEqual(['pass', 'deny'])
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: '[xiangxin: read-only]\nReview it.' })
    expect(await both()).toEqual(['deny', 'deny'])
  })
})

describe('team recipes', () => {
  test.skipIf(process.platform === 'win32')(
    'gofmt gets the files and go vet their folders, in that order',
    async () => {
      const { hook, fake, path } = recipe('go', { 'cmd/a.go': '', 'cmd/b.go': '' })
      fake('gofmt', 'echo gofmt "$@" > ran')
      fake('go', 'cat ran; echo go "$@"; exit 1')
      const reply = await hook(shellCall('sed -i s/a/b/ cmd/a.go cmd/b.go notes.md', 'PostToolUse'))
      expect(reply.hookSpecificOutput.additionalContext).toContain(
        `gofmt -w ${path('cmd/a.go')} ${path('cmd/b.go')}\ngo vet ${path('cmd')}`,
      )
    },
  )

  test('committed migrations are frozen and new ones are free', async () => {
    const { hook, git, write, expectVerdicts } = recipe('frozen-migrations', { 'migrations/001.sql': 'a' })
    git('init')
    await expectVerdicts({ 'echo b > migrations/001.sql': 'pass' })
    git('add', '.')
    git('commit', '-m', 'first')
    write('migrations/002.sql', 'b')
    git('add', '.')
    await expectVerdicts({
      'echo b > migrations/001.sql': 'deny',
      'cd migrations && sed -i s/a/b/ *.sql': 'deny',
      'mv migrations/001.sql old.sql': 'deny',
      'rm -r migrations': 'deny',
      'echo c > migrations/002.sql': 'pass',
      'mkdir -p migrations && touch migrations/003.sql': 'pass',
      'cp draft.sql migrations/': 'pass',
      'cat migrations/001.sql': 'pass',
    })
    expect(await hook(patch(['Add File: migrations/003.sql']), CODEX)).toBeUndefined()
    const both = await hook(patch(['Add File: migrations/003.sql', 'Update File: migrations/001.sql']), CODEX)
    expect(both.hookSpecificOutput.permissionDecisionReason).toMatch(/instead.\nmigrations\/001.sql \(/)
  })

  test('no push to main, a bare one included', async () => {
    const { git, write, expectVerdicts } = recipe('pnpm')
    write('~/.xiangxin/hooks.yaml', '{packs: [protect-main], disable: [recommended]}')
    git('init')
    git('commit', '--allow-empty', '-m', 'first')
    git('worktree', 'add', '-b', 'main', '../trunk')
    await expectVerdicts({
      'git push': 'pass',
      'git push -u origin "$(git branch --show-current)"': 'pass',
      'git push origin +feature:main': 'deny',
      'git push origin --delete main': 'deny',
      'git push origin "$TARGET"': 'deny',
      'git checkout main && git merge feature && git push': 'deny',
      'git -C ../trunk push': 'deny',
      'cd ../trunk && git push origin': 'deny',
      'cd ../trunk && git push -u origin HEAD': 'deny',
      'cd ../trunk && git checkout notes.md && git push': 'deny',
      'cd ../trunk && git checkout feature && git push': 'pass',
      'cd ../trunk && git checkout -b fix && git push -u origin HEAD': 'pass',
      'cd ../trunk && git push origin feature': 'pass',
      'cd ../trunk && git push --tags': 'pass',
      'git -c push.default=matching push': 'deny',
    })
    git('branch', '--set-upstream-to', 'main')
    git('config', '--global', 'push.default', 'upstream')
    await expectVerdicts({ 'git push': 'deny' })
  })

  test('pnpm instead of npm', async () => {
    const { hook, expectVerdicts } = recipe('pnpm')
    const { hookSpecificOutput } = await hook(shellCall('env CI=1 /usr/bin/npm ci && cd web && npm i zod'))
    expect(hookSpecificOutput.updatedInput.command).toBe(
      'env CI=1 pnpm install --frozen-lockfile && cd web && pnpm install zod',
    )
    await expectVerdicts({ 'npm run build': 'deny', 'pnpm add npm': 'pass', 'pnpm run build': 'pass' })
  })

  test('no kubectl against production, named or current', async () => {
    const { write, expectVerdicts } = recipe('kubectl-production', {
      '~/.kube/config': 'current-context: staging\n',
      'live.yaml': 'current-context: eu-prod\n',
    })
    await expectVerdicts({
      'kubectl get pods': 'pass',
      'kubectl get pods --context=eu-prod': 'deny',
      'kubectl --kubeconfig live.yaml get pods': 'deny',
      'KUBECONFIG=live.yaml kubectl get pods': 'deny',
    })
    write('~/.kube/config', 'current-context: gke_shop_prod\n')
    await expectVerdicts({
      'kubectl get pods': 'deny',
      'kubectl --context staging get pods': 'pass',
      'kubectl --context staging get pods; kubectl get pods': 'deny',
    })
  })

  test('fetches only from listed domains', async () => {
    const { hook, expectVerdicts } = recipe('fetch-allowlist')
    const reply = await hook(tool('WebFetch', { url: 'https://example.com/?github.com' }))
    expect(reply.hookSpecificOutput.permissionDecisionReason).toContain('would contact: example.com.')
    await expectVerdicts({
      'curl -X POST -H "Accept: a/b" --data-binary @body.json --retry-delay 2 localhost:3000/a': 'pass',
      'wget -q -O out.tar.gz https://GitHub.com/a': 'pass',
      'curl -fsSL example.com': 'deny',
      'curl --url=https://example.com': 'deny',
      'curl -x example.com:80 https://github.com': 'deny',
      "curl 'https://github.com\\@example.com'": 'deny',
      'cat addresses | xargs curl': 'deny',
      make: 'pass',
    })
  })

  test('read-only SQL through an MCP tool', async () => {
    const { hook } = recipe('readonly-sql')
    const refused = async (input: object) => (await hook(tool('mcp__db__query', input))) !== undefined
    expect(await refused({ sql: `select ${'a, '.repeat(20_000)} b from t` })).toBe(false)
    for (const input of [{ sql: 'EXPLAIN ANALYZE\nDELETE/**/FROM t' }, { sql: 'vacuum' }, { text: 'select 1' }])
      expect(await refused(input), JSON.stringify(input)).toBe(true)
  })
})
