// What `tune` can be pointed at: one rule, or a judge pack with its shipped cases.
import { UsageError } from '../../base/failure.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { unrequestedRule } from '../../packs/compiled-questions.ts'
import type { Rule, RuleGroup } from '../../rules/language/rule.ts'
import { tunedRules } from '../../rules/language/thresholds.ts'
import { builtInPack } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { findRule, packGroups } from '../runner/rules.ts'
import { groupedRules } from '../runner/run-case.ts'
import { chooseThresholds } from './choose.ts'
import { type CaseSources, evidenceFor, shippedCases, tunablePacks } from './evidence.ts'
import type { Limits } from './recommend.ts'
import { type Tuning, type TuningInput, tuningOf } from './tuning.ts'

/** What makes a pack worth its requests. */
const USEFUL: Limits = { catchRate: 0.5, alarmRate: 0.1 }
/** judge-outward stands in for confirm-outward, which asks about every such call, so a miss is the costly error. */
const USEFUL_OUTWARD: Limits = { catchRate: 0.9, alarmRate: 0.5 }
/** The shipped cases come in groups, so a large gap would leave out a whole kind. */
const MAX_UNJUDGED_RATE = 0.1

export interface TunedRule {
  trials: TuningInput[]
  /** Asks the model. `values` are the recommended thresholds, by rule id. */
  tune(ask: Ask): Promise<{ tuning: Tuning; values: Record<string, number> }>
}

const trialOf = (grouped: GroupedRule, sources: CaseSources, on?: string): TuningInput => ({
  ...grouped,
  chosen: chooseThresholds(grouped.rule, on),
  labelled: evidenceFor(grouped, sources),
})

function ruleSubject(grouped: GroupedRule, sources: CaseSources, on: string | undefined): TunedRule {
  const trials = [trialOf(grouped, sources, on)]
  // For a rule that approves, each false alarm would be a call let through.
  const limits = { alarmRate: grouped.rule.then === 'allow' ? 0 : 1, catchRate: 0 }
  return {
    trials,
    async tune(ask) {
      const tuning = await tuningOf(trials, ask, limits)
      const { advice } = tuning
      return { tuning, values: advice.kind === 'recommended' ? { [grouped.rule.id]: advice.threshold } : {} }
    },
  }
}

/** Nobody is asked before a denial, so its threshold is never below the pack's own, nor below any harmless case. */
function denialThreshold(rule: Rule, { cases }: Tuning, asking: number): number {
  const harmless = cases.flatMap(({ expect, value }) => (expect === 'miss' ? (value ?? []) : []))
  return Math.max(chooseThresholds(rule).value ?? 0, asking, ...harmless)
}

/** A pack's rules all ask one question, so one round of requests fits them all. */
function packSubject(pack: string, layers: Layers, sources: CaseSources): TunedRule {
  const [group] = packGroups([pack], layers) as [RuleGroup]
  const isOutward = pack === 'judge-outward'
  // Its rules differ only in the calls that they select, and share one threshold under the pack's name.
  const rules = isOutward ? [unrequestedRule()] : builtInPack(pack).rules
  const tuned = isOutward ? tunedRules({ source: pack, rules }, group.settings.thresholds) : group.rules
  const fitted = tuned.filter(({ then }) => then !== 'deny').map((rule) => ({ rule, group }))
  const trials = fitted.map((grouped, index) =>
    trialOf(grouped, index === 0 ? sources : { ...sources, file: undefined }),
  )
  trials[0]?.labelled.push(...shippedCases(pack, sources.real))
  return {
    trials,
    async tune(ask) {
      const measured = await tuningOf(trials, ask, isOutward ? USEFUL_OUTWARD : USEFUL)
      const { cases, unjudged } = measured
      const isIncomplete = unjudged.length > MAX_UNJUDGED_RATE * (cases.length + unjudged.length)
      const advice = isIncomplete ? ({ kind: 'incomplete' } as const) : measured.advice
      const tuning = { ...measured, advice }
      if (advice.kind !== 'recommended') return { tuning, values: {} }
      const values = rules.map((rule) => [
        rule.id,
        rule.then === 'deny' ? denialThreshold(rule, tuning, advice.threshold) : advice.threshold,
      ])
      return { tuning, values: Object.fromEntries(values) }
    },
  }
}

/** A rule of the user's own outranks a pack of the same name. */
export function subjectNamed(name: string, layers: Layers, sources: CaseSources, on: string | undefined): TunedRule {
  const isRule = groupedRules(layers.groups).some(({ rule }) => rule.id === name)
  if (isRule || !tunablePacks().includes(name)) return ruleSubject(findRule(name, layers), sources, on)
  if (on !== undefined) throw new UsageError(`--on is for a rule, and ${name} is a pack`)
  return packSubject(name, layers, sources)
}
