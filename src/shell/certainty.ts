// In a vetted script only what is certain counts: no unknown value, and no branch that is ruled out.

import type { Case, CaseItem, Command as CommandNode, SyntaxNode, TestExpression, Word } from 'unbash'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { matchesName } from '../base/wildcard.ts'
import { known, unknown, type Value } from '../programs/value.ts'
import { assign, cwdOf, isVetted, lookup, type Scope } from './scope.ts'
import { expandText } from './words.ts'

/** Holds `exit`, `return`, `break` or `continue` once that has surely run. */
const JUMP = Symbol('jump')

export function jumpIn(scope: Scope): string | undefined {
  const jump = scope.script && lookup(scope, JUMP)
  return jump?.text && !jump.unknown ? jump.text : undefined
}

export function noteJump(scope: Scope, jump: string): void {
  if (isVetted(scope)) assign(scope, JUMP, known(jump))
}

/** Goes on after one of some jumps, or after any. */
export function resume(scope: Scope, jumps = 'exit return break continue'): void {
  if (among(jumps, lookup(scope, JUMP)?.text ?? '')) assign(scope, JUMP, known(''))
}

/** A file that is sourced unread, such as `.env`, is where a variable that was left empty gets its value. */
export function forgetEmptyVariables(scope: Scope): void {
  for (let level: Scope | undefined = scope; level; level = level.parent)
    for (const name of level.variables.keys())
      if (typeof name === 'string' && lookup(scope, name)?.text === '') assign(scope, name, unknown(0, `$${name}`))
}

