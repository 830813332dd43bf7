import { type EventName, type HookEvent, isFields } from '../../base/event.ts'
import { block, claudeStyleReply, halt, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** Our name for each of Gemini's events. */
export const GEMINI_EVENTS: Record<string, EventName> = {
  BeforeTool: 'PreToolUse',
  AfterTool: 'PostToolUse',
  BeforeAgent: 'UserPromptSubmit',
  AfterAgent: 'Stop',
  SessionStart: 'SessionStart',
  SessionEnd: 'SessionEnd',
}

/** Under `-p`, the context from SessionStart is put in front of what the user wrote. */
const typed = (prompt: unknown) =>
  typeof prompt === 'string' ? prompt.replace(/^<hook_context>[^<]*<\/hook_context>\n\n/, '') : prompt

/** Gemini CLI. It has a reply that asks the user, but that hangs a headless run. */
export const host: Host = {
  name: 'gemini',
  testedWith: '0.72.0',
  can: {
    PreToolUse: ['deny', 'rewrite', 'halt', 'notice'],
    PostToolUse: ['deny', 'context', 'replace', 'halt', 'notice'],
    PostToolUseFailure: ['deny', 'replace', 'notice'],
    UserPromptSubmit: ['deny', 'context', 'notice'],
    Stop: ['deny', 'notice'],
    SessionStart: ['context', 'notice'],
    SessionEnd: [],
  },

  read(payload) {
    const { hook_event_name: name, tool_response: result } = payload
    return readClaudeStyle(host, payload, {
      hook_event_name: isFields(result) && result.error ? 'PostToolUseFailure' : (GEMINI_EVENTS[String(name)] ?? name),
      ...(isFields(result) && {
        tool_response: result.llmContent,
        error: isFields(result.error) ? result.error.message : undefined,
      }),
      ...(name === 'BeforeAgent' && { prompt: typed(payload.prompt) }),
      ...(name === 'AfterAgent' && { last_assistant_message: payload.prompt_response }),
    } as HookEvent)
  },

  reply(outcome, event, payload) {
    const { action, reason, context, input } = outcome
    // A refusal drops any context beside it.
    const refusal = block({ action, reason: context ? `${reason}\n\n${context}` : reason })
    const top = { ...refusal, ...halt(outcome) }
    const nested = { tool_input: input && nativeInput(event, input) }
    return claudeStyleReply(outcome, String(payload.hook_event_name ?? 'BeforeTool'), top, nested)
  },
}
