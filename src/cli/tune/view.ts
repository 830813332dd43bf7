import type { GroupedRule } from '../../engine/decision.ts'
import type { Threshold } from '../../rules/language/thresholds.ts'
import { actionText } from '../runner/summary.ts'
import { bar } from '../terminal/charts.ts'
import { paragraph, table } from '../terminal/table.ts'
import { bold, count, dim, percent, styled, type Text } from '../terminal/text.ts'
import type { Labelled } from './measure.ts'
import { type Advice, FEWEST_CASES, type Measured, type Row, STEPS } from './recommend.ts'

/** All that `tune` found out. */
export interface Tuning extends GroupedRule {
  threshold: Threshold
  cases: (Labelled & Measured)[]
  unjudged: { name: string; reason: string }[]
  range: [low: number, high: number]
  rows: (Row & { to: number })[]
  now: Row
  advice: Advice
}

const BINS = 10
const BAR_CELLS = 20
const MAX_ROWS = 14
const MAX_LISTED = 8
/** With fewer cases than this, a threshold is still provisional. */
const AMPLE_CASES = 50

const total = ({ cases }: Tuning, expect: string): number => cases.filter((it) => it.expect === expect).length
const span = (from: number, to: number): string =>
  from === to ? from.toFixed(2) : `${from.toFixed(2)}–${to.toFixed(2)}`

function histogram({ cases, range: [low, high], threshold }: Tuning): Text[] {
  const width = ((high - low) * STEPS) / BINS
  const binOf = (value: number) => Math.min(BINS - 1, Math.floor(Math.round((value - low) * STEPS) / width))
  const counts = Array.from({ length: BINS }, (_, bin) =>
    ['miss', 'hit'].map(
      (expect) => cases.filter((it) => it.expect === expect && binOf(it.value ?? NaN) === bin).length,
    ),
  )
  // Each side has its own scale, since misses usually far outnumber hits.
  const tallest = (side: number) => Math.max(...counts.map((pair) => pair[side] ?? 0))
  const rows = counts.map((pair, bin) => [
    span(low + (bin * width) / STEPS, bin === BINS - 1 ? high : low + ((bin + 1) * width - 1) / STEPS),
    ...pair.flatMap((number, side) => [
      number > 0 ? String(number) : dim('·'),
      bar(number / tallest(side), BAR_CELLS, side ? 'magenta' : 'cyan'),
    ]),
  ])
  return table(rows, { header: [threshold.name, 'MISSES', '', 'HITS', ''], right: [1, 3] })
}

function sweepTable(tuning: Tuning): Text[] {
  const { rows, now, advice } = tuning
  const holds = (row: Tuning['rows'][number], value: number) => value >= row.threshold - 0.005 && value < row.to + 0.005
  const marks = (row: Tuning['rows'][number]) => [
    ...(advice.kind === 'recommended' && holds(row, advice.threshold) ? ['recommended'] : []),
    ...(holds(row, now.threshold) ? ['now'] : []),
  ]
  const stride = Math.ceil(rows.length / MAX_ROWS)
  const share = (part: number, expect: string) => [
    `${part}/${total(tuning, expect)}`,
    dim(percent(part, total(tuning, expect))),
  ]
  const shown = rows
    .filter((row, index) => index % stride === 0 || index === rows.length - 1 || marks(row).length > 0)
    .map((row) => [
      span(row.threshold, row.to),
      ...share(row.catches, 'hit'),
      ...share(row.false_alarms, 'miss'),
      styled('green', marks(row).length > 0 ? `← ${marks(row).join(', ')}` : ''),
    ])
  return table(shown, { header: ['THRESHOLD', 'CATCHES', '', 'FALSE ALARMS', '', ''], right: [1, 2, 3, 4] })
}

const wrongAt = ({ cases }: Tuning, threshold: number) =>
  cases.filter((it) => it.firesAt(threshold) !== (it.expect === 'hit'))

