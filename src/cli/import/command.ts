import { parse } from 'node:path'
import { stringify } from 'yaml'
import { UsageError } from '../../base/failure.ts'
import { printable } from '../../base/printable.ts'
import { loosens } from '../../rules/language/rule.ts'
import { parseConfig } from '../../rules/load/config.ts'
import { readRuleFile } from '../../rules/validate/read.ts'
import { defineCommand } from '../command.ts'
import { profilesOf } from './archon-profiles.ts'
import { readWorkflow } from './archon-workflow.ts'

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
