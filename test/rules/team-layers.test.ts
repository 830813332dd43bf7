import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { COMPANY_FOLDERS, isCompanyFile } from '../../src/rules/load/company.ts'
import { BINARY, machine, shellCall } from '../support/machine.ts'
import { PROJECT_RULES, toolCall, USER_RULES } from '../support/rules.ts'

const denying = (id: string, selector: string) =>
  `rules:\n  - { id: ${id}, event: PreToolUse, ${selector}, then: deny }\n`

describe('rules follow the file', () => {
  const WEB = 'apps/web/.xiangxin/hooks.yaml'
  const monorepo = (text = denying('web', 'writes: src/**')) =>
    machine({ [WEB]: text, 'apps/web/src/a.ts': '', 'src/a.ts': '' })

  test.each([
    ['sed -i s/a/b/ apps/web/src/a.ts', 'deny'],
    ['cd apps/web && touch src/b.ts', 'deny'],
    ['mv apps old', 'deny'],
    ['sed -i s/a/b/ src/a.ts', 'pass'],
    ['touch apps/web/README.md', 'pass'],
  ])('%j gets %s', async (command, expected) => {
    expect(await monorepo().verdict(command)).toBe(expected)
  })

  test('for file tools, `explain` and `check` too', async () => {
    const { hook, run, path } = monorepo()
    const edit = toolCall('Edit', { file_path: path('apps/web/src/a.ts'), old_string: 'a', new_string: 'b' })
    expect((await hook(edit)).hookSpecificOutput.permissionDecisionReason).toContain('web')
    expect((await run(['explain', 'touch apps/web/src/a.ts'])).stdout).toContain('Verdict: deny')
    expect((await run(['check'])).stdout).toContain(WEB)
  })

  test('and `replay`', async () => {
    const { verdict, run, write } = monorepo()
    write(USER_RULES, 'log: log.jsonl\n')
    expect([await verdict('touch src/b.ts'), await verdict('touch apps/web/src/b.ts')]).toEqual(['pass', 'deny'])
    expect(JSON.parse((await run(['replay', '--json'])).stdout)).toMatchObject({ events: 2, same: 2 })
  })

  test("but not into other people's folders beneath one that a call sweeps", async () => {
    const { hook, path } = machine({ '~/../shared/theirs/.xiangxin/hooks.yaml': denying('theirs', 'writes: "**"') })
    const reply = await hook(shellCall(`rm -rf ${path('~/../shared')}`))
    expect(JSON.stringify(reply ?? '')).not.toContain('rule: theirs')
  })

  test('into a folder whose name only holds `node_modules`', async () => {
    const files = { 'node_modules-audit/.xiangxin/hooks.yaml': denying('audit', 'writes: src/**') }
    expect(await machine(files).verdict('touch node_modules-audit/src/a.ts')).toBe('deny')
  })

  test("a folder's `disable` waits for trust, and covers only calls that stay in it", async () => {
    const { verdict, run } = monorepo('disable: [registries]\n')
    expect(await verdict('cd apps/web && npm publish')).toBe('ask')
    await run(['trust', '--yes'])
    expect(await verdict('cd apps/web && npm publish')).toBe('pass')
    expect(await verdict('cat apps/web/src/a.ts; npm publish')).toBe('ask')
  })
})

describe('a file in shadow', () => {
  test('only logs its rules and the packs that it names', async () => {
    const text = `shadow: true\nlog: log.jsonl\npacks: [recommended]\n${denying('no-yarn', 'runs: yarn')}`
    const { verdict, path, run } = machine({ [USER_RULES]: text })
    expect([await verdict('yarn'), await verdict('npm publish')]).toEqual(['pass', 'pass'])
    expect(readFileSync(path('~/.xiangxin/log.jsonl'), 'utf8')).toMatch(/no-yarn[\s\S]*registries-publish/)
    expect((await run(['check'])).stdout).toContain('1 rule in shadow')
  })

  test.each([
    [USER_RULES, 'shadow: true\n'],
    [PROJECT_RULES, 'shadow: true\npacks: [recommended]\n'],
  ])('at %s leaves on what it does not bring', async (file, text) => {
    expect(await machine({ [file]: text }).verdict('npm publish')).toBe('ask')
  })

  test('does not quiet a pack that another layer enforces', async () => {
    const files = { [USER_RULES]: 'shadow: true\npacks: [recommended]\n', [PROJECT_RULES]: 'packs: [recommended]\n' }
    expect(await machine(files).verdict('npm publish')).toBe('ask')
  })
})

const UNSHARE = process.getuid?.() === 0 ? ['--mount'] : ['--mount', '--map-root-user']
const canMount = spawnSync('unshare', [...UNSHARE, 'true']).status === 0

