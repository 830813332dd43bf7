import { type EventName, type Fields, type HookEvent, isFields } from '../event.ts'
import { present, promptText, readClaudeStyle } from './claude-style.ts'
import type { Host } from './host.ts'
import { nativeInput } from './tools.ts'

/** Our name for each of hermes's events. */
export const HERMES_EVENTS: Record<string, EventName> = {
  pre_tool_call: 'PreToolUse',
  post_tool_call: 'PostToolUse',
  pre_llm_call: 'UserPromptSubmit',
  pre_verify: 'Stop',
}

function fieldsOf(name: EventName | undefined, extra: Fields): Fields {
  if (name === 'UserPromptSubmit')
    return {
      prompt: promptText(extra.user_message),
      ...(extra.platform === 'subagent' && { prompt_origin: 'delegated' }),
    }
  if (name !== 'Stop') return { tool_use_id: extra.tool_call_id, tool_response: extra.result }
  const { final_response, attempt, changed_paths } = extra
  return { last_assistant_message: final_response, stop_hook_active: Number(attempt) > 0, changed_paths }
}

/** hermes's shell hooks. It has a reply that asks the user, but some versions discard that and run the tool. */
export const host: Host = {
  name: 'hermes',
  maxSeconds: 300,
  can: { PreToolUse: ['deny', 'rewrite'], PostToolUse: [], UserPromptSubmit: ['context'], Stop: ['deny'] },

  read({ extra, ...payload }) {
    const name = HERMES_EVENTS[String(payload.hook_event_name)]
    const fields = { ...fieldsOf(name, isFields(extra) ? extra : {}), hook_event_name: name ?? payload.hook_event_name }
    return readClaudeStyle(host, payload, fields as HookEvent)
  },

  reply({ action, reason, input, context }, event) {
    if (action) return { action: event.hook_event_name === 'Stop' ? 'continue' : 'block', message: reason }
    return input ? { action: 'modify', args: nativeInput(event, input) } : present({ context })
  },
}
