import { restricts } from '../../rules/language/rule.ts'
import { type Draft, literal, type Warn } from './archon-hooks.ts'
import type { ArchonNode } from './archon-workflow.ts'

/** The condition under which a call stands for Read. */
const CODEX_READ = 'host == "codex" and "Bash" in event.tool_aliases and call.readonly'

const CODEX_READ_NOTE = 'Codex has no Read tool, so there a shell command that only reads counts as Read'

const covers = ({ tools }: Draft, tool: string): boolean =>
  tools !== undefined && new RegExp(`^(?:${tools})$`).test(tool)

const stops = (draft: Draft, tool: string): boolean =>
  draft.event === 'PreToolUse' && restricts(draft.then) && covers(draft, tool)

const both = (first: string | undefined, second: string): string => (first ? `${first} and ${second}` : second)

/** Makes a node's rules mean the same on Codex: those against Bash spare its reads, and those for Read see them. */
export function withCodexReads(drafts: Draft[], note: Warn): Draft[] {
  const mayRead = !drafts.some((draft) => stops(draft, 'Read'))
  return drafts.flatMap((draft) => {
    if (mayRead && stops(draft, 'Bash')) {
      note(CODEX_READ_NOTE)
      return { ...draft, when: both(draft.when, `not (${CODEX_READ})`) }
    }
    if (!covers(draft, 'Read') || covers(draft, 'Bash')) return draft
    if (draft.then !== 'context' && !restricts(draft.then)) {
      note(`${draft.event} ${draft.then} for Read does nothing on Codex, which has no such tool`)
      return draft
    }
    note(CODEX_READ_NOTE)
    return [draft, { ...draft, tools: 'Bash', when: both(draft.when, CODEX_READ), reads: '/**' }]
  })
}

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
