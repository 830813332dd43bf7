// The value of an expression, as far as it is built from strings, well-known paths and the names that hold those.

import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWhollyUnknown, joined, known, unknown, type Value, withText } from '../programs/value.ts'
import { expressionAt, isStringToken, itemsOf, receiverAt, splitAt, stringIn, TOKEN } from './tokens.ts'

const MAX_DEPTH = 16
const MAX_VALUE_LENGTH = 4096

/** What the names in a program stand for. */
export interface Names {
  values: Map<string, Value>
  /** What each variable of a loop over a list takes in turn. */
  loops: Map<string, Value[]>
  home: string
  cwd: string
}

const MODULES = `os fs glob path posix pathlib Path process env environ tempfile import meta require new await Deno Bun shlex
  ENV Dir File`
/** They join paths, or leave a path or a command as it is. */
const JOINS = `join joinpath resolve Path PurePath abspath realpath normpath normalize absolute expanduser expandvars
  expand_path str String toString fileURLToPath split strip trim`
const SEARCHES = 'glob iglob globSync rglob iterdir listdir readdirSync'

/** A regex, because this word as a whole string makes the compiler keep the module loader and 20 MB with it. */
const isRequire = (token = ''): boolean => /^require$/.test(token)

const unknownValue = (): Value => unknown(0, '$value')

/** Text with a value in the place of each match. */
function filled(text: string, placeholder: RegExp, valueFor: (source: string, index: number) => Value): Value {
  return joined(text.split(placeholder).map((part, at) => (at % 2 ? valueFor(part, at >> 1) : known(part))))
}

function stringValue(token: string, isFormatted: boolean, names: Names, depth: number): Value {
  if (token[0] !== '`' && !isFormatted) return known(stringIn(token))
  const placeholder = isFormatted ? /\{([^{}]*)\}/ : /\$\{([^{}]*)\}/
  return filled(stringIn(token), placeholder, (source) => expressionValue(source.match(TOKEN) ?? [], names, depth + 1))
}

/** Python's `%` and `format`. */
const formatted = (template: Value, args: Value[]): Value =>
  filled(template.text, /(%[sd]|\{\w*\})/, (_, index) => args[index] ?? unknownValue())

function pathFrom(parts: Value[], name: string, { home, cwd }: Names): Value {
  const start = parts.findLastIndex(({ text }) => name !== 'join' && text[0] === '/')
  const path = parts.length > 0 ? joined(parts.slice(Math.max(0, start)), '/') : known(cwd)
  const prefix = name.startsWith('expand') ? /^(~|\$HOME|\$\{HOME\})(?=\/|$)/.exec(path.text)?.[0] : undefined
  return prefix ? withText(path, home + path.text.slice(prefix.length)) : path
}

const folderAbove = (path: Value | undefined, { cwd }: Names): Value =>
  path && !path.unknown ? withText(path, absolute(`${path.text}/..`, cwd)) : unknownValue()

/** A glob for what one of the `SEARCHES` gives. */
function foundBy(name: string, operands: Value[]): Value {
  if (among('listdir readdirSync', name)) return known('?*')
  if (name === 'iterdir') return joined([...operands, known('?*')], '/')
  const parts = operands.filter((operand, at) => at === 0 || !operand.unknown)
  return joined(name === 'rglob' ? [...parts.slice(0, -1), known('**'), ...parts.slice(-1)] : parts, '/')
}

/** The first link of a chain that is no module, if it is a variable or one of the paths that every language offers. */
function startOfChain(name: string, args: Value[] | undefined, names: Names): Value | undefined {
  if (names.values.has(name) && !args) return names.values.get(name)
  const variable = among('get getenv environ env ENV $ENV', name) ? args?.[0]?.text : name
  if (among('HOME USERPROFILE', variable ?? '') || (args && among('home homedir', name))) return known(names.home)
  if (args && among('cwd getcwd', name)) return known(names.cwd)
  if (args && among('tmpdir gettempdir mkdtemp mkdtempSync', name)) return known('/tmp/tmp.XXXXXX')
  return undefined
}

/** One link of a chain such as `Path.home().parent`. A module gives nothing. */
function followLink(receiver: Value | undefined, name: string, args: Value[] | undefined, names: Names) {
  const operands = [receiver ?? [], args ?? []].flat()
  const start = receiver ? undefined : startOfChain(name, args, names)
  if (start) return start
  if (among('dirname parent', name)) return folderAbove(operands[0], names)
  if (receiver && name === 'parents' && /^\d$/.test(args?.[0]?.text ?? ''))
    return folderAbove(joined([receiver, known('/..'.repeat(Number(args?.[0]?.text)))]), names)
  if (receiver && name === 'format' && !receiver.unknown) return formatted(receiver, args ?? [])
  if (!receiver && args && among('sorted list set', name)) return args[0]
  if (args && among(SEARCHES, name)) return { ...unknownValue(), items: [{ ...foundBy(name, operands), glob: true }] }
  if (args && among(JOINS, name) && !(receiver && name === 'join')) return pathFrom(operands, name, names)
  return !receiver && among(MODULES, name) && (!args || isRequire(name)) ? undefined : unknownValue()
}

