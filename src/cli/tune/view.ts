import { groupBy } from '../../base/lists.ts'
import { actionText } from '../runner/summary.ts'
import { bar } from '../terminal/charts.ts'
import { paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, percent, styled, type Text } from '../terminal/text.ts'
import { type Advice, type Confusion, MIN_CASES, STEPS, totalOf } from './recommend.ts'
import type { Tuning } from './tuning.ts'

interface Writing {
  isWriting: boolean
  /** The recommendation differs from what is set. */
  isDue: boolean
}

const BINS = 10
const BAR_CELLS = 20
const MAX_ROWS = 14
const MAX_LISTED = 8
/** With fewer cases than this, a threshold is still provisional. */
const AMPLE_CASES = 50

const total = ({ cases }: Tuning, expect: string): number => totalOf(cases, expect)
const span = (from: number, to: number): string =>
  from === to ? from.toFixed(2) : `${from.toFixed(2)}–${to.toFixed(2)}`

function histogram({ cases, range: [low, high], chosen }: Tuning): Text[] {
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
  return tabulated(rows, {
    header: [chosen.thresholds.length > 1 ? 'ANSWER' : chosen.name, 'MISSES', '', 'HITS', ''],
    right: [1, 3],
  })
}

function sweepTable(tuning: Tuning): Text[] {
  const { rows, chosen, advice } = tuning
  const holds = (row: Tuning['rows'][number], value: number) => value >= row.threshold - 0.005 && value < row.to + 0.005
  const marks = (row: Tuning['rows'][number]) => [
    ...(advice.kind === 'recommended' && holds(row, advice.threshold) ? ['recommended'] : []),
    ...(holds(row, chosen.value ?? NaN) ? ['now'] : []),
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
  return tabulated(shown, { header: ['THRESHOLD', 'CATCHES', '', 'FALSE ALARMS', '', ''], right: [1, 2, 3, 4] })
}

function stillWrong({ cases }: Tuning, threshold: number): Text[] {
  const wrong = cases.filter((it) => it.firesAt(threshold) !== (it.expect === 'hit'))
  if (wrong.length === 0) return []
  const rows = wrong
    .slice(0, MAX_LISTED)
    .map((it) => [it.expect === 'hit' ? 'missed' : 'false alarm', it.value?.toFixed(2) ?? '–', it.name])
  const part = wrong.length > MAX_LISTED ? ` (${MAX_LISTED} of ${wrong.length})` : ''
  return [dim(`Still wrong at ${threshold}${part}`), ...tabulated(rows, { indent: 2 }), '']
}

const scoreText = (tuning: Tuning, { catches, false_alarms }: Confusion): string =>
  `catches ${catches} of ${count(total(tuning, 'hit'), 'hit')}, with ${count(false_alarms, 'false alarm')} in ${count(total(tuning, 'miss'), 'miss', 'misses')}`

/** Why nothing is recommended. */
function obstacleOf(
  tuning: Tuning,
  advice: Exclude<Advice, { kind: 'recommended' }>,
): [headline: string, rest: string] {
  const { group, now } = tuning
  switch (advice.kind) {
    case 'too_few': {
      const have = `${count(advice.hits, 'hit')} and ${count(advice.misses, 'miss', 'misses')} depend on it`
      const remedy = 'Add examples, label events with `xiangxin-hook log label`, or give a file of cases.'
      return ['Too few cases', `to recommend a threshold: ${have}, and it takes ${MIN_CASES} of each. ${remedy}`]
    }
    case 'inseparable':
      return ['No threshold', 'tells these hits from these misses. Reword the question or its state.']
    case 'incomplete':
      return [
        'Too many cases were left out',
        'to judge the model. Mend the cause and run tune again: any answers are cached.',
      ]
    case 'separate':
      return ['No one number', `beats the rule as it is, which ${scoreText(tuning, now)}. --on moves one threshold.`]
    case 'too_weak':
      return [
        `${group.settings.model} is too weak for ${group.source}.`,
        `With false alarms held to ${percent(advice.alarmRate, 1)}, it catches ${advice.catches} of ${count(total(tuning, 'hit'), 'hit')}, and a useful model catches ${percent(advice.catchRate, 1)} or more. Use another model, or leave the pack off.`,
      ]
  }
}

function adviceView(tuning: Tuning, values: Record<string, number>, { isWriting, isDue }: Writing): Text[] {
  const { rule, advice, chosen, now, cases } = tuning
  if (advice.kind !== 'recommended') {
    const [headline, rest] = obstacleOf(tuning, advice)
    return paragraph([styled('yellow', headline), ` ${rest}${isWriting ? ' Nothing was written.' : ''}`])
  }
  const isSet = advice.threshold === chosen.value
  const sentences = [
    `It ${scoreText(tuning, advice)}.`,
    !isSet && `As it is now, the rule ${scoreText(tuning, now)}.`,
    ...Object.entries(values).map(([id, value]) => id !== rule.id && `For ${id}: ${value}.`),
    `The margin is ${advice.margin.toFixed(2)} to the nearest of ${count(cases.length, 'case')}.`,
    cases.length < AMPLE_CASES && `Under ${AMPLE_CASES} cases is thin evidence, so tune again as labels come in.`,
    isDue && !isWriting && 'Add --write to store this in your rule file.',
  ]
  return [
    ...stillWrong(tuning, advice.threshold),
    ['Recommended: ', bold(`${chosen.name} ${chosen.operator} ${advice.threshold}`), isSet ? ', as it is now' : ''],
    ...sentences.flatMap((sentence) => (sentence ? paragraph(sentence, 2) : [])),
  ]
}

/** The screen of `tune`. */
export function tuningView(tuning: Tuning, values: Record<string, number>, writing: Writing): Text[] {
  const { rule, cases, unjudged } = tuning
  const from = (origin: string) => cases.filter((it) => it.origin === origin).length
  const settled = cases.filter((it) => it.value === undefined).length
  const leftOut = groupBy(unjudged, ({ reason }) => reason)
    .slice(0, MAX_LISTED)
    .map(([reason, own]) => `Left out ${count(own.length, 'case')}: ${reason}`)
  return [
    ...paragraph([bold(rule.id), ': ', actionText(rule.then ?? 'run'), ` when ${rule.when}`], 0, 2),
    ...paragraph([
      `${count(cases.length, 'case')}: ${count(from('example'), 'example')}, ${count(from('label'), 'label')}, ${from('file')} from a file`,
      from('shipped') > 0 ? `, ${from('shipped')} shipped (model-labelled)` : '',
      dim(settled > 0 ? `. The rest of the rule settles ${settled}, which are counted but not drawn.` : ''),
    ]),
    ...leftOut.flatMap((line) => paragraph(styled('yellow', line), 0, 2)),
    '',
    ...(cases.length > settled ? [...histogram(tuning), '', ...sweepTable(tuning), ''] : []),
    ...adviceView(tuning, values, writing),
  ]
}

/** The output of `tune --json`. */
export function tuningJson(tuning: Tuning) {
  const { rule, group, chosen, cases, unjudged, rows, now, advice } = tuning
  const { kind, ...details } = advice
  return {
    rule: rule.id,
    source: group.source,
    subject: chosen.name,
    operator: chosen.operator,
    hits: total(tuning, 'hit'),
    misses: total(tuning, 'miss'),
    status: kind,
    current: { threshold: chosen.value ?? null, ...now },
    recommended: kind === 'recommended' ? details : null,
    thresholds: rows.map(({ threshold: from, to, ...counts }) => ({ from, to, ...counts })),
    cases: cases.map(({ name, origin, expect, value = null }) => ({ name, origin, expect, value })),
    unjudged,
  }
}
