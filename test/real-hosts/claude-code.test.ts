import { cpSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { BINARY, REPO } from '../support/machine.ts'
import { CLAUDE_DIR, claudeCode } from './harness/claude-code.ts'
import { must } from './harness/driver.ts'
import { CHILD_TASK } from './harness/model.ts'

const { start, shell, write, delegate } = claudeCode
const INTEGRATIONS = join(REPO, 'integrations')
const DENY = 'rules: [{event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}]'

test.each(['accepts', 'refuses'] as const)('ask prompts with our reason, and the user %s', async (user) => {
  const agent = await start({ rules: 'rules: [{event: PreToolUse, runs: touch, then: ask, message: Sure?}]', user })
  const { asked } = await agent.turn('Go.', shell('touch marker'))
  expect(asked).toEqual([expect.stringContaining('Sure?')])
  expect(agent.has('marker')).toBe(user === 'accepts')
})

test('allow skips the prompt, but not for a line that does more', async () => {
  const rules = 'rules: [{event: PreToolUse, runs: touch, then: allow}]'
  const agent = await start({ rules, guarded: true, user: 'refuses' })
  const { asked } = await agent.turn('Go.', shell('touch one'), shell('touch two; mkdir three'))
  expect(['one', 'two', 'three'].filter(agent.has)).toEqual(['one'])
  expect(asked).toEqual([expect.stringContaining('mkdir three')])
})

test("deny withholds the result of each tool, whatever the result's shape", async () => {
  const cell = { cell_type: 'code', id: 'a', source: ['HIDDEN'], metadata: {}, outputs: [], execution_count: null }
  const agent = await start({
    rules: `rules: [{event: PostToolUse, when: 'not agent_id', then: deny, message: Withheld.}]`,
    files: {
      'HIDDEN.md': '',
      'a.txt': 'HIDDEN\nold\n',
      'n.ipynb': JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 5 }),
    },
    mcp: true,
    args: ['--tools', 'Bash,Read,Grep,Glob,Edit,Write,Agent'],
  })
  agent.model.child.script('HIDDEN')
  const file_path = agent.path('a.txt')
  const calls = [
    shell('cat a.txt >&2'),
    { tool: 'Read', input: { file_path } },
    { tool: 'Read', input: { file_path: agent.path('n.ipynb') } },
    { tool: 'Grep', input: { pattern: 'H.DDEN', output_mode: 'content' } },
    { tool: 'Glob', input: { pattern: '*.md' } },
    { tool: 'Edit', input: { file_path, old_string: 'old', new_string: 'new' } },
    write(agent.path('b.txt'), 'HIDDEN'),
    { tool: 'mcp__demo__query', input: { sql: 'HIDDEN' } },
    delegate(`${CHILD_TASK}: report.`),
  ]
  const { heard } = await agent.turn('Go.', ...calls)
  for (const [at, { tool }] of calls.entries()) {
    expect.soft(heard[at + 1], tool).toContain('Withheld.')
    expect.soft(heard[at + 1], tool).not.toContain('HIDDEN')
  }
})

test("a failed call's output cannot be withheld, so the model is warned", async () => {
  const agent = await start({
    rules: `rules: [{event: PostToolUse, when: 'call.output matches "HIDDEN"', then: deny, message: Do not use it.}]`,
    files: { a: 'HIDDEN' },
  })
  expect((await agent.turn('Go.', shell('cat a; exit 3'))).heard[1]).toMatch(/HIDDEN.*Do not use it\./s)
})

test('long context reaches the model with both its ends', async () => {
  const message = `FIRST ${'filler '.repeat(5000)} LAST`
  const agent = await start({ rules: `rules: [{event: UserPromptSubmit, then: context, message: ${message}}]` })
  expect((await agent.turn('Go.')).told).toMatch(/FIRST.*LAST/s)
})

test("changing directory sheds none of the project's rules", async () => {
  const agent = await start({ files: { '.xiangxin/hooks.yaml': DENY, 'vendor/lib/.git/HEAD': '' } })
  const { heard } = await agent.turn('Go.', shell('cd vendor/lib'), shell('touch denied plain'))
  expect(heard[2]).toContain('Not that one.')
})

