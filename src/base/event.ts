/** Claude Code's event names, which rules use on every host, plus `Review` for the `review` command. */
export const EVENTS = [
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'UserPromptSubmit',
  'Stop',
  'SubagentStop',
  'SessionStart',
  'SessionEnd',
  'SubagentStart',
  'PostToolBatch',
  'UserPromptExpansion',
  'PermissionDenied',
  'Notification',
  'StopFailure',
  'Interrupt',
  'PreCompact',
  'PostCompact',
  'PreModelSwitch',
  'PostModelSwitch',
  'Setup',
  'TeammateIdle',
  'TaskCreated',
  'TaskCompleted',
  'Elicitation',
  'ElicitationResult',
  'ConfigChange',
  'WorktreeCreate',
  'WorktreeRemove',
  'InstructionsLoaded',
  'CwdChanged',
  'FileChanged',
  'DirectoryAdded',
  'MessageDisplay',
  'PreSkillShellCommand',
  'Review',
] as const

export type EventName = (typeof EVENTS)[number]

export type Fields = Record<string, unknown>

/** One moment in an agent's work, under Claude Code's field names whatever the host. Other fields pass through. */
export interface HookEvent extends Fields {
  hook_event_name: string
  host?: string
  session_id?: string
  agent_id?: string
  /** Where the tool works. */
  cwd?: string
  /** Where the conversation started, if the host says. */
  project_dir?: string
  /** Nobody is there to answer a prompt. */
  unattended?: boolean
  /** The host's own name for the tool. */
  tool_name?: string
  /** Claude Code's names for it: `Bash` for any shell (with `PowerShell` for that dialect), `Write`, `Edit`, `Read`… */
  tool_aliases?: string[]
  /** The arguments, with Claude Code's names added. A multi-file patch has its text under `patch`. */
  tool_input?: Fields
  /** The arguments as the host sent them, where that differs from `tool_input`. */
  native_input?: Fields
  tool_use_id?: string
  /** For a failed call, its error. */
  tool_response?: unknown
  prompt?: string
  /** Set when no person typed the prompt: a host's notice or echo, or a sub-agent's task. */
  prompt_origin?: 'machine' | 'delegated'
  last_assistant_message?: string
  stop_hook_active?: boolean
  /** On Stop: files that the host says the turn changed. */
  changed_paths?: string[]
  /** On Stop: the names and aliases of the tools that the turn called. */
  turn_tools?: string[]
  /** The text under `Review`. */
  text?: string
}

/** The last word before a call runs. A skill's inline command has an event of its own in place of PreToolUse. */
export const isGate = (name: string): boolean => name === 'PreToolUse' || name === 'PreSkillShellCommand'
export const isBeforeTool = (name: string): boolean => isGate(name) || name === 'PermissionRequest'
export const isAfterTool = (name: string): boolean => name === 'PostToolUse' || name === 'PostToolUseFailure'
export const isStop = (name: string): boolean => name === 'Stop' || name === 'SubagentStop'

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Claude Code's name for the tool, if it has one. */
export const commonToolName = (event: HookEvent): string | undefined => event.tool_aliases?.[0] ?? event.tool_name

/** A shell call's command, or another's arguments in a fixed order. Hosts add a description to some events only. */
export function callInput(event: HookEvent): unknown {
  const { description: _, justification: __, ...input } = event.tool_input ?? {}
  if (commonToolName(event) === 'Bash') return input.command
  return Object.fromEntries(Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1)))
}

/** What identifies a tool call. */
export const callOf = (event: HookEvent, cwd: string): unknown[] => [commonToolName(event), cwd, callInput(event)]

/** The same call with some of its arguments changed. */
export const withInput = (event: HookEvent, input: Fields | undefined): HookEvent =>
  input ? { ...event, tool_input: { ...event.tool_input, ...input }, native_input: undefined } : event
