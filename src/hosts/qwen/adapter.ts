import { isFields } from '../../base/event.ts'
import { approval, block, claudeStyleReply, permission, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'

/** Qwen Code. It settles approval before PreToolUse, so only PermissionRequest can allow. */
export const host: Host = {
  name: 'qwen',
  testedWith: '0.24.4',
  can: {
    PreToolUse: ['ask', 'deny'],
    PermissionRequest: ['allow', 'ask', 'deny'],
    PostToolUse: ['deny', 'context', 'replace'],
    PostToolUseFailure: ['context'],
    UserPromptSubmit: ['deny', 'context'],
    Stop: ['deny', 'notice'],
    SubagentStop: ['deny'],
    SessionStart: ['context'],
  },

  read(payload) {
    const { prompt, tool_response: result } = payload
    // The prompt event fires again after every tool result, empty or with the host's own reminders.
    if (prompt === '') return undefined
    const reminder = !payload.submitted_prompt && /^\s*<system-reminder>.*<\/system-reminder>\s*$/s.test(String(prompt))
    return readClaudeStyle(host, payload, {
      ...(isFields(result) && { tool_response: result.llmContent }),
      ...(reminder && { prompt_origin: 'machine' }),
    })
  },

  reply(outcome, { hook_event_name: name }) {
    const { action, reason, context } = outcome
    if (name === 'PreToolUse') return claudeStyleReply(outcome, name, {}, permission(outcome))
    if (name === 'PermissionRequest') return claudeStyleReply(outcome, name, {}, approval(outcome))
    // A block leaves the result as it is. This puts the text in its place, and the turn goes on.
    if (name === 'PostToolUse' && action)
      return { continue: false, stopReason: context ? `${reason}\n\n${context}` : reason }
    return claudeStyleReply(outcome, name, block(outcome))
  },
}
