// The plain calls in a Python or JavaScript file. A file says far more than a line of inline code does, so here a
// call's arguments are worked out, and not guessed from the strings among them.

import { among } from '../base/table.ts'
import { known, textsOf, unknown, type Value } from '../programs/value.ts'
import { runShell } from '../shell/bash.ts'
import { changeDirectory } from '../shell/builtins.ts'
import { runCommand } from '../shell/run.ts'
import { cwdOf, deeper, isVetted, lookup, type Scope, subshell } from '../shell/scope.ts'
import { atPosition, attributed } from '../shell/script-files.ts'
import { lineFinder, type TextFile } from '../tasks/step.ts'
import {
  followCode,
  followFileCall,
  followQuery,
  isString,
  noteFlows,
  obtainedAt,
  TOKEN,
  type Verb,
  verbAt,
} from './inline.ts'
import { unreachedLines } from './unreached.ts'
import { evaluate, isRequire, itemsOf, type Names } from './values.ts'

/** A larger file is a bundle, and costs more to read than a shell script of its size. */
const MAX_CODE_CHARS = 2 ** 17
const MAX_EXPRESSION_TOKENS = 200
/** Beyond this, that a file both fetches and runs something says nothing of whether it runs what it fetched. */
const MAX_TOKENS_OF_ONE_JOB = 400

const OUTLETS = 'print pprint log stdout write fetch requests httpx urlopen socket copy copyfile copyFileSync'

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
const PYTHON_COMMENT = `("""[^]*?"""|'''[^]*?'''|${STRING})|#.*`
/** A regular expression goes with the comments, since a quote in it starts no string. */
const JAVASCRIPT_COMMENT = String.raw`(\x60(?:[^\x60\\]|\\[^])*\x60|${STRING})|//.*|/\*[^]*?(?:\*/|$)|^#!.*|(?<=[(,=:!&|] ?)/(?:[^/\\\n]|\\.){1,200}/`

interface Source {
  tokens: string[]
  positions: number[]
  modules: Set<string>
  names: Names
  /** The text of its imports. */
  imports: string
}

function readSource(scope: Scope, { path, text }: TextFile, isPython: boolean): Source {
  const comments = new RegExp(isPython ? PYTHON_COMMENT : JAVASCRIPT_COMMENT, 'g')
  const code = text.replace(comments, (found, kept) => kept ?? found.replace(/./g, ' '))
  const [tokens, positions] = [[] as string[], [] as number[]]
  const unreached = isVetted(scope) ? unreachedLines(code, textsOf(lookup(scope, '@')?.items ?? [])) : []
  const lineAt = lineFinder(code)
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if (unreached[lineAt(index) - 1]) continue
    tokens.push(token)
    positions.push(index)
  }
  const values = new Map(
    Object.entries({ __file__: known(path), __filename: known(path), __dirname: known(`${path}/..`) }),
  )
  const imports = code.match(/\bimport\s*[{(][^})]{0,2000}|\bimport .*|^.{0,200}\brequire\(.{0,40}/gm)?.join(' ') ?? ''
  const names = { values, loops: new Map(), home: scope.place.home, cwd: cwdOf(scope) }
  return { tokens, positions, modules: new Set(), names, imports: imports.replace(/\W+/g, ' ') }
}

/** The tokens from `start` up to the end of the statement, or to the bracket that closes around it. */
function expressionAt(tokens: string[], start: number, isBracketed: boolean): string[] {
  const taken: string[] = []
  let depth = 0
  for (const token of tokens.slice(start, start + MAX_EXPRESSION_TOKENS)) {
    if (among('( [ {', token)) depth++
    if (among(') ] }', token)) depth--
    if (depth < 0 || (depth === 0 && !isBracketed && (token === '\n' || among('; ,', token)))) return taken
    if (token !== '\n') taken.push(token)
  }
  return start + MAX_EXPRESSION_TOKENS < tokens.length ? [] : taken
}

