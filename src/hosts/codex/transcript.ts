// Codex keeps a "rollout" for each thread, a sub-agent's too, in `sessions/YEAR/MONTH/DAY` or `archived_sessions`.

import { fileURLToPath } from 'node:url'
import { fieldsIn } from '../../base/data.ts'
import { commonToolName, type Fields, type HookEvent } from '../../base/event.ts'
import { attempt } from '../../base/files.ts'
import { fromJsonText, promptText, readClaudeStyle } from '../claude-style.ts'
import { withClaudeToolShape } from '../tools.ts'
import { type PastCall, payloadOf, type TranscriptLine, type TranscriptReader, textOf } from '../transcript.ts'
import { host } from './adapter.ts'
import { callsInScript } from './code-mode.ts'

type Call = Pick<PastCall, 'id' | 'tool' | 'input'>

/** The kinds of line that matter. Each says so near its start. */
const WANTED = /"(session_meta|turn_context|(function|custom_tool|local_shell)_call|item_completed|user_message)"/
const HEAD_CHARS = 300
/** No hook sees what is typed into a running command. */
const UNHOOKED_TOOL = 'write_stdin'
const PATCH_VERBS: Record<string, string> = { add: 'Add', delete: 'Delete', update: 'Update' }

/** A tool's name as hooks get it. */
function toolName({ namespace, name }: Fields): string {
  const prefix = namespace === 'functions' ? '' : textOf(namespace)
  return prefix + (prefix.startsWith('mcp__') && !prefix.endsWith('__') ? '__' : '') + textOf(name)
}

/** The calls in one item of the model's. */
function requestedBy(item: Fields): Call[] {
  const id = textOf(item.call_id ?? item.id)
  if (item.type === 'local_shell_call') return [{ id, tool: 'local_shell', input: item.action }]
  if (item.type === 'function_call') return [{ id, tool: toolName(item), input: fromJsonText(item.arguments) }]
  if (item.type !== 'custom_tool_call') return []
  if (item.name !== 'exec') return [{ id, tool: toolName(item), input: item.input }]
  return callsInScript(textOf(item.input)).map((call, index) => ({ ...call, id: `${id}.${index}` }))
}

function patchOf(changes: Fields): string {
  const files = Object.entries(changes).flatMap(([path, change]) => {
    const { type, content, unified_diff, move_path } = fieldsIn(change)
    const body = type === 'add' ? textOf(content).trimEnd().replace(/^/gm, '+') : textOf(unified_diff).trimEnd()
    return [`*** ${PATCH_VERBS[textOf(type)]} File: ${path}`, move_path ? `*** Move to: ${move_path}` : '', body]
  })
  return ['*** Begin Patch', ...files.filter(Boolean), '*** End Patch'].join('\n')
}

/** The call behind the record of something that a script has done. */
function completedIn(item: Fields): Call | undefined {
  const id = textOf(item.id)
  if (!id.startsWith('exec-')) return undefined
  if (item.type === 'McpToolCall') return { id, tool: `mcp__${item.server}__${item.tool}`, input: item.arguments ?? {} }
  if (item.type === 'FileChange') return { id, tool: 'apply_patch', input: patchOf(fieldsIn(item.changes)) }
  if (item.type !== 'CommandExecution' || !Array.isArray(item.command)) return undefined
  const workdir = attempt(() => fileURLToPath(textOf(item.cwd))) ?? item.cwd
  return { id, tool: 'exec_command', input: { cmd: item.command.at(-1), workdir } }
}

/** Pairs a call in a script with the record of its end. A server's name is spelled differently in the two. */
const pairingKey = ({ tool, input }: Call): string => `${tool.replace(/\W/g, '_')} ${textOf(fieldsIn(input).cmd)}`

/** Codex records no prompts. Under its usual policy, it asks when a command wants to leave the sandbox. */
function wasPrompted({ input }: Call, turn: Fields): boolean | undefined {
  const { approval_policy: policy, approvals_reviewer: reviewer = 'user' } = turn
  if (policy === 'never' || reviewer !== 'user') return false
  if (policy !== 'on-request') return undefined
  const { sandbox_permissions, with_escalated_permissions } = fieldsIn(input)
  const escalates = sandbox_permissions === 'require_escalated' || with_escalated_permissions === true
  return escalates && fieldsIn(turn.sandbox_policy).type !== 'danger-full-access'
}

/**
 * A script's own text shows the calls that were refused, and those that ask to leave the sandbox.
 * The calls whose arguments it computes show only in the records of what it did.
 */
function* callsIn(lines: Iterable<TranscriptLine>): Generator<PastCall> {
  let thread: Fields | undefined
  let turn: Fields = {}
  let prompt: string | undefined
  const unpaired: string[] = []
  const computed: PastCall[] = []
  let hasRecords = false

  const placed = (call: Call, { where, value }: TranscriptLine): PastCall => ({
    ...call,
    where,
    time: textOf(value.timestamp),
    session: textOf(thread?.session_id ?? thread?.id),
    cwd: textOf(turn.cwd ?? thread?.cwd),
    permissionMode: turn.approval_policy === 'never' ? 'bypassPermissions' : 'default',
    wasPrompted: wasPrompted(call, turn),
    prompt,
  })

  for (const line of lines) {
    const { type } = line.value
    const payload = fieldsIn(line.value.payload)
    if (type === 'session_meta') thread ??= payload
    if (type === 'turn_context') turn = payload
    const item = fieldsIn(payload.item)
    if (payload.type === 'user_message' || item.type === 'UserMessage')
      prompt = textOf(payload.message ?? promptText(item.content))
    for (const call of type === 'response_item' ? requestedBy(payload) : []) {
      if (call.tool === UNHOOKED_TOOL) continue
      if (call.input === undefined) computed.push(placed(call, line))
      else yield placed(call, line)
      if (call.input !== undefined && payload.name === 'exec') unpaired.push(pairingKey(call))
    }
    const done = payload.type === 'item_completed' ? completedIn(item) : undefined
    if (!done) continue
    hasRecords = true
    const at = unpaired.lastIndexOf(pairingKey(done))
    if (at >= 0) unpaired.splice(at, 1)
    else yield { ...placed(done, line), wasPrompted: turn.approval_policy === 'never' ? false : undefined }
  }
  if (!hasRecords) yield* computed
}

/** Hooks get every shell tool as `Bash`, and a patch as its `command`. */
function eventOf(call: PastCall, start: string): HookEvent {
  const shaped = withClaudeToolShape(payloadOf(call, start))
  const { command, patch } = shaped.tool_input ?? {}
  const read = (fields: Partial<HookEvent>) => readClaudeStyle(host, payloadOf(call, start), fields) as HookEvent
  if (commonToolName(shaped) === 'Bash') return read({ tool_name: 'Bash', tool_input: { command }, cwd: shaped.cwd })
  return read(patch === undefined ? {} : { tool_input: { command: patch } })
}

export const transcripts: TranscriptReader = {
  folders: ['sessions', 'archived_sessions'],
  isWanted: (line) => WANTED.test(line.slice(0, HEAD_CHARS)),
  callsIn,
  eventOf,
}
