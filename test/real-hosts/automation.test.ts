// The rule files in examples/, as they stand, in real hosts.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { REPO } from '../support/machine.ts'
import { startStandIn } from '../support/stand-in.ts'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import { type Driver, example, must } from './harness/driver.ts'
import { dsh } from './harness/dsh.ts'
import { CHILD_TASK } from './harness/model.ts'
import type { Scratch } from './harness/scratch.ts'

const withBiome = async (box: Scratch) => symlinkSync(join(REPO, 'node_modules'), box.path('node_modules'))
const git = (box: Scratch, line: string) => must(box.exec('git', line.split(' ')))
async function commitAll(box: Scratch): Promise<void> {
  await git(box, 'add .')
  await git(box, '-c user.name=test -c user.email=test@example.com commit -m start')
}

describe.each<Driver>([claudeCode, codex, dsh])('$name', ({ start, shell, write }) => {
  test("checks: edits are formatted, and the linter's complaints reach the model", async () => {
    const agent = await start({ rules: example('checks'), prepare: withBiome })
    const { heard } = await agent.turn(
      'Go.',
      write(agent.path('$(touch injected); a.js'), 'export  const a=1\n'),
      shell("echo 'debugger' > ./-rf.js"),
    )
    expect(agent.read('$(touch injected); a.js')).toBe('export const a = 1;\n')
    expect(agent.has('injected')).toBe(false)
    expect(heard[1]).not.toContain('linter')
    expect(agent.read('-rf.js')).toBe('debugger;\n')
    expect(heard[2]).toMatch(/The edit was saved.*noDebugger/s)
    expect(heard[2]).not.toMatch(/hook error|blocked/i)
  })

  test('definition of done: failing tests send the agent back until it fixes them', async () => {
    const agent = await start({
      rules: example('definition-of-done'),
      files: {
        'package.json': JSON.stringify({ scripts: { test: 'cat src/a; grep -q fixed src/a' } }),
        'src/a': 'BROKEN',
      },
    })
    expect((await agent.turn('Only look.', shell('ls src'))).heard).toHaveLength(2)
    const { heard } = await agent.turn('Go.', shell('touch src/b'), 'Done.', shell('echo fixed > src/a'), 'Done now.')
    expect(heard).toHaveLength(4)
    expect(heard[2]).toMatch(/The tests fail.*BROKEN/s)
  })

  test("context: a command's output reaches the model", async () => {
    const agent = await start({ rules: example('context') })
    expect((await agent.turn('Go.')).told).toContain('The current git branch is feature.')
    await git(agent, 'switch -c other')
    expect((await agent.turn('Go.')).told).toContain('The current git branch is other.')
  })

  test("replace: the model gets our text instead of the tool's", async () => {
    const agent = await start({ rules: example('rewrite-replace-halt'), files: { 'data/customers.csv': 'HIDDEN' } })
    const { told } = await agent.turn('Go.', shell('head data/customers.csv'))
    expect(told).toContain('Customer records are hidden.')
    expect(told).not.toContain('HIDDEN')
  })

  test("profiles: a prompt's marker holds for that turn alone", async () => {
    const agent = await start({ rules: example('profiles'), files: { 'a.txt': 'READABLE' } })
    await agent.turn('[xiangxin: docs]\nDocument it.', shell('touch code.js'), shell('touch notes.md'))
    const review = await agent.turn(
      'Review it.\n[xiangxin: read-only]',
      shell('cat a.txt'),
      shell('sed -i s/READ/WRIT/ a.txt'),
      write(agent.path('review.md'), 'x'),
    )
    await agent.turn('Now fix it.', shell('touch fix.js'))
    expect(['code.js', 'notes.md', 'review.md', 'fix.js'].filter(agent.has)).toEqual(['notes.md', 'fix.js'])
    expect(review.heard[1]).toContain('READABLE')
    expect(agent.read('a.txt')).toBe('READABLE')
  })
})

