import type { Expression, Operator } from './expression.ts'

/** What is wrong with a text, and at which offset. */
export class Misread extends Error {
  at: number
  constructor(message: string, at: number) {
    super(message)
    this.at = at
  }
}

// Bounds the depth of every recursion over the tree.
const MAX_TOKENS = 1000

const KEY = /[\p{L}\p{M}\p{N}_]+/uy
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?(?![\p{L}\p{N}_])/iuy
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy
const SPACE = /\s*/y
const COMPARISON = /==|!=|<=|>=|<|>|(?:not\s+)?(?:in|matches)(?![\p{L}\p{N}_])/uy
const OR = /\|\||or(?![\p{L}\p{N}_])/uy
const AND = /&&|and(?![\p{L}\p{N}_])/uy
const NOT = /!(?!=)|not(?![\p{L}\p{N}_])/uy
const SIGN = /[+-]/y
const CONSTANTS: Record<string, boolean | null> = { true: true, false: false, null: null }
export const KEYWORDS = ['and', 'or', 'not', 'in', 'matches', ...Object.keys(CONSTANTS)]

const HINTS: [RegExp, string][] = [
  [/^=/, ' Compare with ==.'],
  [/^["']/, ' This quote is never closed.'],
  [/^[“”‘’\uff01-\uff5e≥≤]/, ' Use the plain ASCII form of this character.'],
  [/^,\d/, ' Write decimals with a point.'],
  [/^%/, ' Write a fraction, such as 0.5.'],
  [/^\{/, ' Names stand bare here, without {{ }}.'],
]

// Other escapes stay as typed, so that "\d" reaches a regex.
const unquote = (quoted: string): string =>
  quoted.slice(1, -1).replace(/\\(["'\\nt])/g, (_, char: string) => ({ n: '\n', t: '\t' })[char] ?? char)

/** Parses a condition, or throws a `Misread`. */
export function parseExpression(text: string): Expression {
  let at = 0
  let tokens = 0

  function skipSpace(): number {
    SPACE.lastIndex = at
    SPACE.test(text)
    at = SPACE.lastIndex
    return at
  }

  function peek(token: RegExp | string): string | undefined {
    if (typeof token === 'string') return text.startsWith(token, at) ? token : undefined
    token.lastIndex = at
    return token.exec(text)?.[0]
  }

  function take(token: RegExp | string): string | undefined {
    skipSpace()
    const found = peek(token)
    if (found === undefined) return undefined
    if (++tokens > MAX_TOKENS) throw new Misread(`the condition is past the limit of ${MAX_TOKENS} tokens`, at)
    at += found.length
    return found
  }

  function expected(what: string): never {
    const rest = text.slice(skipSpace())
    const found = rest ? `"${rest.split(/\s/, 1)[0]?.slice(0, 20)}"` : 'the end'
    throw new Misread(`expected ${what} but found ${found}.${HINTS.find(([start]) => start.test(rest))?.[1] ?? ''}`, at)
  }

  const close = (bracket: string) => take(bracket) ?? expected(`"${bracket}"`)

  function keys(): string[] {
    const path: string[] = []
    for (;;) {
      if (take('.')) path.push(take(KEY) ?? expected('a key'))
      else if (take('[')) {
        const quoted = take(STRING)
        path.push(quoted === undefined ? (take(KEY) ?? expected('a key')) : unquote(quoted))
        close(']')
      } else return path
    }
  }

  function operand(): Expression {
    const start = skipSpace()
    const literal = (value: string | number | boolean | null): Expression => ({
      kind: 'literal',
      value,
      at: start,
      end: at,
    })
    if (take('(')) {
      const inner = either()
      close(')')
      return inner
    }
    if (take('[')) {
      const items: Expression[] = []
      while (!take(']')) {
        items.push(sum())
        if (!take(',') && text[at] !== ']') expected('"," or "]"')
      }
      return { kind: 'list', items }
    }
    if (take('-')) return literal(-Number(take(NUMBER) ?? expected('a number')))
    const number = take(NUMBER)
    if (number) return literal(Number(number))
    const quoted = take(STRING)
    if (quoted) return literal(unquote(quoted))
    const word = take(KEY)
    if (word && Object.hasOwn(CONSTANTS, word)) return literal(CONSTANTS[word] as boolean | null)
    if (word && !KEYWORDS.includes(word)) return { kind: 'name', path: [word, ...keys()], at: start }
    at = start
    return expected('a value')
  }

  function chain(token: RegExp, next: () => Expression, operator?: Operator): Expression {
    let left = next()
    for (let found = take(token); found; found = take(token)) {
      left = { kind: 'binary', operator: operator ?? (found as Operator), left, right: next() }
    }
    return left
  }

  const sum = (): Expression => chain(SIGN, operand)

  function comparison(): Expression {
    if (take(NOT)) return { kind: 'not', operand: comparison() }
    const left = sum()
    const found = take(COMPARISON)
    if (!found) return left
    const operator = found.replace(/^not\s+/, '') as Operator
    const compared: Expression = { kind: 'binary', operator, left, right: sum() }
    return operator === found ? compared : { kind: 'not', operand: compared }
  }

  const either = (): Expression => chain(OR, () => chain(AND, comparison, 'and'), 'or')

  const expression = either()
  if (skipSpace() < text.length) expected('"and", "or" or the end')
  return expression
}
