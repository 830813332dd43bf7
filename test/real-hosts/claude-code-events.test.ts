// Claude Code's own events, and `halt` on each event that takes it.
import { expect, test } from 'vitest'
import { claudeCode } from './harness/claude-code.ts'

const { start, shell } = claudeCode
const rule = (event: string, then: string) => `rules: [{event: ${event}, then: ${then}, message: Our words.}]`
const COMMAND = { '.claude/commands/greet.md': 'Say hello.' }

test.each([
  ['PermissionRequest', false],
  ['PostToolUse', true],
  ['PostToolBatch', true],
])('halt on %s ends the turn', async (event, ran) => {
  const agent = await start({ rules: rule(event, 'halt'), guarded: true, user: 'accepts' })
  const { heard } = await agent.turn('Go.', shell('touch marker'))
  expect([heard.length, agent.has('marker')]).toEqual([1, ran])
})

test('context after a batch of calls and for a slash command reaches the model', async () => {
  const events = ['PostToolBatch', 'UserPromptExpansion']
  const rules = `rules: [{event: [${events}], then: context, message: "From {{hook_event_name}}."}]`
  const agent = await start({ rules, files: COMMAND })
  const { told } = await agent.turn('/greet', shell('true'))
  for (const event of events) expect.soft(told).toContain(`From ${event}.`)
})

test.each(['deny', 'halt'])('%s on UserPromptExpansion keeps a slash command from the model', async (action) => {
  const agent = await start({ rules: rule('UserPromptExpansion', action), files: COMMAND })
  expect(await agent.turn('/greet')).toMatchObject({ heard: [], shown: expect.stringContaining('Our words.') })
})

test("deny on PreSkillShellCommand stops a slash command's own shell line", async () => {
  const files = { '.claude/commands/greet.md': 'Say !`touch marker`' }
  const agent = await start({ rules: rule('PreSkillShellCommand', 'deny'), files })
  await agent.turn('/greet')
  expect(agent.has('marker')).toBe(false)
  agent.write('~/.xiangxin/hooks.yaml', 'rules: []')
  await agent.turn('/greet')
  expect(agent.has('marker')).toBe(true)
})

test('deny on PreCompact stops the compaction', async () => {
  const agent = await start({ rules: rule('PreCompact', 'deny') })
  await agent.turn('Go.', shell('true'))
  expect((await agent.turn('/compact')).shown).toContain('Our words.')
})

test('deny on PreModelSwitch stops the switch, and context follows one that is made', async () => {
  const agent = await start({ rules: rule('PreModelSwitch', 'deny') })
  expect((await agent.turn('/model haiku')).shown).toContain('Our words.')
  agent.write('~/.xiangxin/hooks.yaml', rule('PostModelSwitch', 'context'))
  await agent.turn('/model haiku')
  expect((await agent.turn('Go.')).told).toContain('Our words.')
})

test.each(['TaskCreated', 'TaskCompleted'])('deny on %s tells the model why', async (event) => {
  const agent = await start({
    rules: rule(event, 'deny'),
    args: ['--tools', 'TaskCreate,TaskUpdate'],
    env: { CLAUDE_CODE_ENABLE_TASKS: '1' },
  })
  const { heard } = await agent.turn(
    'Go.',
    { tool: 'TaskCreate', input: { subject: 'A task', description: 'A task' } },
    { tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } },
  )
  expect(heard[event === 'TaskCreated' ? 1 : 2]).toContain('Our words.')
})

test("a rule before shell calls also judges a slash command's own shell line", async () => {
  const rules = 'rules: [{event: PreToolUse, runs: touch denied, then: deny}]'
  const files = { '.claude/commands/one.md': '!`touch denied`', '.claude/commands/two.md': '!`touch plain`' }
  const agent = await start({ rules, files })
  for (const command of ['/one', '/two']) await agent.turn(command)
  expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
})

test("deny on Elicitation declines an MCP server's question", async () => {
  const agent = await start({ rules: rule('Elicitation', 'deny'), mcp: true })
  expect((await agent.turn('Go.', { tool: 'mcp__demo__confirm', input: {} })).heard[1]).toContain('answer: decline')
  agent.write('~/.xiangxin/hooks.yaml', 'rules: []')
  expect((await agent.turn('Go.', { tool: 'mcp__demo__confirm', input: {} })).heard[1]).toContain('answer: accept')
  agent.write('~/.xiangxin/hooks.yaml', rule('ElicitationResult', 'deny'))
  expect((await agent.turn('Go.', { tool: 'mcp__demo__confirm', input: {} })).heard[1]).toContain('answer: decline')
})
