import type { Capability, HostTraits } from '../../engine/outcome.ts'

const AFTER_TOOL: Capability[] = ['deny', 'replace', 'context', 'halt', 'notice']
const STOP: Capability[] = ['deny', 'halt', 'notice']

/** dsh freezes a call's arguments, so there is no `rewrite`, and its pre-tool `allow` skips no prompt. */
export const host: HostTraits = {
  name: 'dsh',
  testedWith: '0.1.0-rc.8',
  approvalLiftsSandbox: true,
  can: {
    PreToolUse: ['ask', 'deny', 'context', 'halt', 'notice'],
    PermissionRequest: ['allow', 'ask', 'deny', 'halt', 'notice'],
    PostToolUse: AFTER_TOOL,
    PostToolUseFailure: AFTER_TOOL,
    UserPromptSubmit: ['deny', 'context', 'halt', 'notice'],
    Stop: STOP,
    SubagentStop: STOP,
    SessionStart: ['context', 'notice'],
    SubagentStart: ['context', 'notice'],
  },
}
