import type { HookEvent } from '../base/event.ts'

/** Claude Code's `mcp__server__tool` for a name that joins the two with `separator`. Every split is a candidate. */
export function mcpSplits(name: string, separator: string): string[] {
  const words = name.length > 200 ? [] : name.split(separator)
  return words
    .slice(1)
    .map((_, at) => `mcp__${words.slice(0, at + 1).join(separator)}__${words.slice(at + 1).join(separator)}`)
}

/** For a host that gives MCP tools no prefix: takes a tool that we do not know for one, if its name allows. */
export function withMcpAliases(event: HookEvent | undefined, separator: string): HookEvent | undefined {
  if (!event?.tool_name || event.tool_aliases?.[0] !== event.tool_name) return event
  const splits = mcpSplits(event.tool_name, separator)
  return splits.length > 0 ? { ...event, tool_aliases: splits } : event
}
