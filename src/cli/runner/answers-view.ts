import { attempt } from '../../base/files.ts'
import type { RuleTrace } from '../../engine/decision.ts'
import { answerValue } from '../../engine/scope.ts'
import { compute } from '../../rules/language/expression.ts'
import { parseExpression } from '../../rules/language/expression-parser.ts'
import { type Threshold, thresholdsOf } from '../../rules/language/thresholds.ts'
import type { Answer } from '../../systemone/protocol.ts'
import { gauge } from '../terminal/charts.ts'
import { tabulated } from '../terminal/table.ts'
import { bold, dim, type Text } from '../terminal/text.ts'
import { styleOf } from './summary.ts'

const MAX_OPTIONS = 5

/** Each number in the answers, with the top of its scale. */
function readingsOf(answers: Record<string, Answer>): [name: string, value: number, top: number][] {
  return Object.entries(answers).flatMap(([name, answer]): [string, number, number][] => {
    if (answer.type === 'noul') return [[name, answer.noul, 1]]
    const options = Object.entries(answer.probabilities ?? {})
    if (answer.type === 'score') return [[name, answer.score, Math.max(options.length - 1, answer.score, 1)]]
    const likeliest = options.sort((a, b) => b[1] - a[1]).slice(0, MAX_OPTIONS)
    return likeliest.map(([option, chance]) => [`${name}.p.${option}`, chance, 1])
  })
}

/** The numbers in a rule's answers, and the thresholds that its condition holds them to. */
function measured({ answers = {}, when }: Partial<RuleTrace>) {
  const thresholds = thresholdsOf(
    attempt(() => (when ? parseExpression(when) : undefined)),
    Object.keys(answers),
  )
  const readings = readingsOf(answers)
  for (const { name, subject } of thresholds) {
    const value = compute(subject, ([question = '', ...keys]) => answerValue(answers[question], keys))
    if (typeof value === 'number' && !readings.some(([known]) => known === name))
      readings.push([name, value, Math.max(1, value)])
  }
  return { thresholds, readings }
}

/** A rule's answers in one line: the numbers that its thresholds are about, or else all of them. */
export function answersText(trace: Partial<RuleTrace>): string {
  const { thresholds, readings } = measured(trace)
  const shown = readings.filter(([name]) => thresholds.length === 0 || thresholds.some((it) => it.name === name))
  return shown.map(([name, value]) => `${name} ${value.toFixed(2)}`).join(', ')
}

/** A rule's answers as gauges, with a mark at each threshold in its condition. */
export function answersView(trace: RuleTrace, indent: number): Text[] {
  const { answers = {}, action } = trace
  const { thresholds, readings } = measured(trace)
  const limitText = ({ operator, value }: Threshold) => `${operator} ${value}`
  const rows = readings.map(([name, value, top]) => {
    const own = thresholds.filter((threshold) => threshold.name === name)
    const drawn = gauge(
      value / top,
      own.map((it) => it.value / top),
      own.length > 0 && action ? styleOf(action) : 'plain',
    )
    const limits = own.length > 0 ? dim(`  threshold ${own.map(limitText).join(', ')}`) : ''
    return [name, bold(value.toFixed(2)), [drawn, limits]]
  })
  const chosen = Object.entries(answers).flatMap(([name, answer]) =>
    answer.type === 'choice' ? [[' '.repeat(indent), `${name} = `, bold(answer.choice)]] : [],
  )
  return [...chosen, ...tabulated(rows, { indent })]
}
