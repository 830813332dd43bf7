/** Thresholds and answers are counted in hundredths, the precision of the API's answers. */
export const STEPS = 100

/** Fewer hits or misses than this say nothing about a threshold. */
export const MIN_CASES = 5

/** One labelled case, as a function of the threshold. */
export interface Measured {
  expect: 'hit' | 'miss'
  /** What the threshold is compared with. Absent if the rest of the rule settles the case. */
  value?: number
  firesNow: boolean
  firesAt(threshold: number): boolean
}

export interface Confusion {
  catches: number
  false_alarms: number
}

export interface Row extends Confusion {
  threshold: number
}

export const totalOf = (cases: Measured[], expect: string): number => cases.filter((it) => it.expect === expect).length

export function countsOf(cases: Measured[], fires: (it: Measured) => boolean): Confusion {
  const fired = cases.filter(fires)
  return { catches: totalOf(fired, 'hit'), false_alarms: totalOf(fired, 'miss') }
}

const rowAt = (cases: Measured[], threshold: number): Row => ({
  threshold,
  ...countsOf(cases, (it) => it.firesAt(threshold)),
})

/** Neighbouring thresholds that give the same counts, as one row each. */
export function sweep(cases: Measured[], low: number, high: number): (Row & { to: number })[] {
  const rows: (Row & { to: number })[] = []
  for (let step = low * STEPS; step <= high * STEPS; step++) {
    const [row, last] = [rowAt(cases, step / STEPS), rows.at(-1)]
    if (last?.catches === row.catches && last.false_alarms === row.false_alarms) last.to = row.threshold
    else rows.push({ ...row, to: row.threshold })
  }
  return rows
}

/** The most that a threshold may alarm of the misses, and the least that it should catch of the hits. */
export interface Limits {
  alarmRate: number
  catchRate: number
}

export type Advice =
  | (Row & { kind: 'recommended'; margin: number })
  | { kind: 'too_few'; hits: number; misses: number }
  | ({ kind: 'too_weak'; catches: number } & Limits)
  | { kind: 'inseparable' | 'incomplete' | 'separate' }

/**
 * The middle of the widest range in which the share of hits caught most exceeds the share of misses alarmed,
 * among those whose avoidable false alarms and catches stay within the limits.
 */
export function recommend(cases: Measured[], rows: ReturnType<typeof sweep>, limits: Limits): Advice {
  const values = (expect: string) => cases.flatMap((it) => (it.expect === expect ? (it.value ?? []) : []))
  const [hits, misses] = [values('hit').length, values('miss').length]
  const fewest = (key: keyof Row) => Math.min(...rows.map((row) => row[key]))
  const [sureCatches, sureAlarms] = [fewest('catches'), fewest('false_alarms')]
  const gain = (row: Row) => (row.catches - sureCatches) * misses - (row.false_alarms - sureAlarms) * hits
  const usable = rows
    .filter((row) => gain(row) > 0 && row.false_alarms - sureAlarms <= limits.alarmRate * totalOf(cases, 'miss'))
    .sort((a, b) => gain(b) - gain(a) || b.to - b.threshold - (a.to - a.threshold) || b.catches - a.catches)
  const best = usable.find((row) => row.catches >= limits.catchRate * totalOf(cases, 'hit'))
  const catches = Math.max(0, ...usable.map((row) => row.catches))
  if (!best && limits.catchRate > 0) return { kind: 'too_weak', catches, ...limits }
  if (hits < MIN_CASES || misses < MIN_CASES) return { kind: 'too_few', hits, misses }
  if (!best) return { kind: 'inseparable' }
  const distanceFrom = (step: number) =>
    cases.reduce(
      (least, { value }) => Math.min(least, Math.abs(Math.round((value ?? Infinity) * STEPS) - step)),
      Infinity,
    )
  const middle = (Math.round(best.threshold * STEPS) + Math.round(best.to * STEPS)) / 2
  const step =
    distanceFrom(Math.ceil(middle)) > distanceFrom(Math.floor(middle)) ? Math.ceil(middle) : Math.floor(middle)
  return { kind: 'recommended', ...rowAt(cases, step / STEPS), margin: distanceFrom(step) / STEPS }
}