/** The chain that a method at `at` is called on, as in `(home / 'a').unlink()`. */
function receiverAt(tokens: string[], at: number): string[] {
  let start = at - 1
  for (let depth = 0; start > Math.max(0, at - MAX_EXPRESSION_TOKENS); start--) {
    const token = tokens[start - 1] as string
    if (token === ')') depth++
    else if (token === '(' && depth > 0) depth--
    else if (depth === 0 && (!/^[\w.]/.test(token) || among('with await return', token))) break
  }
  return tokens.slice(start, at - 1)
}

const unknownName = (): Value => unknown(0, '$value')

const isArrowAt = (tokens: string[], at: number): boolean =>
  tokens[at + 1] === ')' && tokens[at + 2] === '=' && tokens[at + 3] === '>'

/** A parameter hides whatever had its name. `at` is the name before the brackets, or the last one in them. */
function shadowParameters(tokens: string[], at: number, { values, loops }: Names): void {
  const parameters = tokens[at + 1] === '(' ? itemsOf(expressionAt(tokens, at + 2, true)) : [[tokens[at]]]
  for (const [name = ''] of parameters) {
    loops.delete(name)
    if (values.has(name)) values.set(name, unknownName())
  }
}

function noteName(scope: Scope, { tokens, names, modules }: Source, at: number): void {
  const [before = '', name = '', next] = [tokens[at - 1], tokens[at], tokens[at + 1]]
  if (!/^[\w$]/.test(name) || among('. :', before)) return
  if (next === 'as' && among('os subprocess shutil promises', name)) modules.add(tokens[at + 2] ?? '')
  if (before === 'for' || next === 'of') {
    const list = expressionAt(tokens, at + 2, false)
    const { items = [] } = evaluate(list.at(-1) === ':' ? list.slice(0, -1) : list, names)
    // Which of a search's files the loop's body acts on is not certain.
    names.loops.set(name, items.some(({ glob }) => glob) && isVetted(scope) ? [] : items)
  }
  if (among('for as', before) || next === 'of' || (next === '+' && tokens[at + 2] === '='))
    names.values.set(name, unknownName())
  if (among('def function', before) || name === 'function' || isArrowAt(tokens, at)) shadowParameters(tokens, at, names)
  // A type may stand before the sign.
  const sign = next === ':' ? at + 3 : at + 1
  if (tokens[sign] !== '=' || among('= >', tokens[sign + 1] ?? '') || among('( ,', before)) return
  const expression = expressionAt(tokens, sign + 1, false)
  names.loops.delete(name)
  if (isRequire(expression[0])) return
  names.values.set(name, names.values.has(name) && isVetted(scope) ? unknownName() : evaluate(expression, names))
}

/** The names as they are in each round of a loop whose variable the tokens use. */
function roundsOf(tokens: string[], names: Names): Names[] {
  const name = tokens.find((token) => names.loops.get(token)?.length) ?? ''
  return names.loops.get(name)?.map((item) => ({ ...names, values: new Map(names.values).set(name, item) })) ?? [names]
}

function runProgram(scope: Scope, items: string[][], names: Names): void {
  const [first = unknown(), second] = items.slice(0, 2).map((item) => evaluate(item, names))
  const settings = items.slice(1).flatMap((item) => (item[0] === '{' ? itemsOf(item.slice(1, -1)) : [item]))
  const folder = settings.find(([name]) => name === 'cwd')
  const inner = subshell(scope)
  if (folder) changeDirectory(inner, evaluate(folder.length > 1 ? folder.slice(2) : folder, names))
  if (first.items || second?.items) runCommand(inner, first.items ?? [first, ...(second?.items ?? [])])
  else if (first.text !== '$value') runShell(inner, first)
}

