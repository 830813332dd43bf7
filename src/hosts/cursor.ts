import { resolve } from 'node:path'
import { type EventName, type Fields, type HookEvent, isFields } from '../event.ts'
import { parsed, present, readClaudeStyle } from './claude-style.ts'
import type { Host } from './host.ts'

/** Our name for each of Cursor's events. */
export const CURSOR_EVENTS: Record<string, EventName> = {
  preToolUse: 'PreToolUse',
  beforeShellExecution: 'PreToolUse',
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
  const input = parsed(payload.tool_input)
  if (name === 'beforeShellExecution') return shellFields(payload)
  if (name === 'beforeMCPExecution')
    return { hook_event_name: 'PreToolUse', tool_name: `MCP:${tool}`, tool_input: input }
  return tool === 'Shell' && isFields(input) ? shellFields(input) : { tool_input: input }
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
    const root = Array.isArray(roots) ? roots[0] : undefined
    const event = readClaudeStyle(host, payload, {
      hook_event_name: CURSOR_EVENTS[String(name)] ?? name,
      session_id: payload.conversation_id ?? payload.session_id,
      project_dir: root,
      cwd: payload.cwd || root,
      tool_response: parsed(tool_output),
      ...(name === 'stop' && { stop_hook_active: Number(payload.loop_count) > 0 }),
      ...toolFields(payload),
    } as HookEvent)
    return event?.cwd && root ? { ...event, cwd: resolve(root, event.cwd) } : event
  },

  reply({ action, reason, context }, { hook_event_name: name }) {
    if (name === 'UserPromptSubmit') return { continue: !action, ...present({ user_message: reason }) }
    if (name !== 'PreToolUse') return present({ followup_message: reason, additional_context: context })
    // Under `failClosed`, silence may count as a failure. An `allow` might skip the user's own approval.
    return action ? { permission: 'deny', user_message: reason, agent_message: reason } : {}
  },
}