/** A script's arguments, if it is known how many there are. */
export function certainArguments(scope: Scope): Value[] | undefined {
  const items = lookup(scope, '@')?.items
  return items?.some((item) => item.glob || (item.unknown && /^[$`]/.test(item.text))) ? undefined : items
}

/** A word's text, if that is certain and working it out runs nothing. */
function textOf(scope: Scope, word: Word | undefined): string | undefined {
  if (!word || /\$\(|`|<\(/.test(word.text)) return undefined
  const value = expandText(scope, word)
  if (!value.unknown) return value.glob && word.text.includes('$') ? undefined : value.text
  const position = /^\$\{?([1-9])\}?$/.exec(value.text)?.[1]
  return Number(position) > (certainArguments(scope)?.length ?? Infinity) ? '' : undefined
}

const not = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth)

function compared(left: string | undefined, operator: string, right: string | undefined): boolean | undefined {
  if (left === undefined || right === undefined) return undefined
  if (among('= == !=', operator)) return (left === right) === (operator !== '!=')
  if (!/^\d+ \d+$/.test(`${left} ${right}`)) return undefined
  const [a, b] = [Number(left), Number(right)]
  return { '-eq': a === b, '-ne': a !== b, '-lt': a < b, '-le': a <= b, '-gt': a > b, '-ge': a >= b }[operator]
}

/** A file that is there stays there, unless the call changes it. One that is missing may be made by anything. */
function surelyExists(scope: Scope, operator: string, name: string): true | undefined {
  const path = absolute(name, cwdOf(scope))
  const isThere = (operator !== '-d' && scope.disk.isFile(path)) || (operator !== '-f' && scope.disk.isFolder(path))
  return (isThere && !scope.machine.isRemote && !scope.findings.writes.has(path)) || undefined
}

function truthOfWords(scope: Scope, words: (string | undefined)[]): boolean | undefined {
  const [first, second, third] = words
  if (first === '!' && words.length > 1) return not(truthOfWords(scope, words.slice(1)))
  if (words.length === 1) return not(compared(first, '=', ''))
  if (words.length === 2 && among('-z -n', first ?? '')) return compared(second, first === '-z' ? '=' : '!=', '')
  if (words.length === 2 && second && among('-e -f -d', first ?? ''))
    return surelyExists(scope, first as string, second)
  return words.length === 3 ? compared(first, second ?? '', third) : undefined
}

function combined(truths: (boolean | undefined)[], operator: string): boolean | undefined {
  const decisive = operator === '||'
  if (truths.includes(decisive)) return decisive
  return truths.includes(undefined) ? undefined : !decisive
}

function fits(scope: Scope, text: string | undefined, pattern: Word): boolean | undefined {
  const glob = textOf(scope, pattern)
  if (text === undefined || glob === undefined || /[(\\]/.test(pattern.text)) return undefined
  return matchesName(glob, text)
}

function truthOfTest(scope: Scope, test: TestExpression): boolean | undefined {
  switch (test.type) {
    case 'TestUnary':
      return truthOfWords(scope, [test.operator, textOf(scope, test.operand)])
    case 'TestBinary': {
      const left = textOf(scope, test.left)
      if (among('= ==', test.operator)) return fits(scope, left, test.right)
      return test.operator === '!='
        ? not(fits(scope, left, test.right))
        : compared(left, test.operator, textOf(scope, test.right))
    }
    case 'TestLogical':
      return combined(
        test.operands.map((operand) => truthOfTest(scope, operand)),
        test.operator,
      )
    case 'TestNot':
      return test.negations.length === 1 ? not(truthOfTest(scope, test.operand)) : undefined
    case 'TestGroup':
      return truthOfTest(scope, test.expression)
  }
}

function truthOfCommand(scope: Scope, { name, args }: CommandNode): boolean | undefined {
  const mayBeTest = name && (among('[ test true false : getopts', name.value) || name.text.includes('$'))
  if (!mayBeTest || !isVetted(scope)) return undefined
  const program = textOf(scope, name) ?? ''
  if (among('true false :', program)) return program !== 'false'
  if (program === 'getopts')
    return certainArguments(scope)?.[0]?.text[0] === '-' || !certainArguments(scope) ? undefined : false
  if (!among('[ test', program)) return undefined
  const words = args.map((arg) => (arg.type === 'Word' ? textOf(scope, arg) : undefined))
  return truthOfWords(scope, program === '[' ? words.slice(0, -1) : words)
}

/** Whether a condition holds, if this is a vetted script and that is certain. */
export function truthOf(scope: Scope, node: SyntaxNode | undefined): boolean | undefined {
  if (!scope.script) return undefined
  switch (node?.type) {
    case 'CompoundList':
      return node.commands.length === 1 ? truthOf(scope, node.commands[0]) : undefined
    case 'Statement':
      return truthOf(scope, node.command)
    case 'Pipeline': {
      const truth = node.commands.length === 1 ? truthOf(scope, node.commands[0]) : undefined
      return node.prefixes.some(({ type }) => type === 'Negation') ? not(truth) : truth
    }
    case 'AndOr': {
      const [first, ...rest] = node.commands.map((command) => truthOf(scope, command))
      return rest.reduce((truth, next, at) => combined([truth, next], node.operators[at] as string), first)
    }
    case 'TestCommand':
      return isVetted(scope) ? truthOfTest(scope, node.expression) : undefined
    case 'Command':
      return truthOfCommand(scope, node)
    default:
      return undefined
  }
}

/** The arms of a `case` that may run, and whether one of them must. */
export function possibleArms(scope: Scope, { word, items }: Case): { arms: readonly CaseItem[]; exhaustive: boolean } {
  const fallsThrough = items.some(({ terminator }) => terminator?.endsWith('&'))
  if (fallsThrough || !isVetted(scope)) return { arms: items, exhaustive: false }
  const text = textOf(scope, word)
  const truths = items.map(({ pattern }) =>
    combined(
      pattern.map((each) => each.text === '*' || fits(scope, text, each)),
      '||',
    ),
  )
  const last = truths.indexOf(true)
  return { arms: items.filter((_, at) => truths[at] !== false && (last < 0 || at <= last)), exhaustive: last >= 0 }
}
