import type { HookEvent } from '../event.ts'

/** Adds `tool_aliases` and Claude Code's argument names, so that one rule reads every host's tools. */
export function withClaudeToolShape(event: HookEvent): HookEvent {
  // PLACEHOLDER
  return event.tool_name ? { ...event, tool_aliases: event.tool_aliases ?? [event.tool_name] } : event
}