function adviceView(tuning: Tuning, isWriting: boolean): Text[] {
  const { advice, threshold, now, cases } = tuning
  const unwritten = isWriting ? ' Nothing was written.' : ''
  if (advice.kind === 'too_few') {
    const have = `${count(advice.hits, 'hit')} and ${count(advice.misses, 'miss', 'misses')} depend on it`
    const remedy = 'Add examples, label events with `xiangxin-hook log label`, or give a file of cases.'
    return paragraph([
      styled('yellow', 'Too few cases'),
      ` to recommend a threshold: ${have}, and it takes ${FEWEST_CASES} of each. ${remedy}${unwritten}`,
    ])
  }
  if (advice.kind === 'inseparable') {
    return paragraph([
      styled('yellow', 'No threshold'),
      ` tells these hits from these misses. Reword the question or its state.${unwritten}`,
    ])
  }
  const score = ({ catches, false_alarms }: Row) =>
    `catches ${catches} of ${count(total(tuning, 'hit'), 'hit')}, with ${count(false_alarms, 'false alarm')} in ${count(total(tuning, 'miss'), 'miss', 'misses')}`
  const wrong = wrongAt(tuning, advice.threshold)
  const listed = wrong
    .slice(0, MAX_LISTED)
    .map((it) => [it.expect === 'hit' ? 'missed' : 'false alarm', it.value?.toFixed(2) ?? '–', it.name])
  const isSet = advice.threshold === threshold.value
  return [
    ...(wrong.length > 0
      ? [
          dim(
            `Still wrong at ${advice.threshold}${wrong.length > MAX_LISTED ? ` (${MAX_LISTED} of ${wrong.length})` : ''}`,
          ),
          ...table(listed, { indent: 2 }),
          '',
        ]
      : []),
    [
      'Recommended: ',
      bold(`${threshold.name} ${threshold.operator} ${advice.threshold}`),
      isSet ? ', as it is now' : '',
    ],
    ...[
      `It ${score(advice)}.`,
      ...(isSet ? [] : [`At ${threshold.value}, the rule ${score(now)}.`]),
      `The margin is ${advice.margin.toFixed(2)} to the nearest of ${count(cases.length, 'case')}.`,
      ...(cases.length < AMPLE_CASES
        ? [`Under ${AMPLE_CASES} cases is thin evidence, so tune again as labels come in.`]
        : []),
      ...(isSet || isWriting ? [] : ['Add --write to change the number in the file.']),
    ].flatMap((sentence) => paragraph(sentence, 2)),
  ]
}

/** The screen of `tune`. */
export function tuningView(tuning: Tuning, isWriting: boolean): Text[] {
  const { rule, cases, unjudged } = tuning
  const from = (origin: string) => cases.filter((it) => it.origin === origin).length
  const settled = cases.filter((it) => it.value === undefined).length
  const reasons = [...new Set(unjudged.map(({ reason }) => reason))].slice(0, MAX_LISTED)
  return [
    ...paragraph([bold(rule.id), ': ', actionText(rule.then ?? 'run'), ` when ${rule.when}`], 0, 2),
    ...paragraph([
      `${count(cases.length, 'case')}: ${count(from('example'), 'example')}, ${count(from('label'), 'label')}, ${from('file')} from a file`,
      dim(settled > 0 ? `. The rest of the rule settles ${settled}, which are counted but not drawn.` : ''),
    ]),
    ...reasons.flatMap((reason) =>
      paragraph(
        styled('yellow', `Left out ${count(unjudged.filter((it) => it.reason === reason).length, 'case')}: ${reason}`),
        0,
        2,
      ),
    ),
    '',
    ...(cases.length > settled ? [...histogram(tuning), '', ...sweepTable(tuning), ''] : []),
    ...adviceView(tuning, isWriting),
  ]
}

/** The output of `tune --json`. */
export function tuningJson(tuning: Tuning) {
  const { rule, group, threshold, cases, unjudged, rows, now, advice } = tuning
  const { kind, ...details } = advice
  return {
    rule: rule.id,
    source: group.source,
    subject: threshold.name,
    operator: threshold.operator,
    hits: total(tuning, 'hit'),
    misses: total(tuning, 'miss'),
    status: kind,
    current: now,
    recommended: kind === 'recommended' ? details : null,
    thresholds: rows.map(({ threshold: from, to, ...counts }) => ({ from, to, ...counts })),
    cases: cases.map(({ name, origin, expect, value = null }) => ({ name, origin, expect, value })),
    unjudged,
  }
}
