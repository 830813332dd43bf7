import { relative } from 'node:path'
import type { Place } from '../effects/effects.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import { commandPatternProblem } from '../rules/command-pattern.ts'
import { isInside } from '../rules/project.ts'
import type { Disabled, Rule, RuleGroup } from '../rules/rule.ts'
import { pathGlobProblem } from '../rules/selectors.ts'
import { paragraph } from '../terminal/table.ts'
import { dim, styled, type Text } from '../terminal/text.ts'
import { shortPath } from '../views/summary.ts'
import { type Case, ruleOf, runCase } from './run.ts'

/** Entries that would exempt no more than what the rule matched. Each still has to be proved. */
function guesses({ selection }: RuleTrace, rule: Rule, { root, home }: Place): Disabled[] {
  const globOf = (path: string) =>
    isInside(path, root) && path !== root ? relative(root, path) : shortPath(path, home)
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

const scalar = (text: string): string =>
  /^(?:[a-z]{6}|[a-z]*[-/]|\.(?!inf$|nan$)[a-z]|~\/)[\w./-]*$/.test(text) ? text : JSON.stringify(text)

function entryText({ id, ...selectors }: Disabled): string {
  const parts = Object.entries(selectors).map(([key, value]) => {
    const items = [value].flat().map(scalar)
    return `, ${key}: ${items.length > 1 ? `[${items.join(', ')}]` : items}`
  })
  return parts.length > 0 ? `{id: ${scalar(id)}${parts.join('')}}` : scalar(id)
}

/** The `disable` lines to paste that would quiet the pack rules behind a decision: the narrowest that works, then all. */
export async function disableView(it: Case, decision: Decision, groups: RuleGroup[]): Promise<Text[]> {
  const narrow = new Map<string, string>()
  for (const trace of decision.trace.rules) {
    const rule = trace.origin === 'pack' && trace.action && trace.action !== 'allow' ? ruleOf(trace, groups) : undefined
    const group = groups.find(({ source }) => source === trace.source)
    if (!rule || !group || narrow.has(rule.id)) continue
    narrow.set(rule.id, scalar(rule.id))
    for (const entry of guesses(trace, rule, decision.trace.place)) {
      const exempted = { ...group, rules: [rule], exemptions: [...(group.exemptions ?? []), entry] }
      const after = await runCase(it, [exempted]).catch(() => undefined)
      if (!after?.trace.rules.every(({ outcome }) => outcome === 'passed')) continue
      narrow.set(rule.id, entryText(entry))
      break
    }
  }
  if (narrow.size === 0) return []
  const [least, all] = [[...narrow.values()].join(', '), [...narrow.keys()].map(scalar).join(', ')]
  const line = (entries: string) => styled('cyan', `disable: [${entries}]`)
  const these = narrow.size > 1 ? 'these rules' : 'this rule'
  const where = 'add this to ~/.xiangxin/hooks.yaml, or to the disable list that it has:'
  return [
    '',
    ...(least === all
      ? paragraph(dim(`To switch ${these} off, ${where}`))
      : [...paragraph(dim(`To exempt just this, ${where}`)), line(least), dim(`To switch ${these} off altogether:`)]),
    line(all),
  ]
}
