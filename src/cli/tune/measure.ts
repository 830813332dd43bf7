import type { GroupedRule } from '../../engine/decision.ts'
import { type Expression, partsOf } from '../../rules/language/expression.ts'
import type { Rule } from '../../rules/language/rule.ts'
import type { Threshold } from '../../rules/language/thresholds.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { askLogged } from '../runner/logged.ts'
import type { Finding } from '../runner/run-case.ts'
import { type Measured, STEPS } from './recommend.ts'

/** An example, a labelled event or a line of a cases file, with what the rule should do about it. */
export interface Labelled {
  expect: 'hit' | 'miss'
  origin: 'example' | 'label' | 'file'
  /** One line that tells the user which case this is. */
  name: string
  attempt(grouped: GroupedRule, ask: Ask): Promise<Finding>
}

/** The least and the most that a threshold's subject can be. */
export function rangeOf(part: Expression, rule: Rule): [low: number, high: number] {
  if (part.kind === 'literal') return [Number(part.value), Number(part.value)]
  if (part.kind === 'binary') {
    const [[a, b], [c, d]] = [rangeOf(part.left, rule), rangeOf(part.right, rule)]
    return part.operator === '-' ? [a - d, b - c] : [a + c, b + d]
  }
  const [name = '', field = 'score'] = part.kind === 'name' ? part.path : []
  const question = rule.questions?.[name]
  return [0, question?.type === 'score' && field === 'score' ? question.criteria.length - 1 : 1]
}

function ruleAt(rule: Rule, { literal }: Threshold, value: number): Rule {
  const condition = structuredClone(rule.condition) as Expression
  for (const part of partsOf(condition)) if (part.kind === 'literal' && part.at === literal.at) part.value = value
  return { ...rule, condition }
}

/**
 * Finds the threshold at which a case changes sides, by running the rule itself at a few of them, so that the rest of
 * its condition and long text count as they really do. Only the first run can make a request.
 */
export async function measure(
  it: Labelled,
  grouped: GroupedRule,
  threshold: Threshold,
  ask: Ask,
): Promise<Measured | string> {
  const first = await it.attempt(grouped, ask)
  const { expect } = it
  const requests = first.decision?.trace.requests ?? []
  if (first.fires === undefined) return first.why ?? 'it could not be judged'
  const settled = { expect, firesAt: () => first.fires === true }
  if (requests.length === 0) return settled

  const answered = askLogged(requests, undefined)
  const firesAtStep = async (step: number) =>
    (await it.attempt({ ...grouped, rule: ruleAt(grouped.rule, threshold, step / STEPS) }, answered)).fires === true
  const [least, most] = rangeOf(threshold.subject, grouped.rule)
  let [below, above] = [Math.floor(least * STEPS) - 1, Math.ceil(most * STEPS) + 1]
  const firesBelow = await firesAtStep(below)
  if (firesBelow === (await firesAtStep(above))) return settled
  while (above - below > 1) {
    const middle = (below + above) >> 1
    if ((await firesAtStep(middle)) === firesBelow) below = middle
    else above = middle
  }
  const value = (threshold.operator === '>' || threshold.operator === '<=' ? above : below) / STEPS
  return { expect, value, firesAt: (at) => Math.round(at * STEPS) <= below === firesBelow }
}
