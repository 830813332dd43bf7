import { type Expression, partsOf } from '../../rules/language/expression.ts'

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
  return part.kind === 'name' ? part.path.join('.') : part.kind === 'literal' ? String(part.value) : '…'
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

/** The condition's text with one threshold changed. */
export const withThreshold = (when: string, { literal }: Threshold, value: number): string =>
  when.slice(0, literal.at) + String(value) + when.slice(literal.end)