function term(tokens: string[], names: Names, depth: number): Value {
  const [first = '', second = ''] = tokens
  const valuesIn = (bracketed: string[]) =>
    itemsOf(bracketed.slice(1, -1)).map((item) => expressionValue(item, names, depth + 1))
  if (among('f r b rf fr', first) && isStringToken(second))
    return stringValue(second, first.includes('f'), names, depth)
  if (tokens.length === 1 && /^\d+$/.test(first)) return known(first)
  if (first === '[' && tokens.at(-1) === ']') return { ...unknownValue(), items: valuesIn(tokens) }
  if (first === 'import' && second === '.') return names.values.get(`__${tokens[4]}`) ?? unknownValue()
  let value: Value | undefined
  for (const [at, link] of splitAt(tokens, '.').entries()) {
    const [name = '', ...rest] = link.slice(at > 0 || among('new await', first) ? 1 : 0)
    if (name === '(' && at === 0) value = tupleOrValue(valuesIn(link))
    // In Perl and PHP a dot joins strings.
    else if (isStringToken(name)) value = joined([value ?? [], stringValue(name, false, names, depth)].flat())
    else if (rest.length > 0 && (!among('( [ {', rest[0] as string) || splitAt(rest, '( [').length > 2))
      return unknownValue()
    else value = followLink(value, name, rest.length > 0 ? valuesIn(rest) : undefined, names)
  }
  return value ?? unknownValue()
}

const tupleOrValue = (items: Value[]): Value | undefined => (items.length > 1 ? { ...unknownValue(), items } : items[0])

function combined(left: Value, operator: string | undefined, right: Value): Value {
  if (operator === '%') return left.unknown ? unknownValue() : formatted(left, right.items ?? [right])
  if (left.items) return { ...left, items: [...left.items, ...(right.items ?? [right])].slice(0, MAX_VALUE_LENGTH) }
  return joined([left, right], operator === '/' ? '/' : '')
}

export function expressionValue(tokens: string[], names: Names, depth = 0): Value {
  if (depth > MAX_DEPTH) return unknownValue()
  const [first = [], ...rest] = splitAt(tokens, '+ / %')
  let value = term(first, names, depth)
  for (const [operator, ...operand] of rest) value = combined(value, operator, term(operand, names, depth))
  // The folder above an unknown one is not the working directory.
  const isLost = value.unknown && value.text.includes('/..')
  return isLost || value.text.length > MAX_VALUE_LENGTH ? unknownValue() : value
}

/** A parameter hides whatever had its name. `at` is the name before the brackets, or the last one in them. */
function shadowParameters(tokens: string[], at: number, { values, loops }: Names): void {
  const parameters = tokens[at + 1] === '(' ? itemsOf(expressionAt(tokens, at + 2)) : [[tokens[at]]]
  for (const [name = ''] of parameters) {
    loops.delete(name)
    if (values.has(name)) values.set(name, unknownValue())
  }
}

/** What a loop goes over, if the name at `at` is its variable. */
function loopedList(tokens: string[], at: number): string[] | undefined {
  if (tokens[at - 1] === 'for' || tokens[at + 1] === 'of') return expressionAt(tokens, at + 2, ': ; if')
  const method = at - (tokens[at - 2] === '(' ? 3 : 2)
  return tokens[method] === 'forEach' && tokens[at - 1] === '(' ? receiverAt(tokens, method) : undefined
}

/** Notes what the name at `at` is given, if anything. Code that people have vetted counts only where that is certain. */
export function noteName(tokens: string[], at: number, names: Names, isVetted: () => boolean): void {
  const [before = '', name = '', next] = [tokens[at - 1], tokens[at], tokens[at + 1]]
  if (!/^[\w$]/.test(name) || before === '.' || name === 'for') return
  const isArrow = next === ')' && tokens[at + 2] === '=' && tokens[at + 3] === '>'
  if (among('def function', before) || name === 'function' || isArrow) shadowParameters(tokens, at, names)
  const list = loopedList(tokens, at)
  if (list) {
    const { items = [] } = expressionValue(list, names)
    // Which of a search's files the loop's body acts on is not certain.
    names.loops.set(name, items.some(({ glob }) => glob) && isVetted() ? [] : items)
  }
  if (list || before === 'as' || (next === '+' && tokens[at + 2] === '=')) names.values.set(name, unknownValue())
  // A type may stand before the sign.
  const sign = next === ':' ? at + 3 : at + 1
  if (tokens[sign] !== '=' || among('= >', tokens[sign + 1] ?? '') || among('( , :', before)) return
  const expression = expressionAt(tokens, sign + 1, '; ,')
  names.loops.delete(name)
  const value = names.values.has(name) && isVetted() ? unknownValue() : expressionValue(expression, names)
  const isModule = isRequire(expression[0]) && isWhollyUnknown(value)
  if (!isModule) names.values.set(name, value)
}

/** Follows something once for each round of a loop whose variable the tokens use, or else once. */
export function eachRound(tokens: string[], { loops, values }: Names, follow: () => Value): Value[] {
  const name = tokens.find((token) => loops.get(token)?.length)
  if (!name) return [follow()]
  const outputs = (loops.get(name) ?? []).map((item) => {
    values.set(name, item)
    return follow()
  })
  values.set(name, unknownValue())
  return outputs
}
