// Make's variables and functions. A value becomes shell text, in which what is not known stands as a shell expansion.
import { absolute, baseName } from '../base/paths.ts'
import { among, table } from '../base/table.ts'
import { fromEnvironment, MAX_DEPTH, MAX_VALUE_LENGTH, UNKNOWN, wordsIn } from './step.ts'

export interface Variable {
  text: string
  isExpanded?: boolean
}

export interface Expansion {
  lookup(name: string): Variable | undefined
  /** A variable's value in the environment, if it is set. */
  inherited(name: string): string | undefined
  /** In a condition, a variable that nothing sets is taken to be empty. */
  isCondition?: boolean
  /** Is told of each `$(shell …)`. */
  runs(command: string): void
  cwd: string
  depth: number
  /** Shared by all expansions, since a few lines can name one another without end. */
  budget: { references: number }
}

export const isKnown = (text: string): boolean => !text.includes('$')

/** The first of some characters from `start` on that is outside all brackets, or -1. */
export function indexOutside(text: string, wanted: string, start = 0): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    const char = text[at] as string
    if (depth === 0 && wanted.includes(char)) return at
    if (char === '(' || char === '{') depth++
    else if ((char === ')' || char === '}') && depth > 0) depth--
  }
  return -1
}

export function splitArguments(text: string): string[] {
  const parts: string[] = []
  let start = 0
  for (let comma = indexOutside(text, ','); comma >= 0; comma = indexOutside(text, ',', start)) {
    parts.push(text.slice(start, comma))
    start = comma + 1
  }
  return [...parts, text.slice(start)]
}

/** What the `%` of a pattern stands for in a word, if the word fits. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [head = '', tail] = pattern.split('%')
  if (tail === undefined) return word === pattern ? '' : undefined
  const fits = word.length >= head.length + tail.length && word.startsWith(head) && word.endsWith(tail)
  return fits ? word.slice(head.length, word.length - tail.length) : undefined
}

const eachWord = (text: string, change: (word: string) => string): string =>
  wordsIn(text).map(change).filter(Boolean).join(' ')

const substituted = (from: string, to: string, text: string): string =>
  eachWord(text, (word) => {
    const stem = stemOf(from, word)
    return stem === undefined ? word : to.replace('%', () => stem)
  })

const fitsAny = (patterns: string, word: string): boolean =>
  wordsIn(patterns).some((pattern) => stemOf(pattern, word) !== undefined)

const textFunctions = table<(first: string, second: string, third: string) => string>(() => ({
  strip: (text) => wordsIn(text).join(' '),
  sort: (text) => [...new Set(wordsIn(text))].sort().join(' '),
  subst: (from, to, text) => (text.length * to.length > MAX_VALUE_LENGTH * 16 ? UNKNOWN : text.split(from).join(to)),
  patsubst: (from, to, text) => substituted(from.trim(), to.trim(), text),
  addprefix: (prefix, text) => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: (suffix, text) => eachWord(text, (word) => word + suffix.trim()),
  filter: (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? word : '')),
  'filter-out': (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? '' : word)),
  findstring: (part, text) => (text.includes(part) ? part : ''),
  firstword: (text) => wordsIn(text)[0] ?? '',
  lastword: (text) => wordsIn(text).at(-1) ?? '',
  dir: (text) => eachWord(text, (word) => word.slice(0, word.lastIndexOf('/') + 1) || './'),
  notdir: (text) => eachWord(text, baseName),
  basename: (text) => eachWord(text, (word) => word.replace(/\.[^./]*$/, '')),
}))

/** An expansion in which some further variables are set. */
export function withValues(outer: Expansion, values: Record<string, string>): Expansion {
  const lookup = (name: string) =>
    Object.hasOwn(values, name) ? { text: values[name] as string, isExpanded: true } : outer.lookup(name)
  return { ...outer, lookup }
}

function variableValue(name: string, within: Expansion): string {
  const variable = within.lookup(name)
  if (variable) return variable.isExpanded ? variable.text : expand(variable.text, within)
  return within.isCondition && isKnown(name) ? (within.inherited(name) ?? '') : fromEnvironment(name)
}

function shellOutput(command: string, within: Expansion): string {
  within.runs(command)
  return command.trim() === 'pwd' ? within.cwd : `$( ${command})`
}

function callFunction(name: string, rest: string, within: Expansion): string {
  if (name === 'shell') return shellOutput(expand(rest, within), within)
  const args = splitArguments(rest)
  const arg = (index: number) => expand(args[index] ?? '', within)
  if (name === 'if') {
    const condition = expand(args[0] ?? '', asCondition(within)).trim()
    return isKnown(condition) ? arg(condition ? 1 : 2) : UNKNOWN
  }
  if (name === 'or') return arg(expand(args[0] ?? '', asCondition(within)).trim() ? 0 : 1)
  if (name === 'call') {
    const values = Object.fromEntries(args.map((_, index) => [index, arg(index)]))
    return variableValue(values[0]?.trim() ?? '', withValues(within, values))
  }
  if (name === 'foreach') {
    const [variable, list, body] = [arg(0).trim(), arg(1), args.slice(2).join(',')]
    return eachWord(isKnown(list) ? list : UNKNOWN, (word) => expand(body, withValues(within, { [variable]: word })))
  }
  const values = [arg(0), arg(1), arg(2)] as const
  if (among('info warning error eval', name)) return ''
  if (values.some((value) => value.includes('$(') || value.includes(UNKNOWN))) return UNKNOWN
  // The shell's glob matches the same files.
  if (name === 'wildcard') return within.isCondition ? UNKNOWN : values[0]
  if (name === 'abspath' || name === 'realpath')
    return eachWord(values[0], (word) => (isKnown(word) ? absolute(word, within.cwd) : word))
  return textFunctions(name)?.(...values) ?? UNKNOWN
}

function reference(body: string, within: Expansion): string {
  if (within.depth > MAX_DEPTH || --within.budget.references < 0) return UNKNOWN
  const called = /^([a-z-]+)[ \t]+/.exec(body)
  if (called) return callFunction(called[1] as string, body.slice(called[0].length), within)
  const [name = '', from, to] = expand(body, within).split(/[:=]/)
  const value = variableValue(name, within)
  if (from === undefined || to === undefined) return value
  if (!isKnown(value)) return UNKNOWN
  return from.includes('%') ? substituted(from, to, value) : substituted(`%${from}`, `%${to}`, value)
}

export const asCondition = (within: Expansion): Expansion => ({ ...within, isCondition: true })

export function expand(text: string, outer: Expansion): string {
  const within = { ...outer, depth: outer.depth + 1 }
  let result = ''
  let start = 0
  for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', start)) {
    const next = text[at + 1] ?? '$'
    const isBracketed = next === '(' || next === '{'
    const end = isBracketed ? indexOutside(text, next === '(' ? ')' : '}', at + 2) : at + 1
    if (end < 0) return result + text.slice(start, at) + UNKNOWN
    result += text.slice(start, at)
    result += next === '$' ? '$' : reference(isBracketed ? text.slice(at + 2, end) : next, within)
    if (result.length > MAX_VALUE_LENGTH) return UNKNOWN
    start = end + 1
  }
  return result + text.slice(start)
}