describe.each<Driver>([claudeCode, codex])('$name', ({ start, shell, needsApproval, write, delegate }) => {
  test('definition of done: a model judges the last message, and endless failure ends with a notice', async () => {
    const server = await startStandIn({ answers: ({ text }) => (text.includes('rewrote everything') ? 0.9 : 0.1) })
    onTestFinished(() => server.close())
    const agent = await start({
      rules: `base_url: ${server.url}\ntimeout_ms: 30000\n${example('definition-of-done')}`,
      files: { 'package.json': JSON.stringify({ scripts: { test: 'test ! -e src/bug' } }), 'src/a': '' },
    })
    const boast = await agent.turn('Go.', shell('touch src/b'), 'I rewrote everything.', 'I added one file.')
    expect(boast.heard.slice(2)).toEqual([expect.stringContaining('claim more than you did')])
    const stuck = await agent.turn('Go on.', shell('touch src/bug'))
    expect(stuck.heard.filter((text) => text.includes('The tests fail'))).toHaveLength(3)
    expect(stuck.shown).toMatch(/xiangxin-hook: .*tests-pass/s)
  })

  test.each(['accepts', 'refuses'] as const)(
    'rewrite skips no prompt: the user sees the new call and %s',
    async (user) => {
      const rules = 'rules: [{event: PreToolUse, runs: touch old, then: rewrite, input: {command: touch new}}]'
      const agent = await start({ rules, guarded: true, user })
      const { asked } = await agent.turn('Go.', needsApproval('touch old'))
      expect(asked).toEqual([expect.stringContaining('touch new')])
      expect(['old', 'new'].filter(agent.has)).toEqual(user === 'accepts' ? ['new'] : [])
    },
  )

  test('profiles: one from the environment holds in a sub-agent, as does a marker', async () => {
    const agent = await start({ rules: example('profiles'), env: { XIANGXIN_HOOKS_PROFILE: 'fix' } })
    agent.model.child.script(shell('touch a.test.md'), shell('touch code.js'), shell('touch notes.md'))
    await agent.turn('[xiangxin: docs]\nGo.', delegate(`${CHILD_TASK}: make markers.`))
    await expect.poll(() => agent.model.child.heard.length, { timeout: 120_000 }).toBe(4)
    expect(['a.test.md', 'code.js', 'notes.md'].filter(agent.has)).toEqual(['notes.md'])
  })

  test("an imported Archon review node is read-only under Archon's options", async () => {
    const agent = await start({
      archon: true,
      files: { 'a.txt': 'READABLE' },
      async prepare(box) {
        const { stdout, stderr } = await must(
          box.run(['import', 'archon', join(REPO, 'examples/archon/workflow.yaml')]),
        )
        expect(stderr).toContain('[xiangxin: fix-issue.review]')
        box.write('.xiangxin/hooks.yaml', stdout)
      },
    })
    const read =
      start === claudeCode.start ? { tool: 'Read', input: { file_path: agent.path('a.txt') } } : shell('cat a.txt')
    const attempts = [write(agent.path('by-tool'), 'x'), shell('touch by-shell')]
    const review = await agent.turn('[xiangxin: fix-issue.review]\nReview the change.', read, ...attempts)
    expect(['by-tool', 'by-shell'].filter(agent.has)).toEqual([])
    expect(review.heard[1]).toContain('READABLE')
    expect(review.heard[2]).toContain('This step only reviews.')

    const implement = await agent.turn('[xiangxin: fix-issue.implement]\nFix it.', ...attempts)
    expect(['by-tool', 'by-shell'].every(agent.has)).toBe(true)
    expect(implement.heard[1]).toContain('Run the type checker')
  })

  test("a project's check runs only once it is trusted", async () => {
    const rules = 'rules: [{event: PostToolUse, writes: a, run: [touch, checked]}]'
    const agent = await start({ files: { '.xiangxin/hooks.yaml': rules } })
    expect((await agent.turn('Go.', shell('touch a'))).shown).toContain('xiangxin-hook trust')
    expect(agent.has('checked')).toBe(false)
    await must(agent.run(['trust', '--yes']))
    await agent.turn('Go.', shell('touch a'))
    expect(agent.has('checked')).toBe(true)
  })

  test('a check that times out has failed, and what it started does not hold the host up', async () => {
    const check = `run: [sh, -c, 'sleep 500 & sleep 500'], run_timeout_ms: 300, when: run.failed`
    const agent = await start({
      rules: `rules: [{event: PreToolUse, ${check}, then: deny, message: "{{run.output}}"}]`,
    })
    expect((await agent.turn('Go.', shell('touch marker'))).heard[1]).toMatch(/timed out|time limit|did not finish/i)
    expect(agent.has('marker')).toBe(false)
  })

  test('recipes: frozen migrations, no push to main, and pnpm', async () => {
    const files = ['frozen-migrations', 'pnpm'].map((name) => join(REPO, 'examples', `${name}.yaml`))
    const agent = await start({
      rules: JSON.stringify({ packs: [...files, 'protect-main'] }),
      files: { 'migrations/001.sql': 'old', '.git/HEAD': 'ref: refs/heads/main\n' },
      prepare: commitAll,
    })
    const { heard } = await agent.turn(
      'Go.',
      shell('echo new > migrations/001.sql'),
      shell('git push'),
      shell('npm run build'),
      write(agent.path('migrations/002.sql'), 'new\n'),
    )
    expect([agent.read('migrations/001.sql'), agent.read('migrations/002.sql')]).toEqual(['old', 'new\n'])
    expect(heard[1]).toContain('Committed migrations must not change.')
    expect(heard[2]).toContain('protect-main-push')
    expect(heard[3]).toContain('This project uses pnpm.')
  })
})

