// The value of an expression in Python or JavaScript, as far as it is built from strings and well-known paths.
import { among } from '../base/table.ts'
import { joined, known, unknown, type Value, withText } from '../programs/value.ts'
import { isString, stringOf, TOKEN } from './inline.ts'

const MAX_DEPTH = 16
const MAX_VALUE_LENGTH = 4096

/** What the names in a file stand for. */
export interface Names {
  values: Map<string, Value>
  /** What each variable of a loop over a list takes in turn. */
  loops: Map<string, Value[]>
  home: string
  cwd: string
}

const MODULES =
  'os fs glob path posix pathlib Path process env environ tempfile import meta require new await Deno Bun shlex'
const JOINS = `join joinpath resolve Path PurePath abspath realpath normpath normalize absolute expanduser expandvars str
  String fileURLToPath split`

const SEARCHES = 'glob iglob globSync rglob iterdir listdir readdirSync'

/** A regex, because this word as a whole string makes the compiler keep the module loader and 20 MB with it. */
export const isRequire = (token = ''): boolean => /^require$/.test(token)

const unknownValue = (): Value => unknown(0, '$value')

/** Splits tokens at the separators that are outside all brackets. A separator starts the part that follows it. */
function splitAt(tokens: string[], separators: string): string[][] {
  const parts: string[][] = [[]]
  let depth = 0
  for (const token of tokens) {
    if (depth === 0 && among(separators, token)) parts.push([])
    if (among('( [ {', token)) depth++
    if (among(') ] }', token)) depth--
    parts.at(-1)?.push(token)
  }
  return parts
}

export const itemsOf = (tokens: string[]): string[][] =>
  splitAt(tokens, ',')
    .map((part, at) => part.slice(at === 0 ? 0 : 1))
    .filter((part) => part.length > 0)

function interpolated(token: string, isFormatted: boolean, names: Names, depth: number): Value {
  if (token[0] !== '`' && !isFormatted) return known(stringOf(token))
  const text = token[0] === '`' ? token.slice(1, -1) : stringOf(token)
  const parts = text.split(isFormatted ? /\{([^{}]*)\}/ : /\$\{([^{}]*)\}/)
  return joined(parts.map((part, at) => (at % 2 ? evaluate(part.match(TOKEN) ?? [], names, depth + 1) : known(part))))
}

function pathFrom(parts: Value[], name: string, names: Names): Value {
  const start = parts.findLastIndex(({ text }) => name !== 'join' && text[0] === '/')
  const path = parts.length > 0 ? joined(parts.slice(Math.max(0, start)), '/') : known(names.cwd)
  return name.startsWith('expand')
    ? withText(
        path,
        path.text.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => names.home),
      )
    : path
}

/** A glob for what one of the `SEARCHES` gives. */
function foundBy(name: string, operands: Value[]): Value {
  if (among('listdir readdirSync', name)) return known('?*')
  if (name === 'iterdir') return joined([...operands, known('?*')], '/')
  const parts = operands.filter((operand, at) => at === 0 || !operand.unknown)
  return joined(name === 'rglob' ? [...parts.slice(0, -1), known('**'), ...parts.slice(-1)] : parts, '/')
}

/** One link of a chain such as `Path.home().parent`. Nothing stands for a module. */
function followLink(
  receiver: Value | undefined,
  name: string,
  args: Value[] | undefined,
  names: Names,
): Value | undefined {
  const operands = [receiver ?? [], args ?? []].flat()
  if (!receiver && names.values.has(name) && !args) return names.values.get(name)
  if (!receiver && (among('HOME USERPROFILE', args?.[0]?.text ?? name) || (args && among('home homedir', name))))
    return among('get getenv environ env home homedir HOME USERPROFILE', name) ? known(names.home) : unknownValue()
  if (args && among('cwd getcwd', name)) return known(names.cwd)
  if (args && among('tmpdir gettempdir mkdtemp mkdtempSync', name)) return known('/tmp/tmp.XXXXXX')
  if (among('dirname parent', name))
    return joined([operands[0] ?? names.values.get('__file__') ?? unknownValue(), known('/..')])
  if (args && among(SEARCHES, name)) return { ...unknownValue(), items: [{ ...foundBy(name, operands), glob: true }] }
  if (args && among(JOINS, name) && !(receiver && name === 'join')) return pathFrom(operands, name, names)
  return !receiver && among(MODULES, name) && (!args || isRequire(name)) ? undefined : unknownValue()
}

function term(tokens: string[], names: Names, depth: number): Value {
  const [first = '', second] = tokens
  const valuesIn = (inner: string[]) => itemsOf(inner.slice(1, -1)).map((item) => evaluate(item, names, depth + 1))
  if (tokens.length === 1 && isString(first)) return interpolated(first, false, names, depth)
  if (tokens.length === 2 && among('f r b rf fr', first) && isString(second))
    return interpolated(second as string, first.includes('f'), names, depth)
  if (first === '[' && tokens.at(-1) === ']') return { ...unknownValue(), items: valuesIn(tokens) }
  let value: Value | undefined
  for (const [at, link] of splitAt(tokens, '.').entries()) {
    const [name = '', ...rest] = link.slice(at > 0 || first === 'new' ? 1 : 0)
    if (name === '(' && at === 0) value = valuesIn(link)[0]
    else if (isString(name)) value = interpolated(name, false, names, depth)
    else if (rest.length > 0 && (!among('( [', rest[0] as string) || splitAt(rest, '( [').length > 2))
      return unknownValue()
    else value = followLink(value, name, rest.length > 0 ? valuesIn(rest) : undefined, names)
  }
  return value ?? unknownValue()
}

export function evaluate(tokens: string[], names: Names, depth = 0): Value {
  if (depth > MAX_DEPTH) return unknownValue()
  const parts = splitAt(tokens, '+ /').map((part, at) => {
    const value = term(part.slice(at === 0 ? 0 : 1), names, depth)
    return part[0] === '/' ? joined([known('/'), value]) : value
  })
  const value = joined(parts)
  // The folder above an unknown one is not the working directory.
  const isLost = value.unknown && value.text.includes('/..')
  return isLost || value.text.length > MAX_VALUE_LENGTH ? unknownValue() : value
}
