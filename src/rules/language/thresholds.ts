import { type Expression, partsOf } from './expression.ts'
import type { Config, Rule } from './rule.ts'

const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const
type Comparison = keyof typeof MIRRORED

/** A comparison of answers with a number, turned so that the answers are on the left. */
export interface Threshold {
  subject: Expression
  /** The subject as text, such as `risk.p.deny`. */
  name: string
  operator: Comparison
  value: number
  literal: Extract<Expression, { kind: 'literal' }>
}

function nameOf(part: Expression): string {
  if (part.kind === 'binary') return `${nameOf(part.left)} ${part.operator} ${nameOf(part.right)}`
  if (part.kind === 'name') return part.path.join('.')
  return part.kind === 'literal' ? String(part.value) : '…'
}

/** The thresholds that a condition sets on the named questions, in the order written. */
export function thresholdsOf(condition: Expression | undefined, questions: string[]): Threshold[] {
  const isAnswer = (part: Expression) => part.kind === 'name' && questions.includes(part.path[0] ?? '')
  const found = (subject: Expression, operator: Comparison, literal: Expression): Threshold[] =>
    literal.kind === 'literal' && typeof literal.value === 'number' && partsOf(subject).some(isAnswer)
      ? [{ subject, name: nameOf(subject), operator, value: literal.value, literal }]
      : []
  return (condition ? partsOf(condition) : []).flatMap((part) => {
    if (part.kind !== 'binary' || !(part.operator in MIRRORED)) return []
    const operator = part.operator as Comparison
    return [...found(part.left, operator, part.right), ...found(part.right, MIRRORED[operator], part.left)]
  })
}

/** The rule with some of its thresholds changed. Its condition keeps the offsets of the old text. */
export function withThresholds(rule: Rule, thresholds: Threshold[], value: number): Rule {
  const literals = thresholds.map(({ literal }) => literal).sort((a, b) => b.at - a.at)
  const when = literals.reduce((text, { at, end }) => text.slice(0, at) + value + text.slice(end), rule.when ?? '')
  const condition = structuredClone(rule.condition) as Expression
  for (const part of partsOf(condition))
    if (part.kind === 'literal' && literals.some(({ at }) => at === part.at)) part.value = value
  return { ...rule, when, condition }
}

/** All the thresholds of a rule. */
export const thresholdsIn = ({ condition, questions = {} }: Rule): Threshold[] =>
  thresholdsOf(condition, Object.keys(questions))

/** A built-in pack's rules under the `thresholds` setting, which names a rule or else its pack. */
export function tunedRules(
  { source, rules }: Pick<Config, 'source' | 'rules'>,
  thresholds: Record<string, number> | undefined,
): Rule[] {
  if (!thresholds) return rules
  return rules.map((rule) => {
    const value = thresholds[rule.id] ?? thresholds[source]
    return value === undefined ? rule : withThresholds(rule, thresholdsIn(rule), value)
  })
}
