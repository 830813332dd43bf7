import { block, claudeStyleReply, permission, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** CodeBuddy Code. */
export const host: Host = {
  name: 'codebuddy',
  testedWith: '2.192.0',
  can: {
    PreToolUse: ['allow', 'ask', 'deny', 'rewrite', 'notice'],
    PostToolUse: ['deny', 'context', 'replace', 'notice'],
    UserPromptSubmit: ['deny', 'context', 'notice'],
    Stop: ['deny', 'notice'],
    SessionStart: ['context'],
  },

  read: (payload, env) => readClaudeStyle(host, payload, { project_dir: env.CODEBUDDY_PROJECT_DIR }),

  reply(outcome, event) {
    const { reason, input } = outcome
    const name = event.hook_event_name
    const updatedInput = input && nativeInput(event, input)
    if (name === 'PreToolUse') return claudeStyleReply(outcome, name, {}, { ...permission(outcome), updatedInput })
    // Unlike Claude Code, it takes plain text as the result of any tool.
    if (name === 'PostToolUse') return claudeStyleReply(outcome, name, {}, { updatedToolOutput: reason })
    return claudeStyleReply(outcome, name, block(outcome))
  },
}
