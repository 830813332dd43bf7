import { Failure, UsageError } from '../../base/failure.ts'
import { type Expression, partsOf } from '../../rules/language/expression.ts'
import type { Rule } from '../../rules/language/rule.ts'
import { type Threshold, thresholdsIn } from '../../rules/language/thresholds.ts'

/** The thresholds that `tune` moves, as one number. */
export interface Chosen {
  thresholds: Threshold[]
  name: string
  operator: Threshold['operator']
  /** Absent while they differ. */
  value?: number
  /** The least and the most that they are compared with. */
  range: Range
}

type Range = [low: number, high: number]

function rangeOf(part: Expression, rule: Rule): Range {
  if (part.kind === 'literal') return [Number(part.value), Number(part.value)]
  if (part.kind === 'binary') {
    const [[a, b], [c, d]] = [rangeOf(part.left, rule), rangeOf(part.right, rule)]
    return part.operator === '-' ? [a - d, b - c] : [a + c, b + d]
  }
  const [name = '', field = 'score'] = part.kind === 'name' ? part.path : []
  const question = rule.questions?.[name]
  return [0, question?.type === 'score' && field === 'score' ? question.criteria.length - 1 : 1]
}

/** Thresholds can share a number if they have one scale, and raising any of them moves the rule the same way. */
function areAlike(thresholds: Threshold[], rule: Rule): boolean {
  const negated = partsOf(rule.condition as Expression).flatMap((part) => (part.kind === 'not' ? partsOf(part) : []))
  const kinds = thresholds.map(({ subject, operator, literal }) => {
    const negations = negated.filter((part) => part === literal).length
    return [operator[0], negations, ...rangeOf(subject, rule)].join()
  })
  return new Set(kinds).size === 1
}

/** The threshold that `on` names, or else all of the rule's. */
export function chooseThresholds(rule: Rule, on?: string): Chosen {
  const all = thresholdsIn(rule)
  if (all.length === 0)
    throw new Failure(`the rule ${rule.id} has no threshold: its \`when\` compares no answer with a number`)
  const thresholds = all.filter(({ name }, index) => on === undefined || on === name || on === String(index + 1))
  const [first] = thresholds
  if (!first || !areAlike(thresholds, rule)) {
    const choices = all.map((it, index) => `\n  --on ${index + 1}  ${it.name} ${it.operator} ${it.value}`)
    throw new UsageError(`choose one of the thresholds of ${rule.id}:${choices.join('')}`)
  }
  return {
    thresholds,
    name: thresholds.map(({ name }) => name).join(', '),
    operator: first.operator,
    value: thresholds.every(({ value }) => value === first.value) ? first.value : undefined,
    range: rangeOf(first.subject, rule),
  }
}