describe.runIf(canMount)('the company layer', () => {
  /** Runs the binary where `/etc` is a private mount that holds only the company's file. */
  function company(text: string, files: Record<string, string> = {}) {
    const { path, project, env } = machine({ '~/etc/xiangxin/hooks.yaml': text, ...files })
    const run = (args: string[], input = '') => {
      const script = 'mount --bind "$0" /etc && exec "$@"'
      const argv = [...UNSHARE, 'sh', '-c', script, path('~/etc'), BINARY, ...args]
      return spawnSync('unshare', argv, { cwd: project, env, input, encoding: 'utf8' }).stdout
    }
    const verdict = (command: string, args: string[] = []) => {
      const reply = run(
        ['claude-code', ...args],
        JSON.stringify({ session_id: 's', cwd: project, ...shellCall(command) }),
      )
      return JSON.parse(reply || '{}').hookSpecificOutput?.permissionDecision ?? 'pass'
    }
    return { run, verdict, path }
  }
  const POLICY = `packs: [registries]\n${denying('no-yarn', 'runs: yarn')}`

  test.each([
    'packs: []\n',
    'disable: [registries, registries-publish]\n',
    'shadow: true\npacks: [recommended, registries]\n',
    'rules: [{ event: PreToolUse, then: allow }]\n',
  ])("holds against a user's %j", (text) => {
    const { verdict } = company(POLICY, { [USER_RULES]: text })
    expect([verdict('yarn'), verdict('npm publish')]).toEqual(['deny', 'ask'])
  })

  test("keeps its thresholds against a user's, and `tune --write` refuses them", () => {
    const files = { [USER_RULES]: 'packs: [judge-shell]\nthresholds: { judge-shell-ask: 0.99 }\n' }
    const { run } = company('packs: [judge-shell]\n', files)
    const { rules } = JSON.parse(run(['explain', 'acmectl tidy', '--json'])).trace
    const asking = rules.filter(({ rule }: { rule: string }) => rule === 'judge-shell-ask')
    expect(asking).toMatchObject([{ when: expect.stringContaining('> 0.35') }])
    expect(run(['tune', 'judge-shell', '--write'])).toBe('')
    expect(run(['tune', 'judge-shell'])).toContain('judge-shell-ask')
  })

  test('holds under `--config` and in a pause, which ends the rest', () => {
    const { run, verdict, path } = company(POLICY, { 'only.yaml': 'packs: []\n' })
    expect(verdict('yarn', ['--config', path('only.yaml')])).toBe('deny')
    run(['pause'])
    expect(['yarn', 'npm publish', 'git push -f'].map((command) => verdict(command))).toEqual(['deny', 'ask', 'pass'])
  })

  test('is trusted, cannot be edited by the agent, and asks while it is broken', () => {
    const allowing = company(
      'disable: [git-force-push]\nrules: [{ event: PreToolUse, runs: make test, then: allow }]\n',
    )
    expect([allowing.verdict('make test'), allowing.verdict('git push -f')]).toEqual(['allow', 'pass'])
    expect(allowing.verdict('sudo rm /etc/xiangxin/hooks.yaml')).toBe('deny')
    const broken = company('rules: [')
    broken.run(['pause'])
    expect(broken.verdict('touch a')).toBe('ask')
  })

  test('asks in a pause while a pack that it names is missing', () => {
    const { run, verdict } = company('packs: [/opt/missing/policy.yaml]\n')
    run(['pause'])
    expect(verdict('touch a')).toBe('ask')
  })

  test("has its rewrite applied ahead of a user's", () => {
    const swapping = (words: string) => `rules: [{ event: PreToolUse, runs: yarn, with: ${words}, then: rewrite }]\n`
    const { run, path } = company(swapping('pnpm'), { [USER_RULES]: swapping('bun') })
    const reply = run(['claude-code'], JSON.stringify({ cwd: path('.'), ...shellCall('yarn') }))
    expect(JSON.parse(reply).hookSpecificOutput.updatedInput.command).toBe('pnpm')
  })

  test('is shown by `check`, `explain` and `doctor`', () => {
    const { run } = company(POLICY)
    expect(run(['check'])).toContain('/etc/xiangxin/hooks.yaml (company): 1 rule in force')
    expect(run(['explain', 'yarn'])).toContain('company /etc/xiangxin/hooks.yaml')
    expect(run(['explain', 'npm publish'])).not.toContain('disable')
    expect(run(['doctor', '--json'])).toContain('/etc/xiangxin/hooks.yaml (company)')
  })
})

test("a file is the company's only inside its folder", () => {
  const [folder] = COMPANY_FOLDERS
  expect([`${folder}/hooks.yaml`, `${folder}.yaml`, `${folder}-mine/hooks.yaml`].map(isCompanyFile)).toEqual([
    true,
    false,
    false,
  ])
})
