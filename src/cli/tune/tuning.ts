import type { GroupedRule } from '../../engine/decision.ts'
import { withThresholds } from '../../rules/language/thresholds.ts'
import { type Ask, unanswered } from '../../systemone/protocol.ts'
import { askLogged } from '../runner/logged.ts'
import { playbackFor } from '../runner/recorded.ts'
import type { CaseResult } from '../runner/run-case.ts'
import type { Chosen } from './choose.ts'
import {
  type Advice,
  type Confusion,
  countsOf,
  type Limits,
  type Measured,
  type Row,
  recommend,
  STEPS,
  sweep,
  totalOf,
} from './recommend.ts'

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
async function measure(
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

/** One rule, and the cases to try it on. */
export interface TuningInput extends GroupedRule {
  chosen: Chosen
  labelled: Labelled[]
}

/** All that `tune` found out. */
export interface Tuning extends GroupedRule {
  chosen: Chosen
  cases: (Labelled & Measured)[]
  unjudged: { name: string; reason: string }[]
  range: [low: number, high: number]
  rows: (Row & { to: number })[]
  now: Confusion
  advice: Advice
}

/** The most requests that the trials can cost, since the cache may hold some answers. */
export async function requestsFor(trials: TuningInput[]): Promise<number> {
  const requests = new Set<string>()
  const note: Ask = async (request) => {
    requests.add(JSON.stringify(request))
    return unanswered('it was only counted')
  }
  for (const trial of trials) {
    const ask = playbackFor(trial, note)
    for (const it of trial.labelled) await it.attempt(trial, ask)
  }
  return requests.size
}

/** One number for several thresholds is no advice if the rule does as well with its own. */
function againstSeparate(advice: Advice, now: Confusion, cases: Measured[]): Advice {
  const gain = ({ catches, false_alarms }: Confusion) =>
    catches * totalOf(cases, 'miss') - false_alarms * totalOf(cases, 'hit')
  return advice.kind === 'recommended' && gain(now) >= gain(advice) ? { kind: 'separate' } : advice
}

/** Finds one threshold for the first trial's rule, from the cases of them all. */
export async function tuningOf(trials: TuningInput[], model: Ask, limits: Limits): Promise<Tuning> {
  const { rule, group, chosen } = trials[0] as TuningInput
  const outcomes = await Promise.all(
    trials.flatMap((trial) => {
      const ask = playbackFor(trial, model)
      return trial.labelled.map(async (it) => ({ it, outcome: await measure(it, trial, trial.chosen, ask) }))
    }),
  )
  const cases = outcomes.flatMap(({ it, outcome }) => (typeof outcome === 'string' ? [] : { ...it, ...outcome }))
  const unjudged = outcomes.flatMap(({ it, outcome }) =>
    typeof outcome === 'string' ? { name: it.name, reason: outcome } : [],
  )

  // A sum of probabilities could reach 2, but is drawn only as far as it goes.
  const [low, most] = chosen.range
  const reached = cases.reduce((top, { value = 0 }) => Math.max(top, Math.ceil(value)), 1)
  const high = chosen.thresholds.every(({ subject }) => subject.kind === 'name') ? most : reached
  const rows = sweep(cases, low, high)
  const now = countsOf(cases, (it) => it.firesNow)
  const common = recommend(cases, rows, limits)
  const advice = chosen.value === undefined ? againstSeparate(common, now, cases) : common
  return { rule, group, chosen, cases, unjudged, range: [low, high], rows, now, advice }
}
