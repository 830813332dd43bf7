// What is particular to the payloads of Gemini CLI, Qwen Code, Kimi Code, Copilot CLI, OpenCode and Cursor.
import { expect, test } from 'vitest'
import type { Fields } from '../../src/base/event.ts'
import { adapterFor } from '../../src/hosts/registry.ts'
import { machine } from '../support/machine.ts'
import { DIALECTS, type Dialect, sample, send } from './dialects.ts'

const SIX = ['gemini', 'qwen', 'kimi', 'copilot', 'opencode', 'cursor']
const PATCH = '*** Begin Patch\n*** Add File: a.txt\n+text\n*** End Patch'
const child = { agent_id: 'child', parent_agent_id: 'parent' }
const opencode = (name: string, fields?: Fields) => sample(`opencode/${name}`, { hook_event_name: name, ...fields })
const read = async (name: string, payload: Fields) => (await adapterFor(name, payload, {})).read(payload, {})

test.each<[string, string, Fields, Fields]>([
  [
    'gemini',
    'a prompt behind the context from SessionStart',
    sample('gemini/BeforeAgent', { prompt: '<hook_context>a &lt;b</hook_context>\n\napprove A2BCDE' }),
    { prompt: 'approve A2BCDE' },
  ],
  [
    'gemini',
    'a command in another directory',
    sample('gemini/BeforeTool', { tool_input: { command: 'ls', dir_path: 'sub' } }),
    { cwd: '/home/dev/project/sub' },
  ],
  [
    'gemini',
    'a failed call',
    sample('gemini/AfterTool', { tool_response: { llmContent: 'Cannot read.', error: { message: 'Not found' } } }),
    { hook_event_name: 'PostToolUseFailure', error: 'Not found' },
  ],
  [
    'qwen',
    'reminders beside a tool result',
    sample('qwen/UserPromptSubmit-after-tool', { prompt: '<system-reminder>Plan.</system-reminder>' }),
    { prompt_origin: 'machine' },
  ],
  [
    'kimi',
    'a prompt with an image',
    sample('kimi/UserPromptSubmit', { prompt: [{ type: 'image_url' }, { type: 'text', text: 'see' }] }),
    { prompt: 'see', agent_id: undefined },
  ],
  [
    'kimi',
    'a failed call',
    sample('kimi/PreToolUse', { hook_event_name: 'PostToolUseFailure', error: { message: 'Exit 3' } }),
    { tool_response: 'Exit 3' },
  ],
  [
    'copilot',
    'a patch, which it calls Edit',
    sample('copilot/claude-settings-PreToolUse', { tool_name: 'Edit', tool_input: PATCH }),
    { tool_name: 'apply_patch', tool_input: { patch: PATCH } },
  ],
  [
    'copilot',
    'arguments as JSON text',
    sample('copilot/camel-preToolUse', { toolArgs: '{"command":"ls"}' }),
    { tool_input: { command: 'ls' } },
  ],
  [
    'copilot',
    'an MCP tool',
    sample('copilot/camel-preToolUse', { toolName: 'my-db-query' }),
    { tool_aliases: ['mcp__my__db-query', 'mcp__my-db__query'] },
  ],
  [
    'copilot',
    'an approval of an MCP tool',
    sample('copilot/camel-permissionRequest', { toolName: 'my-db/query' }),
    { hook_event_name: 'PermissionRequest', tool_aliases: ['mcp__my-db__query'] },
  ],
  [
    'copilot',
    'a sub-agent’s task',
    sample('copilot/claude-settings-UserPromptSubmit', child),
    { prompt_origin: 'delegated', session_id: 'parent' },
  ],
  [
    'opencode',
    'a sub-agent’s task',
    opencode('chat.message', { rootID: 'parent' }),
    { prompt: 'hello', prompt_origin: 'delegated', session_id: 'parent' },
  ],
  [
    'opencode',
    'a prompt of its own making',
    opencode('chat.message', { output: { parts: [{ type: 'text', text: 'Go on.', synthetic: true }] } }),
    { prompt_origin: 'machine' },
  ],
  [
    'opencode',
    'a result',
    opencode('tool.execute.after'),
    { tool_response: '(no output)', tool_input: { command: 'touch M_PLAIN' }, tool_use_id: 'call_2' },
  ],
  [
    'cursor',
    'an empty cwd',
    sample('cursor/preToolUse'),
    { cwd: '/home/dev/project', project_dir: '/home/dev/project' },
  ],
  [
    'cursor',
    'a command in another directory',
    sample('cursor/preToolUse', { tool_input: { command: 'ls', working_directory: 'sub' } }),
    { cwd: '/home/dev/project/sub' },
  ],
  [
    'cursor',
    'an MCP call',
    sample('cursor/preToolUse', {
      hook_event_name: 'beforeMCPExecution',
      tool_name: 'query',
      tool_input: '{"sql":"x"}',
    }),
    { tool_name: 'MCP:query', tool_input: { sql: 'x' } },
  ],
])('%s: reads %s', async (name, _, payload, event) => {
  expect(await read(name, payload)).toMatchObject(event)
})

