// Rules and the scripts that a call runs.
import { say, type UserLanguage } from '../base/language.ts'
import { fewPaths, pathWithin } from '../base/paths.ts'
import type { Effects } from '../calls/effects.ts'
import type { Rule } from '../rules/language/rule.ts'
import type { Candidate } from './candidates.ts'

/** Whether a rule stops every command but those that it lists. */
const listsPermitted = ({ runs = ['*'], unless, reads, writes, deletes }: Rule): boolean =>
  unless !== undefined && runs.includes('*') && !(reads ?? writes ?? deletes)

/** Permitting, and rewriting by `input`, concern the call as it is typed. Other rules also see its scripts. */
export function effectsSeenBy(rule: Rule, effects: Effects, isExempt: (typed: Effects) => boolean): Effects {
  const { typed } = effects
  if (!typed) return effects
  const seesTyped = rule.scripts === false || rule.then === 'allow' || rule.input || listsPermitted(rule)
  return seesTyped || isExempt(typed) ? typed : effects
}

function sourcesOf({ rule, selection }: Candidate, effects: Effects): (string | undefined)[] {
  const sources = new Map(effects.sources)
  if (rule.runs && selection) return selection.commands.map(({ source }) => source)
  const access = (['deletes', 'writes', 'reads'] as const).find((each) => rule[each])
  if (access && selection) return selection.paths.map((path) => sources.get(`${access} ${path}`))
  return [...sources].flatMap(([fact, source]) => (rule.when?.includes(`call.${fact}`) ? source : []))
}

/** A sentence that names the lines of the scripts for which a rule fired, if it did for any. */
export function sourceNote(candidate: Candidate, root: string, language?: UserLanguage): string {
  const effects = candidate.event.tool_name ? candidate.effects() : undefined
  if (!effects?.typed) return ''
  const sources = [...new Set(sourcesOf(candidate, effects))].filter((source) => source !== undefined)
  const lines = fewPaths(sources, (it) => pathWithin(it, root), language)
  return lines && say(language, `It comes from ${lines}.`, `它来自 ${lines}。`)
}
