import { type EventName, type Fields, type HookEvent, isFields } from '../../base/event.ts'
import { absolute, isAtOrInside } from '../../base/paths.ts'
import { fromJsonText, present, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'

/** Our name for each of Cursor's events. */
export const CURSOR_EVENTS: Record<string, EventName> = {
  preToolUse: 'PreToolUse',
  beforeShellExecution: 'PreToolUse',
  beforeMCPExecution: 'PreToolUse',
  postToolUse: 'PostToolUse',
  beforeSubmitPrompt: 'UserPromptSubmit',
  stop: 'Stop',
}

/** A command comes as preToolUse and again as beforeShellExecution. Keeping only what both carry makes them one event. */
function shellFields({ command, cwd, working_directory }: Fields): Fields {
  const directory = present({ cwd: working_directory || cwd })
  return { tool_name: 'Shell', tool_input: { command }, tool_use_id: undefined, ...directory }
}

function toolFields(payload: Fields): Fields {
  const { hook_event_name: name, tool_name: tool } = payload
  const input = fromJsonText(payload.tool_input)
  if (name === 'beforeShellExecution') return shellFields(payload)
  // An MCP call comes twice too.
  if (name === 'beforeMCPExecution') return { tool_name: `MCP:${tool}`, tool_input: input, tool_use_id: undefined }
  if (String(tool).startsWith('MCP:')) return { tool_input: input, tool_use_id: undefined }
  return tool === 'Shell' && isFields(input) ? shellFields(input) : { tool_input: input }
}

/** On Windows, Cursor spells a folder as the path of its URL: `/c:/Users`. */
const folderAt = (path: string, base: string): string => absolute(path.replace(/^\/(?=[a-z]:)/i, ''), base)

/** Places an event in the innermost of the workspace's roots that holds its file, or else its folder. */
function inWorkspace(event: HookEvent, listed: unknown): HookEvent {
  const roots = [listed].flat().flatMap((root) => (root && typeof root === 'string' ? folderAt(root, '/') : []))
  const [first] = roots
  if (!first) return event
  const cwd = folderAt(event.cwd || first, first)
  const holderOf = (path: string) =>
    roots.filter((root) => isAtOrInside(path, root)).sort((a, b) => b.length - a.length)[0]
  const file = event.tool_input?.file_path ?? event.tool_input?.path
  const fileRoot = typeof file === 'string' ? holderOf(absolute(file, cwd)) : undefined
  return { ...event, cwd, project_dir: fileRoot ?? holderOf(cwd) ?? first }
}

/** Cursor, through its own hook file or Claude Code's. It was never run, so it claims only what all reports agree on. */
export const host: Host = {
  name: 'cursor',
  lacks: ['last_assistant_message'],
  can: { PreToolUse: ['deny'], PostToolUse: ['context'], UserPromptSubmit: ['deny'], Stop: ['deny'] },

  read({ user_email, tool_output, ...payload }) {
    const { hook_event_name: name, workspace_roots: roots, status } = payload
    // The user stopped this turn, or it failed.
    if (name === 'stop' && (status === 'aborted' || status === 'error')) return undefined
    const event = readClaudeStyle(host, payload, {
      hook_event_name: CURSOR_EVENTS[String(name)] ?? name,
      session_id: payload.conversation_id ?? payload.session_id,
      tool_response: fromJsonText(tool_output),
      // `loop_count` counts the send-backs of the whole conversation. So only zero tells that this turn had none.
      ...(name === 'stop' && !payload.loop_count && { stop_hook_active: false }),
      ...toolFields(payload),
    } as HookEvent)
    return event && inWorkspace(event, roots)
  },

  reply({ action, reason, context }, { hook_event_name: name }) {
    if (name === 'UserPromptSubmit') return { continue: !action, ...present({ user_message: reason }) }
    if (name !== 'PreToolUse') return present({ followup_message: reason, additional_context: context })
    // Cursor refuses a call whose reply has no `permission`.
    return action ? { permission: 'deny', user_message: reason, agent_message: reason } : { permission: 'allow' }
  },
}
