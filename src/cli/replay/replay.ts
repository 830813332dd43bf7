import { existsSync } from 'node:fs'
import { Failure } from '../../base/failure.ts'
import { type Decision, strictness } from '../../engine/decision.ts'
import { withRules } from '../../engine/evaluate.ts'
import { decide, without } from '../../engine/verdict.ts'
import { LOSS_FACTS } from '../../losses/change.ts'
import { namesReadBy } from '../../rules/language/references.ts'
import { type Action, isRefusal, type Rule, type RuleGroup } from '../../rules/language/rule.ts'
import { builtInPack } from '../../rules/load/groups.ts'
import type { LogEntry } from '../../store/log.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { loggedCase, MissingFact } from '../runner/logged.ts'
import { ruleOf, runCase } from '../runner/run-case.ts'
import { verdictOf } from '../runner/summary.ts'

export interface Replayed {
  decision: Decision
  /** The default rules that keep their logged verdict, because they now read a fact that an older release did not log. */
  asLogged: string[]
}

function couldAlter(action: Action | undefined, decision: Decision): boolean {
  if (action === 'context') return verdictOf(decision) === 'pass'
  if (action === 'rewrite') return !isRefusal(decision.action)
  return strictness(action) > strictness(decision.action)
}

/** The decision, if no rule that stayed unknown could have altered its verdict. */
function certain(decision: Decision, groups: RuleGroup[]): Decision {
  const open = decision.trace.rules.filter(({ outcome }) => outcome === 'unknown')
  if (open.length === 0) return decision
  const known = without(decision, (it) => open.some(({ rule }) => rule === it.rule))
  const decisive = open.find((unknown) => couldAlter(ruleOf(unknown, groups)?.then, known))
  if (decisive) throw new Failure(`${decisive.rule}: ${decisive.note}`)
  return known
}

function defaultRulesReading(facts: string[], groups: RuleGroup[]): Rule[] {
  const reads = (rule: Rule) => namesReadBy(rule).some(([name, fact = '']) => name === 'call' && facts.includes(fact))
  const defaults = builtInPack('recommended').packs ?? []
  return groups.flatMap(({ source, rules }) => (defaults.includes(source) ? rules.filter(reads) : []))
}

/** The rules that fired on the command alone, and now ask what it would have lost. */
function rulesLackingLosses({ decision: { trace } }: LogEntry, groups: RuleGroup[]): Rule[] {
  const fired = trace.facts?.losses ? [] : trace.rules.filter(({ outcome, when }) => outcome === 'fired' && !when)
  const hasFired = ({ id }: Rule) => fired.some(({ rule }) => rule === id)
  return fired.length > 0 ? defaultRulesReading(LOSS_FACTS, groups).filter(hasFired) : []
}

async function judge(entry: LogEntry, groups: RuleGroup[], ask: Ask | undefined, kept: Rule[]): Promise<Replayed> {
  const tried = withRules(groups, (rule) => !kept.includes(rule))
  try {
    const { fired, trace, input } = certain(await runCase(loggedCase(entry), tried, ask), tried)
    const asLogged = kept.map(({ id }) => id)
    const logged = entry.decision.fired.filter(({ rule }) => asLogged.includes(rule))
    return { decision: decide([...fired, ...logged], trace, input), asLogged }
  } catch (error) {
    const lacking = error instanceof MissingFact ? defaultRulesReading([error.fact], tried) : []
    if (lacking.length === 0) throw error
    return judge(entry, groups, ask, [...kept, ...lacking])
  }
}

/** What the rules would now decide about a logged event. Throws a `Failure` if that cannot be known. */
export function replay(entry: LogEntry, groups: RuleGroup[], ask: Ask | undefined): Promise<Replayed> {
  const { place, rules } = entry.decision.trace
  if (entry.lifted === 'paused') throw new Failure('the hook was paused, so there is no verdict to compare with')
  const isOrphan = rules.some((it) => it.origin === 'project' && !groups.some(({ source }) => source === it.source))
  if (isOrphan && !existsSync(place.root)) throw new Failure(`the project ${place.root} is gone, and its rules with it`)
  return judge(entry, groups, ask, rulesLackingLosses(entry, groups))
}
