import { type HookEvent, isFields } from '../../base/event.ts'
import { permission, present, promptText, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** Kimi Code. It runs the tool after `ask` or a top-level block: only a nested `deny` refuses, on any event. */
export const host: Host = {
  name: 'kimi',
  testedWith: '2.11.1',
  can: {
    PreToolUse: ['deny', 'rewrite'],
    PostToolUse: ['deny', 'replace'],
    PostToolUseFailure: [],
    UserPromptSubmit: ['deny', 'context', 'notice'],
    Stop: ['deny'],
    SessionStart: ['context'],
  },

  read(payload) {
    const { prompt, error, agent_id: agent = 'main' } = payload
    // A sub-agent's Stop comes after its result has gone to the parent, too late to send it back to work.
    if (payload.hook_event_name === 'Stop' && agent !== 'main') return undefined
    return readClaudeStyle(host, payload, {
      agent_id: agent === 'main' ? undefined : agent,
      prompt: promptText(prompt),
      tool_use_id: payload.tool_call_id,
      tool_response: payload.tool_output,
      error: isFields(error) ? error.message : error,
      last_assistant_message: payload.response_text ?? undefined,
    } as Partial<HookEvent>)
  },

  reply(outcome, event) {
    const { action, reason, context, notice, input } = outcome
    const specific =
      event.hook_event_name === 'PostToolUse'
        ? { updatedToolOutput: reason }
        : { ...permission(outcome), additionalContext: context, updatedInput: input && nativeInput(event, input) }
    // Beside a refusal, `message` is shown in place of the reason.
    const message = notice && action ? `${reason}\n${notice}` : notice
    return present({ message, hookSpecificOutput: present(specific) })
  },
}
