import { say } from '../base/language.ts'
import type { Effects } from '../calls/effects.ts'
import type { Decision } from '../engine/decision.ts'
import { decide } from '../engine/verdict.ts'
import { DEFAULT_SETTINGS, type Rule, type RuleGroup } from '../rules/language/rule.ts'
import { builtInPack, GUARD_PACK } from '../rules/load/groups.ts'
import type { Layers } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import type { Delivery } from './delivery.ts'

const canPause = (rule: Rule, { source, isCompany }: RuleGroup): boolean =>
  rule.then === 'ask' && source !== GUARD_PACK && !isCompany

export const isPausable = (id: string, groups: RuleGroup[]): boolean =>
  groups.some((group) => group.rules.some((rule) => rule.id === id && canPause(rule, group)))

/** A paused rule goes into shadow, so that the log still shows what it would have asked. */
export function withPausedRules(groups: RuleGroup[], ids: string[]): RuleGroup[] {
  if (ids.length === 0) return groups
  return groups.map((group) => ({
    ...group,
    rules: group.rules.map((rule) =>
      ids.includes(rule.id) && canPause(rule, group) ? { ...rule, shadow: true } : rule,
    ),
  }))
}

/**
 * A pause leaves self-protection and the company's rules on. Even with self-protection off, an agent that was shown an
 * approval code may not use it.
 */
export function groupsInForce({ conversation }: Delivery, { groups }: Layers, isPaused: boolean): RuleGroup[] {
  const guard = groups.find(({ source, rules }) => source === GUARD_PACK && !rules[0]?.shadow)
  const kept = isPaused ? groups.filter((group) => group === guard || group.isCompany) : groups
  if (guard || !conversation.read('offered')) return kept
  const rules = builtInPack(GUARD_PACK).rules.filter((rule) => rule.id === 'self-control')
  return [...kept, { source: GUARD_PACK, origin: 'pack', settings: DEFAULT_SETTINGS, rules }]
}

/** Rules that did not load might have refused a call, so only a read-only one goes ahead unasked. */
export function withUnloadedRules(
  decision: Decision,
  { problems, language }: Layers,
  effects: Effects,
  isPaused: boolean,
): Decision {
  const missing = problems.find((problem) => !problem.hasFallback && (!isPaused || problem.isCompany))
  if (!missing || effects.readonly) return decision
  const english = 'A rule file does not load, so this call could not be judged. The user must fix it:'
  const message = `${say(language, english, '有规则文件无法加载，因此无法判断这次调用。需要用户修复：')}\n${mask(missing.message)}`
  return decide(
    [...decision.fired, { rule: 'rule-file-error', action: 'ask', message }],
    decision.trace,
    decision.input,
  )
}
