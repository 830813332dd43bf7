import { withCodexReads } from './archon-codex-reads.ts'
import { type Draft, hookRules } from './archon-hooks.ts'
import { toolListRules } from './archon-tool-lists.ts'
import type { ArchonEvent, ArchonNode } from './archon-workflow.ts'

/** Short enough for a marker line. */
const LONGEST_NAME = 80

/** What one node becomes. */
export interface NodeProfile {
  node: string
  profile: string
  rules: (Draft & { id: string; profile: string })[]
  notes: string[]
}

function leavesShellOpen(node: ArchonNode, drafts: Draft[]): boolean {
  const refuses = (tool: string) =>
    (node.allowed_tools && !node.allowed_tools.includes(tool)) ||
    drafts.some(({ event, then, tools }) => event === 'PreToolUse' && then === 'deny' && tools?.includes(tool))
  return Boolean(refuses('Write') && !refuses('Bash'))
}

/** A profile for each node that has hooks or tool lists. Its name holds the workflow's, as rule files are shared. */
export function profilesOf(workflow: string, nodes: ArchonNode[]): NodeProfile[] {
  const taken = new Set<string>()
  return nodes.flatMap((node) => {
    const notes = new Set<string>()
    const note = (text: string) => notes.add(text)
    const hooks = Object.entries(node.hooks ?? {})
    const drafts = [
      ...toolListRules(node, note),
      ...hooks.flatMap(([event, entries]) => entries.flatMap((hook) => hookRules(event as ArchonEvent, hook, note))),
    ]
    if (drafts.length + notes.size === 0) return []
    if (leavesShellOpen(node, drafts)) note('the shell can still write; to stop that, also add [xiangxin: read-only]')

    let profile = `${workflow}.${node.id}`.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(-LONGEST_NAME)
    while (taken.has(profile)) profile += '_'
    taken.add(profile)
    const rules = withCodexReads(drafts, note).map((draft, index) => ({
      id: `${profile}-${index + 1}`,
      profile,
      ...draft,
    }))
    return [{ node: node.id, profile, rules, notes: [...notes] }]
  })
}
