import type { Fields, HookEvent } from '../base/event.ts'

/** One object of a transcript, and its `file:line`. */
export interface TranscriptLine {
  where: string
  value: Fields
}

/** A tool call as a host recorded it. */
export interface PastCall {
  where: string
  /** The same in every copy of the call, but not always unique. */
  id: string
  time: string
  /** A sub-agent's calls have its parent's. */
  session: string
  cwd: string
  tool: string
  /** Absent if the transcript does not tell it. */
  input?: unknown
  permissionMode?: string
  /** The prompt that began its turn. */
  prompt?: string
  /** Whether the host asked the user about it, if the transcript tells. */
  wasPrompted?: boolean
  /** Whether the host let it run, if the transcript tells. */
  wasAccepted?: boolean
  /** It was copied from another conversation, whose own record is the better one. */
  isCopy?: boolean
}

/** How to read the conversations that a host keeps. */
export interface TranscriptReader {
  /** Where they are, within the host's folder. */
  folders: string[]
  /** Tells cheaply whether a line is worth parsing. */
  isWanted(line: string): boolean
  /** The calls in one file. */
  callsIn(lines: Iterable<TranscriptLine>): Iterable<PastCall>
  /** The event that the hook would have read before a call. Throws a `Failure` for a malformed one. */
  eventOf(call: PastCall, start: string): HookEvent
}

/** A call's payload, in the form that both Claude Code and Codex send. */
export const payloadOf = (call: PastCall, start: string): HookEvent => ({
  hook_event_name: 'PreToolUse',
  session_id: call.session,
  cwd: call.cwd,
  project_dir: start,
  permission_mode: call.permissionMode,
  tool_use_id: call.id,
  tool_name: call.tool,
  tool_input: call.input as Fields,
})

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')