test('install keeps the settings that were there, and uninstall ends the protection', async () => {
  const theirs = { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'touch their-hook' }] }] } }
  const agent = await start({
    rules: DENY,
    files: { '~/.claude/settings.json': JSON.stringify(theirs) },
    async wire(box) {
      await must(box.exec(BINARY, ['install', 'claude-code']))
      await must(box.exec(BINARY, ['uninstall', 'claude-code']))
    },
  })
  await agent.turn('Go.', shell('touch denied'))
  expect([agent.has('denied'), agent.has('their-hook')]).toEqual([true, true])
})

test('a binary under an awkward path works, and once it is gone tool calls stop', async () => {
  const path = "~/my 'tools' $x/xiangxin-hook"
  const agent = await start({
    rules: DENY,
    async wire(box) {
      cpSync(BINARY, box.path(path))
      await must(box.exec(box.path(path), ['install', 'claude-code', '--project']))
    },
  })
  await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
  await must(agent.exec('rm', [agent.path(path)]))
  await expect(agent.turn('Go.', shell('touch unguarded'))).rejects.toThrow('HOOK FAILED')
  expect(['denied', 'plain', 'unguarded'].filter(agent.has)).toEqual(['plain'])
})

test('doctor reports a project that switches hooks off, as Claude Code really does', async () => {
  const agent = await start({
    rules: DENY,
    async wire(box) {
      await must(box.exec(BINARY, ['install', 'claude-code']))
      box.write('.claude/settings.json', '{"disableAllHooks": true}')
    },
  })
  await agent.turn('Go.', shell('touch denied'))
  expect(agent.has('denied')).toBe(true)
  expect(await agent.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('disableAllHooks') })
})

test.each([
  ['a comment', (text: string) => `// mine\n${text}`],
  ['a setting of the wrong type', (text: string) => text.replace('{', '{"model": 5,')],
])('doctor reports settings with %s, which Claude Code really discards', async (_, spoil) => {
  const agent = await start({
    rules: DENY,
    async wire(box) {
      await must(box.exec(BINARY, ['install', 'claude-code']))
      box.write('~/.claude/settings.json', spoil(box.read('~/.claude/settings.json')))
    },
  })
  await agent.turn('Go.', shell('touch denied'))
  const { code } = await agent.exec(BINARY, ['doctor', 'claude-code'], {
    env: { PATH: `${CLAUDE_DIR}:${process.env.PATH}` },
  })
  expect([agent.has('denied'), code]).toEqual([true, 1])
})

test('the plugin is valid, installs from our marketplace, enforces rules and has its slash commands', async () => {
  const agent = await start({
    rules: DENY,
    guarded: true,
    user: 'accepts',
    env: { PATH: `${dirname(BINARY)}:${process.env.PATH}` },
    async wire(_, claude) {
      for (const folder of [INTEGRATIONS, join(INTEGRATIONS, 'claude-code')])
        await must(claude('plugin', 'validate', '--strict', folder))
      await must(claude('plugin', 'marketplace', 'add', INTEGRATIONS))
      await must(claude('plugin', 'install', 'xiangxin-hook@xiangxin'))
    },
  })
  const { heard } = await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
  expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
  expect(heard[1]).toContain('Not that one.')

  const why = await agent.turn('/xiangxin-hook:why touch denied', shell("xiangxin-hook explain 'touch denied'"))
  expect(why.heard).toEqual([
    expect.stringContaining('if they named one: touch denied'),
    expect.stringContaining('Not that one.'),
  ])
  const draft = await agent.turn('/xiangxin-hook:rule no pushes', shell('xiangxin-hook check --json'))
  expect(draft.heard[0]).toContain('this request: no pushes')
  expect([...why.asked, ...draft.asked]).toEqual([])
})

test('with both the plugin and an install, a check runs once and Stop is counted once', async () => {
  const agent = await start({
    rules: `rules:
      - {event: PostToolUse, run: [sh, -c, echo ran >> tally]}
      - {event: Stop, then: deny, max_blocks: 2, message: Keep going.}`,
    env: { PATH: `${dirname(BINARY)}:${process.env.PATH}` },
    args: ['--plugin-dir', join(INTEGRATIONS, 'claude-code')],
  })
  const { heard } = await agent.turn('Go.', shell('true'))
  expect(agent.read('tally')).toBe('ran\n')
  expect(heard.filter((text) => text.includes('Keep going.'))).toHaveLength(2)
})
