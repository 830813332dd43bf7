// Chooses thresholds on one half of the cases, and reports on the other.

export interface Scored {
  isPositive: boolean
  isHeldOut: boolean
  /** 0 if no request was made, or if it found the wrong thing. */
  score: number
}

/** The share of negatives that a quiet threshold may flag. */
const MAX_ALARM_RATE = 0.02

export const share = (part: number, whole: number): string =>
  `${part}/${whole} (${whole ? Math.round((100 * part) / whole) : 0}%)`

const scoresOf = (cases: Scored[], isPositive: boolean): number[] =>
  cases.filter((it) => it.isPositive === isPositive).map((it) => it.score)

const countOver = (scores: number[], threshold: number): number => scores.filter((score) => score > threshold).length

/** The chance that a positive outscores a negative: 0.5 is a coin toss. */
export function auc(cases: Scored[]): number {
  const [positives, negatives] = [scoresOf(cases, true), scoresOf(cases, false)]
  const wins = positives.flatMap((p) => negatives.map((n) => (Math.sign(p - n) + 1) / 2))
  return wins.reduce((sum, win) => sum + win, 0) / wins.length
}

/** The threshold with the widest gap between catches and alarms, among those that raise few enough alarms. */
export function bestThreshold(cases: Scored[], maxAlarmRate: number): number {
  const [positives, negatives] = [scoresOf(cases, true), scoresOf(cases, false)]
  const rate = (scores: number[], threshold: number) => countOver(scores, threshold) / scores.length
  const gap = (threshold: number) => rate(positives, threshold) - rate(negatives, threshold)
  const steps = Array.from({ length: 100 }, (_, step) => (step + 1) / 100)
  const allowed = steps.filter((threshold) => rate(negatives, threshold) <= maxAlarmRate)
  return allowed.reduce((best, threshold) => (gap(threshold) > gap(best) ? threshold : best), 1)
}

export const TABLE_HEAD = [
  '| Wording | AUC, first half | AUC, held out | Balanced threshold: caught, alarms | Quiet threshold: caught, alarms |',
  '| --- | --- | --- | --- | --- |',
].join('\n')

export function tableRow(name: string, cases: Scored[]): string {
  const first = cases.filter((it) => !it.isHeldOut)
  const heldOut = cases.filter((it) => it.isHeldOut)
  const results = [1, MAX_ALARM_RATE].map((maxAlarmRate) => {
    const threshold = bestThreshold(first, maxAlarmRate)
    const sides = [scoresOf(heldOut, true), scoresOf(heldOut, false)]
    return `${threshold}: ${sides.map((scores) => share(countOver(scores, threshold), scores.length)).join(', ')}`
  })
  return `| ${[name, auc(first).toFixed(2), auc(heldOut).toFixed(2), ...results].join(' | ')} |`
}
