import { isFields } from '../../base/event.ts'
import { matchesRegex } from '../../base/regex.ts'

export type Operator = 'or' | 'and' | '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'matches' | '+' | '-'

/** A parsed `when`. `at` and `end` are offsets into its text. */
export type Expression =
  | { kind: 'literal'; value: string | number | boolean | null; at: number; end: number }
  | { kind: 'name'; path: string[]; at: number }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'not'; operand: Expression }
  | { kind: 'binary'; operator: Operator; left: Expression; right: Expression }

/** The third value: an answer or a check's result that we do not have. */
export const UNKNOWN = Symbol('unknown')

/** Gives a name's value: `null` if absent, `UNKNOWN` if still open. */
export type Lookup = (path: string[]) => unknown

function truthOf(value: unknown): boolean | typeof UNKNOWN {
  if (value === UNKNOWN) return UNKNOWN
  return Array.isArray(value) ? value.length > 0 : Boolean(value)
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

const equal = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === 'object' && typeof b === 'object' && textOf(a) === textOf(b))

// Answers have two decimals, so 0.1 + 0.2 must come to 0.3.
const tidy = (sum: number): number => Math.round(sum * 1e9) / 1e9

function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equal(item, part))
  if (typeof part !== 'string') return false
  return typeof whole === 'string' ? whole.includes(part) : isFields(whole) && Object.hasOwn(whole, part)
}

function plus(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return tidy(left + right)
  return typeof left === 'string' && typeof right === 'string' ? left + right : null
}

function minus(left: unknown, right: unknown): unknown {
  if (Array.isArray(left) && Array.isArray(right)) return left.filter((it) => !contains(right, it))
  return typeof left === 'number' && typeof right === 'number' ? tidy(left - right) : null
}

/** Only two numbers or two texts have an order. */
function compare(operator: Operator, left: unknown, right: unknown): boolean {
  if (typeof left !== typeof right || (typeof left !== 'number' && typeof left !== 'string')) return false
  const other = right as typeof left
  if (operator === '<') return left < other
  if (operator === '<=') return left <= other
  return operator === '>' ? left > other : left >= other
}

function apply(operator: Operator, left: unknown, right: unknown): unknown {
  if (operator === '==') return equal(left, right)
  if (operator === '!=') return !equal(left, right)
  if (operator === 'in') return contains(right, left)
  if (operator === 'matches')
    return [left].flat().some((item) => item !== null && matchesRegex(right as string, textOf(item)))
  if (operator === '+') return plus(left, right)
  return operator === '-' ? minus(left, right) : compare(operator, left, right)
}

/** An expression's value, or `UNKNOWN`. */
export function compute(expression: Expression, lookup: Lookup): unknown {
  switch (expression.kind) {
    case 'literal':
      return expression.value
    case 'name':
      return lookup(expression.path)
    case 'list': {
      const items = expression.items.map((item) => compute(item, lookup))
      return items.includes(UNKNOWN) ? UNKNOWN : items
    }
    case 'not': {
      const truth = holds(expression.operand, lookup)
      return truth === UNKNOWN ? UNKNOWN : !truth
    }
    case 'binary': {
      const { operator } = expression
      if (operator === 'and' || operator === 'or') {
        const settles = operator === 'or'
        const left = holds(expression.left, lookup)
        if (left === settles) return settles
        const right = holds(expression.right, lookup)
        return right === settles || left !== UNKNOWN ? right : UNKNOWN
      }
      const [left, right] = [compute(expression.left, lookup), compute(expression.right, lookup)]
      return left === UNKNOWN || right === UNKNOWN ? UNKNOWN : apply(operator, left, right)
    }
  }
}

/** Evaluates a condition in three-valued logic. */
export function holds(expression: Expression, lookup: Lookup): boolean | typeof UNKNOWN {
  return truthOf(compute(expression, lookup))
}

/** An expression and all those inside it. */
export function partsOf(expression: Expression): Expression[] {
  if (expression.kind === 'list') return [expression, ...expression.items.flatMap(partsOf)]
  if (expression.kind === 'not') return [expression, ...partsOf(expression.operand)]
  if (expression.kind === 'binary') return [expression, ...partsOf(expression.left), ...partsOf(expression.right)]
  return [expression]
}
