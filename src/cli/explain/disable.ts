import { relative } from 'node:path'
import { isAtOrInside } from '../../base/disk.ts'
import type { Place } from '../../base/world.ts'
import type { Decision, RuleTrace } from '../../engine/decision.ts'
import { pathGlobProblem } from '../../match/path-glob.ts'
import { commandPatternProblem } from '../../programs/matching.ts'
import type { Disabled, Rule, RuleGroup } from '../../rules/language/rule.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { type Case, ruleOf, runCase } from '../runner/run-case.ts'
import { shortPath } from '../runner/summary.ts'

/** Entries that would exempt no more than what the rule matched. Each still has to be proved. */
function guesses({ selection }: RuleTrace, rule: Rule, { root, home }: Place): Disabled[] {
  const globOf = (path: string) =>
    isAtOrInside(path, root) && path !== root ? relative(root, path) : shortPath(path, home)
  const paths = [...new Set(selection?.paths.map((path) => globOf(path).replaceAll('\\', '/')))]
  const runs = [...new Set(selection?.commands.map(({ program, args }) => [program, ...args].join(' ')))]
  const arePaths = paths.length > 0 && !paths.some((path) => pathGlobProblem(path) || /[*?]/.test(path))
  const areCommands = runs.length > 0 && !runs.some((line) => commandPatternProblem(line) || /[*|\n]/.test(line))
  return [
    ...(['deletes', 'writes', 'reads'] as const).flatMap((key) =>
      arePaths && rule[key] ? { id: rule.id, [key]: paths } : [],
    ),
    ...(areCommands ? [{ id: rule.id, runs }] : []),
  ].filter((entry) => JSON.stringify(entry).length < 400)
}

export interface Disables {
  entries: Disabled[]
  /** A pack given by its path, whose rules are known only to the file that lists it. */
  packFile?: string
}

/** For each pack rule behind a decision, the narrowest `disable` entry that quiets it. */
export async function disablesFor(it: Case, decision: Decision, groups: RuleGroup[]): Promise<Disables> {
  const narrowest = new Map<string, Disabled>()
  let packFile: string | undefined
  for (const trace of decision.trace.rules) {
    const rule = trace.origin === 'pack' && trace.action && trace.action !== 'allow' ? ruleOf(trace, groups) : undefined
    const group = groups.find(({ source }) => source === trace.source)
    if (!rule || !group || group.isCompany || narrowest.has(rule.id)) continue
    if (!isBuiltIn(group)) packFile = group.source
    narrowest.set(rule.id, { id: rule.id })
    for (const entry of guesses(trace, rule, decision.trace.place)) {
      const exempted = { ...group, rules: [rule], exemptions: [...(group.exemptions ?? []), entry] }
      const after = await runCase(it, [exempted]).catch(() => undefined)
      if (!after?.trace.rules.every(({ outcome }) => outcome === 'passed')) continue
      narrowest.set(rule.id, entry)
      break
    }
  }
  return { entries: [...narrowest.values()], packFile }
}