test.each([
  { ...claudeCode, endsTurn: true },
  { ...dsh, endsTurn: true },
  { ...codex, endsTurn: false },
])('$name: halt refuses the call, and ends the turn or tells the model to', async ({ start, shell, endsTurn }) => {
  const agent = await start({ rules: example('rewrite-replace-halt') })
  const { heard } = await agent.turn('Go.', shell('touch marker; make release'))
  expect(agent.has('marker')).toBe(false)
  expect(heard.slice(1)).toEqual(endsTurn ? [] : [expect.stringContaining('Stop now')])
})

test.each([{ ...claudeCode, query: (sql: string) => ({ tool: 'mcp__demo__query', input: { sql } }) }, codex])(
  '$name: the read-only SQL recipe keeps a write from the MCP server',
  async ({ start, query }) => {
    const agent = await start({ rules: example('readonly-sql'), mcp: true })
    await agent.turn('Go.', query('delete from users'), query('select 1'))
    expect(agent.read('queries.log')).toBe('select 1\n')
  },
)

test('codex: checks see each file of one patch', async () => {
  const agent = await codex.start({ rules: example('checks'), prepare: withBiome })
  await agent.turn('Go.', codex.patch('*** Add File: a.js\n+export  const a=1\n*** Add File: b.js\n+export  const b=1'))
  expect(['a.js', 'b.js'].map(agent.read)).toEqual(['export const a = 1;\n', 'export const b = 1;\n'])
})

test('claude-code: rewrite sends a write into the sandbox folder', async () => {
  const agent = await claudeCode.start({ rules: example('rewrite-replace-halt') })
  await agent.turn('Go.', claudeCode.write(agent.path('reports/sales.md'), 'figures\n'))
  expect(agent.has('reports/sales.md')).toBe(false)
  expect(agent.read('sandbox/reports/sales.md')).toBe('figures\n')
})

test('codex: a patch cannot be redirected, so it is refused with the path that will pass', async () => {
  const agent = await codex.start({ rules: example('rewrite-replace-halt') })
  const paths = ['reports/sales.md', 'sandbox/reports/sales.md']
  const { heard } = await agent.turn('Go.', ...paths.map((path) => codex.write(path, 'figures\n')))
  expect(heard[1]).toContain('sandbox/reports/sales.md')
  expect(paths.filter(agent.has)).toEqual(['sandbox/reports/sales.md'])
})
