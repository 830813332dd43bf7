import { attempt } from '../../base/files.ts'
import { approval, block, claudeStyleReply, halt, permission, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** Codex parses replies strictly, and runs the tool after any reply that it rejects, `ask` and a bare `allow` among them. */
export const host: Host = {
  name: 'codex',
  testedWith: '0.177.4',
  approvalLiftsSandbox: true,
  can: {
    PreToolUse: ['deny', 'context', 'rewrite', 'notice'],
    PermissionRequest: ['allow', 'ask', 'deny', 'notice'],
    PostToolUse: ['deny', 'context', 'replace', 'notice'],
    UserPromptSubmit: ['deny', 'context', 'halt', 'notice'],
    Stop: ['deny', 'halt', 'notice'],
    SubagentStop: ['deny', 'halt', 'notice'],
    SessionStart: ['context', 'notice'],
    SubagentStart: ['context', 'notice'],
    SessionEnd: [],
    PreCompact: [],
    PostCompact: [],
    Interrupt: [],
  },

  read: (payload) =>
    readClaudeStyle(host, payload, {
      // The payload's `cwd` follows the call, while the hook process stays where the conversation started.
      project_dir: attempt(() => process.cwd()),
      ...(payload.hook_event_name === 'UserPromptSubmit' && payload.agent_id ? { prompt_origin: 'delegated' } : {}),
    }),

  reply(outcome, event) {
    const { input } = outcome
    const name = event.hook_event_name
    if (name === 'PreToolUse') {
      // A rewrite is accepted only beside `allow`, which here skips no approval.
      const rewrite = input && { permissionDecision: 'allow', updatedInput: nativeInput(event, input) }
      return claudeStyleReply(outcome, name, {}, permission(outcome) ?? rewrite)
    }
    if (name === 'PermissionRequest') return claudeStyleReply(outcome, name, {}, approval(outcome))
    return claudeStyleReply(outcome, name, halt(outcome) ?? block(outcome))
  },
}