test.each<[string, string, Fields]>([
  ['qwen', 'the empty prompt after a tool result', sample('qwen/UserPromptSubmit-after-tool')],
  ['kimi', 'a sub-agent’s Stop', sample('kimi/Stop', { agent_id: 'agent-0' })],
  ['copilot', 'a sub-agent’s Stop', sample('copilot/claude-settings-Stop', child)],
  [
    'opencode',
    'a sub-agent going idle',
    { hook_event_name: 'session.idle', input: { sessionID: 'child' }, rootID: 'parent' },
  ],
  ['cursor', 'a turn that the user stopped', sample('cursor/stop', { status: 'aborted' })],
])('%s: ignores %s', async (name, _, payload) => {
  expect(await read(name, payload)).toBeUndefined()
})

test.each([
  ['preToolUse', 'PreToolUse'],
  ['postToolUse', 'PostToolUse'],
  ['userPromptSubmitted', 'UserPromptSubmit'],
  ['agentStop', 'Stop'],
])('copilot: %s and %s are one event', async (own, claude) => {
  const { sessionId, transcriptPath, stopReason, ...event } = (await read(
    'copilot',
    sample(`copilot/camel-${own}`),
  )) as Fields
  expect(event.hook_event_name).toBe(claude)
  expect(await read('copilot', sample(`copilot/claude-settings-${claude}`))).toMatchObject(event)
})

test('a Claude Code started from Copilot’s shell is still answered as Claude Code', async () => {
  const call = sample('claude-code/PreToolUse-bash', { tool_input: { command: 'rm -rf ~' } })
  const reply = await send(machine(), ['claude-code'], call, { COPILOT_CLI: '1' })
  expect(reply.hookSpecificOutput.permissionDecision).toBe('deny')
})

test('Cursor’s input may start with a BOM, and its user’s address stays out of the event', async () => {
  const call = sample('cursor/beforeShellExecution', { command: 'rm -rf ~', user_email: 'dev@example.com' })
  const box = machine()
  const { stdout } = await box.run([], {
    stdin: `\uFEFF${JSON.stringify({ ...call, workspace_roots: [box.project] })}`,
  })
  expect(JSON.parse(stdout)).toMatchObject({
    permission: 'deny',
    user_message: expect.stringContaining('xiangxin rule'),
  })
  expect(await read('cursor', call)).not.toHaveProperty('user_email')
})

test.each(SIX)('%s: a call that cannot be read is stopped, with exit code 0', async (name) => {
  const dialect = DIALECTS[name] as Dialect
  const whole = JSON.stringify(dialect.before(dialect.tools.shell('ls')))
  for (const stdin of ['', '[]', '{}', whole.slice(0, -5), JSON.stringify(dialect.before([7 as never, null]))]) {
    const { code, stdout } = await machine().run([name], { stdin })
    const reply = JSON.parse(stdout)
    const { verdict, reason } = dialect.heed(reply, reply.hookSpecificOutput ?? {}, 'before')
    expect([code, verdict, reason], stdin).toEqual([
      0,
      expect.stringMatching(/^(ask|deny)$/),
      expect.stringContaining('could not judge'),
    ])
  }
})

test('a host of Claude Code’s shape may call the event’s name `event`, and have a shell tool of its own', async () => {
  const box = machine()
  const call = (tool_name: string, command: string) =>
    box.hook({ event: 'PreToolUse', tool_name, tool_input: { command } })
  expect(await call('bash', 'ls')).toBeUndefined()
  for (const tool of ['bash', 'RunCommand'])
    expect((await call(tool, 'rm -rf ~')).hookSpecificOutput).toMatchObject({
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
    })
})