function followCallAt(scope: Scope, { tokens, names }: Source, at: number, verb: Verb, measured: boolean): Value {
  const inner = expressionAt(tokens, at + 2, true)
  const items = itemsOf(inner)
  scope.budget.spend('commands')
  if (verb === 'run') runProgram(scope, items, names)
  if (among('run eval fetch decode', verb)) return known('')
  const isPathMethod =
    tokens[at - 1] === '.' && /^(unlink|open|rename|chmod)$|_(text|bytes)$/.test(tokens[at] as string)
  const receiver = isPathMethod ? evaluate(receiverAt(tokens, at), names) : undefined
  const isOfPath = receiver && (receiver.text !== '$value' || /_(text|bytes)$/.test(tokens[at] as string))
  const values = items.map((item) => evaluate(item[1] === '=' ? item.slice(2) : item, names))
  const paths = isOfPath ? [receiver, ...values] : values
  // These remove a folder only if it is empty.
  if (among('rmdir removedirs', tokens[at] as string) && !inner.includes('recursive')) return known('')
  return followFileCall(scope, verb, paths, { recursive: inner.includes('recursive'), measured }) ?? known('')
}

/** A bare name is the library's only if it is imported. A file's own `run` is taken to run what it is given. */
function libraryVerb(source: Source, at: number): Verb | undefined {
  const { tokens, imports } = source
  const name = tokens[at] as string
  const verb = verbAt(source, at)
  if (!verb || verb === 'fetch' || verb === 'decode') return verb
  if (tokens[at + 1] !== '(' || among('def function', tokens[at - 1] ?? '')) return undefined
  if (tokens[at - 1] === '.' || among('open eval exec', name) || among(imports, name)) return verb
  return verb === 'run' && /subprocess|child_process/.test(imports) ? verb : undefined
}

function followSource(scope: Scope, source: Source, stdin: Value): Value {
  const { tokens, positions } = source
  const followsData = tokens.length <= MAX_TOKENS_OF_ONE_JOB && !isVetted(scope)
  // A program that only loads a file shows nothing of it.
  const measured = !followsData || !tokens.some((token) => among(OUTLETS, token))
  let obtained = 0
  let evaluatesAt: Scope | undefined
  for (const [at, position] of positions.entries()) {
    noteName(scope, source, at)
    const verb = libraryVerb(source, at)
    if (followsData) obtained |= obtainedAt({ ...scope, stdin }, tokens, at, verb)
    if (tokens[at + 1] !== '(') continue
    const here = atPosition(scope, position)
    followQuery(here, tokens, at)
    const used = verb ? [tokens[at - 2] ?? '', ...expressionAt(tokens, at + 2, true)] : []
    for (const names of verb ? roundsOf(used, source.names) : [])
      obtained |= attributed(here, () => followCallAt(here, { ...source, names }, at, verb as Verb, measured)).from
    if (among('run eval', verb ?? '') && !isString(tokens[at + 2]) && tokens[at + 2] !== '[') evaluatesAt = here
  }
  if (!followsData) return unknown()
  return attributed(evaluatesAt ?? scope, () => noteFlows(scope, obtained, evaluatesAt !== undefined))
}

/** Files in the other scripting languages are read as inline code is, and so only if they are not settled. */
export function followCodeFile(outer: Scope, { path, text }: TextFile): Value {
  const hint = `${outer.via.at(-1)} ${path.slice(-4)} ${text.startsWith('#!') ? text.slice(0, 40) : ''}`
  const isPython = /python|pypy|\bpy\b|\buv\b/.test(hint)
  const start = text.length > MAX_CODE_CHARS ? text.slice(0, text.lastIndexOf('\n', MAX_CODE_CHARS) + 1) : text
  if (start !== text) outer.scripts.isCut = true
  if (!isPython && !/node|bun|deno|\b[mc]?[jt]sx?\b/.test(hint))
    return isVetted(outer) ? unknown() : attributed(outer, () => followCode(atPosition(outer, 0), known(start)))
  const scope = deeper(outer, { indirect: true, stdin: known('') })
  return followSource(scope, readSource(scope, { path, text: start }, isPython), outer.stdin)
}
