import { CODEX_READ, CODEX_READ_NOTE } from './archon-codex-reads.ts'
import { type Draft, literal, type Warn } from './archon-hooks.ts'
import type { ArchonNode } from './archon-workflow.ts'

const isToolName = (entry: string): boolean => /^[\w*-]+$/.test(entry)

/** A list entry as a regex. `mcp__server` stands for all of that server's tools, and `Task` is now `Agent`. */
function toolPattern(entry: string): string {
  if (entry === 'Task') return 'Task|Agent'
  const pattern = entry.replaceAll('*', '.*')
  return entry.startsWith('mcp__') && entry.split('__').length === 2 ? `${pattern}(?:__.*)?` : pattern
}

function deniedRules(denied: string[], note: Warn): Draft[] {
  const names = denied.filter(isToolName)
  const refusal = { then: 'deny', message: 'This step of the workflow may not do that (denied_tools).' } as const
  const commandRules = denied.flatMap((entry): Draft[] => {
    const runs = /^Bash\((\w[\w ./=-]*?)(?::\*| \*)?\)$/.exec(entry)?.[1]
    if (!runs && !isToolName(entry))
      note(`denied_tools ${entry} is not carried over: write a rule with reads or writes`)
    return runs ? [{ event: 'PreToolUse', runs, ...refusal }] : []
  })
  const tools = names.map(toolPattern).join('|')
  return tools ? [{ event: 'PreToolUse', tools, ...refusal }, ...commandRules] : commandRules
}

/** Tools that come with another of the node's settings. */
const IMPLIED = { mcp: 'mcp__*', skills: 'Skill', output_format: 'StructuredOutput' }

function allowedRule(allowed: string[], node: ArchonNode, note: Warn): Draft {
  for (const entry of allowed)
    if (!isToolName(entry)) note(`allowed_tools ${entry} is not carried over, so it is denied`)
  const implied = Object.entries(IMPLIED).flatMap(([setting, tool]) => (node[setting] ? tool : []))
  const names = [...allowed.filter(isToolName), ...implied]
  const listed = literal(`^(?:${names.map(toolPattern).join('|')})$`)
  const exceptions = [`tool_name matches ${listed}`, `event.tool_aliases matches ${listed}`]
  if (names.includes('Read') && !names.includes('Bash')) {
    exceptions.push(`(${CODEX_READ})`)
    note(CODEX_READ_NOTE)
  }
  return {
    event: 'PreToolUse',
    when: names.length > 0 ? `not (${exceptions.join(' or ')})` : undefined,
    then: 'deny',
    message: `This step of the workflow may use ${names.length > 0 ? `only ${names.join(', ')}` : 'no tools'} (allowed_tools).`,
  }
}

/** The rules that enforce a node's `allowed_tools` and `denied_tools`. */
export function toolListRules(node: ArchonNode, note: Warn): Draft[] {
  const allowed = node.allowed_tools ? [allowedRule(node.allowed_tools, node, note)] : []
  return [...allowed, ...deniedRules(node.denied_tools ?? [], note)]
}
