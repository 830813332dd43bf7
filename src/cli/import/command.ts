import { parse } from 'node:path'
import { stringify } from 'yaml'
import { UsageError } from '../../base/failure.ts'
import { printable } from '../../base/printable.ts'
import { loosens } from '../../rules/language/rule.ts'
import { parseConfig } from '../../rules/load/config.ts'
import { readRuleFile } from '../../rules/validate/read.ts'
import { defineCommand } from '../command.ts'
import { type Draft, hookRules } from './archon-hooks.ts'
import { toolListRules, withCodexReads } from './archon-tool-lists.ts'
import { type ArchonEvent, type ArchonNode, readWorkflow } from './archon-workflow.ts'

/** Short enough for a marker line. */
const LONGEST_NAME = 80

/** What one node becomes. */
interface NodeProfile {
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
function profilesOf(workflow: string, nodes: ArchonNode[]): NodeProfile[] {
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

async function run(_: unknown, [format, file]: string[]): Promise<number> {
  if (format !== 'archon' || !file) throw new UsageError('expected "import archon FILE"')
  const { name = parse(file).name, nodes } = readWorkflow(readRuleFile(file), file)
  const profiles = profilesOf(name, nodes)
  const text = stringify(
    { rules: profiles.flatMap(({ rules }) => rules) },
    { lineWidth: 0, aliasDuplicateObjects: false },
  )
  const { rules } = parseConfig(text, 'the imported rules')

  const report = profiles.flatMap(({ node, profile, rules, notes }) => [
    rules.length > 0 ? `Add this line to the prompt of node "${node}":\n[xiangxin: ${profile}]` : `Node "${node}":`,
    ...notes.map((note) => `  - ${note}`),
  ])
  if (profiles.length === 0) report.push('No node has hooks, allowed_tools or denied_tools.')
  if (rules.some(loosens))
    report.push("In a project's file, allow, rewrite and replace wait for `xiangxin-hook trust`.")
  console.log(text.trimEnd())
  console.error(printable(report.join('\n')))
  return 0
}

export const command = defineCommand({
  summary: "turn an Archon workflow's hooks into rules",
  usage: ['import archon FILE'],
  about: `Turns each node's hooks, allowed_tools and denied_tools into a profile, which
also holds on Codex and in loops. The rule file goes to stdout. The line to add
to each node's prompt goes to stderr, with all that does not carry over.`,
  operands: 2,
  agent: 'may',
  run,
})
