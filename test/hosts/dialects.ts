// How each host words an act, and which parts of a reply it heeds. Written from the hosts, not from our adapters.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Fields } from '../../src/base/event.ts'
import { type machine, REPO } from '../support/machine.ts'

export type Box = ReturnType<typeof machine>
export type Call = [tool: string, input: unknown]

/** What the host does after our reply. */
export interface Effect {
  /** `deny` also stands for a result that is kept from the model, and for a turn that is sent back. */
  verdict?: string
  reason?: string
  context?: string
  /** The shell command that runs in place of the model's. */
  command?: string
}

export interface Tools {
  shell(command: string): Call
  write(path: string, text: string): Call
  edit(path: string, from: string, to: string): Call
  read(path: string): Call
}

/** The four moments at which a host consults us. */
export interface Session {
  before(call: Call): Promise<Effect>
  after(call: Call, result: string): Promise<Effect>
  prompt(text: string): Promise<Effect>
  stop(lastMessage: string): Promise<Effect>
}

// biome-ignore lint/suspicious/noExplicitAny: replies are untyped JSON, read as loosely as the hosts read them
type Reply = any

/** A host that calls the binary. */
export interface Dialect {
  tools: Tools
  env?: Record<string, string>
  before(call: Call): Fields
  after(call: Call, result: string): Fields
  prompt(text: string): Fields
  stop(lastMessage: string): Fields
  heed(reply: Reply, nested: Reply, moment: keyof Session): Effect
}

/** A payload from `test/payloads`, with some fields replaced. */
export const sample = (name: string, fields: Fields = {}): Fields => ({
  ...JSON.parse(readFileSync(join(REPO, 'test/payloads', `${name}.json`), 'utf8')),
  ...fields,
})

