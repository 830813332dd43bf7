import { type Fields, type HookEvent, isFields } from '../../base/event.ts'
import { truncateMiddle } from '../../base/printable.ts'
import type { Outcome } from '../../engine/outcome.ts'
import { approval, block, claudeStyleReply, halt, permission, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** Of longer context, Claude Code shows the model only the first 2 KB. */
const CONTEXT_LIMIT = 10_000

/** The other sources of a prompt are wake-ups and notices, whose text the agent itself may have written. */
const TYPED_SOURCES: unknown[] = [undefined, 'user', 'sdk']

const clipped = (text: string | undefined) =>
  text && (text.length <= CONTEXT_LIMIT ? text : truncateMiddle(text, CONTEXT_LIMIT / 2 - 50, CONTEXT_LIMIT / 2 - 50))

/** Where each tool keeps the text that the model reads. A result of any other shape is silently dropped. */
const RESULTS: Record<string, (text: string, old: Fields) => Fields> = {
  Bash: (stdout) => ({ stdout, stderr: '', interrupted: false }),
  Read: (content, { file }) => {
    const lines = content.split('\n').length
    const { filePath = '', startLine = 1, totalLines = lines } = isFields(file) ? file : {}
    return { type: 'text', file: { filePath, content, numLines: lines, startLine, totalLines } }
  },
  Grep: (content) => ({ mode: 'content', content, filenames: [], numFiles: 0 }),
  Glob: (text) => ({ filenames: [text], numFiles: 1, truncated: false, durationMs: 0 }),
  WebFetch: (result, old) => ({ ...old, result }),
  WebSearch: (text, old) => ({ ...old, results: [text] }),
  Agent: (text, old) => ({ ...old, content: [{ type: 'text', text }] }),
}

/** A result of unknown shape, with its prose taken out. Single words stay, as they may be tags that its schema demands. */
function emptied(value: unknown): unknown {
  if (typeof value === 'string') return /^[a-z_]{1,24}$/.test(value) ? value : ''
  if (Array.isArray(value)) return []
  if (!isFields(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, /path$/i.test(key) ? item : emptied(item)]),
  )
}

/** New text takes the place of an MCP result's text, and its images stay. */
function withImages(text: string, old: unknown): unknown {
  const images = Array.isArray(old) ? old.filter((block) => isFields(block) && block.type === 'image') : []
  return images.length > 0 ? [{ type: 'text', text }, ...images] : text
}

/** A block alone leaves the result in front of the model, so it is overwritten too. */
function overwrite(outcome: Outcome, event: HookEvent): Fields | undefined {
  const { action, reason = '' } = outcome
  const old = event.tool_response
  const asText = () => (action === 'replace' ? withImages(reason, old) : reason)
  const shape = event.tool_name?.startsWith('mcp__') || !isFields(old) ? asText : RESULTS[event.tool_aliases?.[0] ?? '']
  const updatedToolOutput = shape ? shape(reason, old as Fields) : emptied(old)
  const top = halt(outcome) ?? (action === 'deny' || !shape ? block(outcome) : undefined)
  return claudeStyleReply(outcome, 'PostToolUse', top, { updatedToolOutput })
}

/** Claude Code, and the Agent SDK. */
export const host: Host = {
  name: 'claude-code',
  testedWith: '2.1.358',
  can: {
    PreToolUse: ['allow', 'ask', 'deny', 'context', 'rewrite', 'halt', 'notice'],
    PermissionRequest: ['allow', 'ask', 'deny', 'halt', 'notice'],
    PostToolUse: ['deny', 'context', 'replace', 'halt', 'notice'],
    PostToolUseFailure: ['context', 'notice'],
    UserPromptSubmit: ['deny', 'context', 'halt', 'notice'],
    Stop: ['deny', 'halt', 'notice'],
    SubagentStop: ['deny', 'halt', 'notice'],
    // Under `-p` a notice this early is dropped.
    SessionStart: ['context'],
    SubagentStart: ['context'],
    PostToolBatch: ['context', 'halt', 'notice'],
    UserPromptExpansion: ['deny', 'context', 'halt', 'notice'],
    PreCompact: ['deny', 'notice'],
    ConfigChange: ['deny'],
    Elicitation: ['deny'],
    ElicitationResult: ['deny'],
    TeammateIdle: ['halt', 'notice'],
    TaskCreated: ['deny', 'notice'],
    TaskCompleted: ['deny', 'notice'],
    PreModelSwitch: ['allow', 'ask', 'deny'],
    PostModelSwitch: ['context'],
    PreSkillShellCommand: ['deny'],
    Setup: [],
    PermissionDenied: [],
    Notification: [],
    SessionEnd: [],
    StopFailure: [],
    Interrupt: [],
    PostCompact: [],
    WorktreeCreate: [],
    WorktreeRemove: [],
    InstructionsLoaded: [],
    CwdChanged: [],
    FileChanged: [],
    DirectoryAdded: [],
    MessageDisplay: [],
  },

  read: (payload, env) =>
    readClaudeStyle(host, payload, {
      ...(env.CLAUDE_PROJECT_DIR && { project_dir: env.CLAUDE_PROJECT_DIR }),
      ...(env.CLAUDE_CODE_SESSION_ATTENDED === '0' && { unattended: true }),
      ...(typeof payload.prompt === 'string' &&
        !TYPED_SOURCES.includes(payload.source) && { prompt_origin: 'machine' }),
    }),

  reply(whole, event) {
    const outcome = { ...whole, context: clipped(whole.context) }
    const name = event.hook_event_name
    if (name === 'PreToolUse' || name === 'PreSkillShellCommand' || name === 'PreModelSwitch') {
      // With no verdict beside it, the new input goes through the usual prompts.
      const updatedInput = outcome.input && nativeInput(event, outcome.input)
      return claudeStyleReply(outcome, name, halt(outcome), { ...permission(outcome), updatedInput })
    }
    if (name === 'PermissionRequest') return claudeStyleReply(outcome, name, {}, approval(outcome))
    if (name === 'PostToolUse' && outcome.action) return overwrite(outcome, event)
    if (name.startsWith('Elicitation'))
      return claudeStyleReply(outcome, name, {}, outcome.action && { action: 'decline' })
    return claudeStyleReply(outcome, name, halt(outcome) ?? block(outcome))
  },
}
