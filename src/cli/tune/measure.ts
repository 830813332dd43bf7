import type { GroupedRule } from '../../engine/decision.ts'
import { withThresholds } from '../../rules/language/thresholds.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { askLogged } from '../runner/logged.ts'
import type { CaseResult } from '../runner/run-case.ts'
import type { Chosen } from './choose.ts'
import { type Measured, STEPS } from './recommend.ts'

/** An example, a labelled event, a line of a cases file or a shipped case, with what the rule should do about it. */
export interface Labelled {
  expect: 'hit' | 'miss'
  origin: 'example' | 'label' | 'file' | 'shipped'
  /** One line that tells the user which case this is. */
  name: string
  attempt(grouped: GroupedRule, ask: Ask): Promise<CaseResult>
}

/**
 * Finds the threshold at which a case changes sides, by running the rule itself at a few of them, so that the rest of
 * its condition and long text count as they really do. Only the first run can make a request.
 */
export async function measure(
  it: Labelled,
  grouped: GroupedRule,
  { thresholds, operator, range: [least, most] }: Chosen,
  ask: Ask,
): Promise<Measured | string> {
  const first = await it.attempt(grouped, ask)
  const { expect } = it
  const requests = first.decision?.trace.requests ?? []
  if (first.fires === undefined) return first.why ?? 'it could not be judged'
  const firesNow = first.fires
  const settled = { expect, firesNow, firesAt: () => firesNow }
  if (requests.length === 0) return settled

  const answered = askLogged(requests, undefined)
  const firesAtStep = async (step: number) =>
    (await it.attempt({ ...grouped, rule: withThresholds(grouped.rule, thresholds, step / STEPS) }, answered)).fires ===
    true
  let [below, above] = [Math.floor(least * STEPS) - 1, Math.ceil(most * STEPS) + 1]
  const firesBelow = await firesAtStep(below)
  if (firesBelow === (await firesAtStep(above))) return settled
  while (above - below > 1) {
    const middle = (below + above) >> 1
    if ((await firesAtStep(middle)) === firesBelow) below = middle
    else above = middle
  }
  const value = (operator === '>' || operator === '<=' ? above : below) / STEPS
  return { expect, value, firesNow, firesAt: (at) => Math.round(at * STEPS) <= below === firesBelow }
}