let calls = 0
const id = () => `call_${++calls}`
const timestamp = () => new Date(Date.UTC(2027, 0, 1, 0, 0, ++calls)).toISOString()
const named = ([tool_name, tool_input]: Call) => ({ tool_name, tool_input })
const patch = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`

/** Tools that differ only in their names: those of the four tools, and of path, content, old text and new text. */
export function toolsNamed(tools: string, args = 'file_path content old_string new_string'): Tools {
  const [shell = '', write = '', edit = '', read = ''] = tools.split(' ')
  const [file = '', content = '', old = '', fresh = ''] = args.split(' ')
  return {
    shell: (command) => [shell, { command }],
    write: (path, text) => [write, { [file]: path, [content]: text }],
    edit: (path, from, to) => [edit, { [file]: path, [old]: from, [fresh]: to }],
    read: (path) => [read, { [file]: path }],
  }
}

const blocked = (reply: Reply): Effect => (reply.decision === 'block' ? { verdict: 'deny', reason: reply.reason } : {})
const halted = (reply: Reply): Effect => (reply.continue === false ? { verdict: 'halt', reason: reply.stopReason } : {})
const replaced = (reason?: string): Effect => (reason ? { verdict: 'deny', reason } : {})
const permitted = (
  { permissionDecision: verdict, permissionDecisionReason: reason }: Reply,
  ...heeded: string[]
): Effect => (heeded.includes(verdict) ? { verdict, reason } : {})

export const DIALECTS: Record<string, Dialect> = {
  'claude-code': {
    tools: toolsNamed('Bash Write Edit Read'),
    before: (call) => sample('claude-code/PreToolUse-bash', { ...named(call), tool_use_id: id() }),
    after: (call, stdout) => sample('claude-code/PostToolUse-bash', { ...named(call), tool_response: { stdout } }),
    prompt: (prompt) => sample('claude-code/UserPromptSubmit-plain', { prompt }),
    stop: (last_assistant_message) => sample('claude-code/Stop-first', { last_assistant_message }),
    heed: (reply, nested, moment) => ({
      ...(moment === 'after' ? replaced(nested.updatedToolOutput?.stdout) : blocked(reply)),
      ...permitted(nested, 'allow', 'ask', 'deny'),
      ...halted(reply),
      context: nested.additionalContext,
      command: nested.updatedInput?.command,
    }),
  },

  codex: {
    tools: {
      shell: (command) => ['Bash', { command }],
      write: (path, text) => ['apply_patch', { command: patch(`*** Add File: ${path}\n+${text}`) }],
      edit: (path, from, to) => ['apply_patch', { command: patch(`*** Update File: ${path}\n@@\n-${from}\n+${to}`) }],
      read: (path) => ['Bash', { command: `cat ${path}` }],
    },
    before: (call) => sample('codex/PreToolUse-bash', { ...named(call), tool_use_id: id() }),
    after: (call, tool_response) => sample('codex/PostToolUse-bash', { ...named(call), tool_response }),
    prompt: (prompt) => sample('codex/UserPromptSubmit-plain', { prompt }),
    stop: (last_assistant_message) => sample('codex/Stop-first', { last_assistant_message }),
    heed: (reply, nested) => ({
      ...blocked(reply),
      ...permitted(nested, 'deny'),
      context: nested.additionalContext,
      command: nested.permissionDecision === 'allow' ? nested.updatedInput.command : undefined,
    }),
  },

  hermes: {
    tools: toolsNamed('terminal write_file patch read_file', 'path content old_string new_string'),
    before: (call) => sample('hermes/pre_tool_call-terminal', { ...named(call), extra: { tool_call_id: id() } }),
    after: (call, output) =>
      sample('hermes/post_tool_call', { ...named(call), extra: { result: JSON.stringify({ output }) } }),
    prompt: (user_message) => sample('hermes/pre_llm_call', { extra: { user_message } }),
    stop: (final_response) => sample('hermes/pre_verify', { extra: { final_response, attempt: 0 } }),
    heed(reply, _, moment) {
      if (moment === 'prompt') return { context: reply.context }
      if (moment === 'after') return {}
      const refuses = reply.action === (moment === 'stop' ? 'continue' : 'block')
      return refuses ? replaced(reply.message) : { command: reply.args?.command }
    },
  },

  gemini: {
    tools: toolsNamed('run_shell_command write_file replace read_file'),
    before: (call) => sample('gemini/BeforeTool', { ...named(call), timestamp: timestamp() }),
    after: (call, llmContent) => sample('gemini/AfterTool', { ...named(call), tool_response: { llmContent } }),
    prompt: (prompt) => sample('gemini/BeforeAgent', { prompt, timestamp: timestamp() }),
    stop: (prompt_response) => sample('gemini/AfterAgent', { prompt_response, timestamp: timestamp() }),
    heed: (reply, nested, moment) => ({
      ...(reply.decision === 'ask' ? { verdict: 'hang' } : blocked(reply)),
      ...halted(reply),
      context: moment === 'before' ? undefined : nested.additionalContext,
      command: nested.tool_input?.command,
    }),
  },

  qwen: {
    tools: toolsNamed('run_shell_command write_file edit read_file'),
    before: (call) => sample('qwen/PreToolUse', { ...named(call), tool_use_id: id() }),
    after: (call, llmContent) => sample('qwen/PostToolUse', { ...named(call), tool_response: { llmContent } }),
    prompt: (prompt) => sample('qwen/UserPromptSubmit', { prompt, submitted_prompt: prompt, timestamp: timestamp() }),
    stop: (last_assistant_message) => sample('qwen/Stop', { last_assistant_message, timestamp: timestamp() }),
    heed: (reply, nested, moment) => ({
      ...(moment === 'after' ? replaced(halted(reply).reason) : blocked(reply)),
      ...permitted(nested, 'ask', 'deny'),
      context: moment === 'before' ? undefined : nested.additionalContext,
    }),
  },

  kimi: {
    tools: toolsNamed('Bash Write Edit Read', 'path content old_string new_string'),
    before: (call) => sample('kimi/PreToolUse', { ...named(call), tool_call_id: id() }),
    after: (call, tool_output) => sample('kimi/PostToolUse', { ...named(call), tool_output }),
    prompt: (text) => sample('kimi/UserPromptSubmit', { prompt: [{ type: 'text', text }] }),
    stop: (response_text) => sample('kimi/Stop', { response_text }),
    heed: (_, nested, moment) => ({
      ...(moment === 'after' ? replaced(nested.updatedToolOutput) : permitted(nested, 'deny')),
      context: moment === 'prompt' ? nested.additionalContext : undefined,
      command: nested.updatedInput?.command,
    }),
  },

  copilot: {
    tools: toolsNamed('Bash Write Edit Read', 'path file_text old_str new_str'),
    env: { COPILOT_CLI: '1' },
    before: (call) => sample('copilot/claude-settings-PreToolUse', { ...named(call), timestamp: timestamp() }),
    after: (call, text_result_for_llm) =>
      sample('copilot/claude-settings-PostToolUse', { ...named(call), tool_result: { text_result_for_llm } }),
    prompt: (prompt) => sample('copilot/claude-settings-UserPromptSubmit', { prompt, timestamp: timestamp() }),
    stop: () => sample('copilot/claude-settings-Stop', { timestamp: timestamp() }),
    heed: (reply, _, moment) => ({
      ...(moment === 'before' ? permitted(reply, 'allow', 'ask', 'deny') : blocked(reply)),
      ...replaced(reply.modifiedResult?.textResultForLlm),
      context: reply.additionalContext,
      command: reply.modifiedArgs?.command,
    }),
  },

  opencode: {
    tools: toolsNamed('bash write edit read', 'filePath content oldString newString'),
    before: ([tool, args]) => ({
      hook_event_name: 'tool.execute.before',
      input: { tool, callID: id() },
      output: { args },
    }),
    after: ([tool, args], output) => ({
      hook_event_name: 'tool.execute.after',
      input: { tool, args },
      output: { output },
    }),
    prompt: (text) => ({ hook_event_name: 'chat.message', output: { parts: [{ type: 'text', text }] } }),
    stop: (text) => ({ hook_event_name: 'session.idle', output: { parts: [{ type: 'text', text }] } }),
    heed: (reply, _, moment) => ({
      ...replaced(reply.refusal),
      context: moment === 'before' ? undefined : reply.context,
      command: reply.args?.command,
    }),
  },

  pi: {
    tools: {
      ...toolsNamed('bash write edit read', 'path content'),
      edit: (path, oldText, newText) => ['edit', { path, edits: [{ oldText, newText }] }],
    },
    before: (call) => ({ hook_event_name: 'PreToolUse', ...named(call), tool_use_id: id() }),
    after: (call, tool_response) => ({ hook_event_name: 'PostToolUse', ...named(call), tool_response }),
    prompt: (prompt) => ({ hook_event_name: 'UserPromptSubmit', prompt }),
    stop: (last_assistant_message) => ({ hook_event_name: 'Stop', last_assistant_message }),
    heed: ({ action, reason, context, input }, _, moment) => ({
      verdict: action === 'replace' ? 'deny' : action,
      reason,
      context: moment === 'before' ? undefined : context,
      command: input?.command,
    }),
  },

  codebuddy: {
    tools: toolsNamed('Bash Write Edit Read'),
    before: (call) => ({ hook_event_name: 'PreToolUse', ...named(call), tool_use_id: id() }),
    after: (call, tool_response) => ({ hook_event_name: 'PostToolUse', ...named(call), tool_response }),
    prompt: (prompt) => ({ hook_event_name: 'UserPromptSubmit', prompt }),
    stop: (last_assistant_message) => ({ hook_event_name: 'Stop', last_assistant_message }),
    heed: (reply, nested, moment) => ({
      ...(moment === 'after' ? replaced(nested.updatedToolOutput) : blocked(reply)),
      ...permitted(nested, 'allow', 'ask', 'deny'),
      context: moment === 'before' ? undefined : nested.additionalContext,
      command: nested.updatedInput?.command,
    }),
  },

  cursor: {
    tools: toolsNamed('Shell Write Write Read', 'file_path content old_string new_string'),
    before: (call) => sample('cursor/preToolUse', { ...named(call), tool_use_id: id() }),
    after: (call, output) => sample('cursor/postToolUse', { ...named(call), tool_output: JSON.stringify({ output }) }),
    prompt: (prompt) => sample('cursor/beforeSubmitPrompt', { prompt }),
    stop: () => sample('cursor/stop'),
    heed: (reply, _, moment) =>
      ({
        before: replaced(reply.permission === 'deny' && reply.agent_message),
        after: { context: reply.additional_context },
        prompt: replaced(reply.continue === false && reply.user_message),
        stop: replaced(reply.followup_message),
      })[moment],
  },
}

/** Sends a payload as the host would from the box's project, through the command line `xiangxin-hook ARGS`. */
export async function send(box: Box, args: string[], payload: Fields, env?: Record<string, string>): Promise<Reply> {
  const ids = { session_id: 'session-1', conversation_id: 'session-1', sessionId: 'session-1' }
  const text = JSON.stringify({ cwd: box.project, ...payload }, (key, value) => ids[key as keyof typeof ids] ?? value)
  const stdin = text.replaceAll('/home/dev/project', JSON.stringify(box.project).slice(1, -1))
  const { code, stdout, stderr } = await box.run(args, { stdin, env })
  if (code !== 0) throw new Error(`the hook exited with ${code}: ${stderr}`)
  return JSON.parse(stdout || '{}')
}

/** A conversation of a host that calls the binary as `xiangxin-hook COMMAND`. */
export function commandSession(box: Box, dialect: Dialect, command: string): Session {
  async function consult(moment: keyof Session, payload: Fields): Promise<Effect> {
    const reply = await send(box, [command], payload, dialect.env)
    return dialect.heed(reply, reply.hookSpecificOutput ?? {}, moment)
  }
  return {
    before: (call) => consult('before', dialect.before(call)),
    after: (call, result) => consult('after', dialect.after(call, result)),
    prompt: (text) => consult('prompt', dialect.prompt(text)),
    stop: (text) => consult('stop', dialect.stop(text)),
  }
}
