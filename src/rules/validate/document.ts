import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml'
import { messageOf } from '../../base/failure.ts'
import { LINE_KEYS, SELECTOR_KEYS } from '../language/rule.ts'
import { unquoted } from './as-meant.ts'
import { fullWidthProblem, fullWidthSyntax, withFullWidthHint } from './full-width.ts'
import { ConfigError } from './read.ts'
import { isRepeated, isWithinLimits, linkAliases, MAX_DEPTH, MAX_VALUES, pairIn } from './yaml-tree.ts'

/** Keys and indexes from the top of a file down to one value. */
export type Location = (string | number)[]

/** One thing wrong with a rule file. `at` is an offset into the value; `key` points at its key instead. */
export interface Problem {
  location: Location
  message: string
  at?: number
  key?: boolean
}

const MAX_SHOWN = 10

// YAML would turn `run: [sleep, 1.50]`, `id: 007` or `when: true` into something other than what was typed.
const TEXT_KEYS = ['id', 'profile', 'when', 'message', 'description', 'model', 'run', 'reaches', 'with']
const TYPED_AS_TEXT = new Set([...TEXT_KEYS, ...SELECTOR_KEYS, ...LINE_KEYS])

function keepAsText(node: unknown): void {
  if (isSeq(node)) node.items.forEach(keepAsText)
  else if (isScalar(node) && ['number', 'boolean'].includes(typeof node.value)) node.value = node.source
}

/** Finds slips that are valid YAML with another meaning, and keeps text fields as text. */
function findSlips(document: Document, text: string): [number, string][] {
  const slips: [number, string][] = []
  visit(document, {
    Pair(_, pair, path) {
      const { key, value } = pair
      const parent = path.at(-1)
      if (isScalar(key) && isMap(parent) && isRepeated(parent, pair))
        slips.push([key.range?.[0] ?? 0, 'Map keys must be unique'])
      if (isCollection(key))
        slips.push([(key.range?.[0] ?? 1) - 1, 'a value that starts with {{ needs quotes around it'])
      if (!isScalar(key) || path.length > 5) return
      if (TYPED_AS_TEXT.has(String(key.value))) keepAsText(value)
      for (const item of isSeq(value) ? value.items : [value]) {
        const problem = isScalar(item) && fullWidthProblem(String(key.value), unquoted(String(item.value)))
        if (problem) slips.push([item.range?.[0] ?? 0, problem])
      }
      const isProse = key.value === 'message' || key.value === 'description'
      const start = isScalar(value) && value.type === 'PLAIN' && !isProse ? value.range?.[0] : undefined
      if (start !== undefined && /[“‘]/.test(text.charAt(start)))
        slips.push([start, 'this value starts with a curly quote. Use a straight one'])
    },
  })
  return slips
}

const SYNTAX_HINTS: Record<string, string> = {
  TAG_RESOLVE_FAILED: 'a value that starts with ! needs quotes around it',
  BAD_ALIAS: 'a value that starts with * or & needs quotes around it, unless it names an anchor',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put quotes around a value that holds ": "',
  MULTIPLE_DOCS: 'a rule file is one YAML document; remove the extra ---',
}

function childOf(node: Node | null, step: Location[number], wantsKey?: boolean): unknown {
  if (isSeq(node)) return node.items[step as number]
  const pair = isMap(node) ? pairIn(node, String(step)) : undefined
  return wantsKey ? pair?.key : (pair?.value ?? pair?.key)
}

/** The offset in the text of the word at `at` in a scalar's value, whose quotes and escapes may have shifted it. */
function offsetWithin(scalar: Scalar, text: string, start: number, at: number): number {
  const [word = ''] = String(scalar.value)
    .slice(at)
    .split(/[\s"'\\]/, 1)
  const found = text.indexOf(word, start + at)
  return found >= 0 && found <= (scalar.range?.[1] ?? 0) ? found : start
}

/** The offset of a value, or of the nearest thing around it that stands in the text. */
function offsetIn(document: Document, text: string, { location, at, key }: Omit<Problem, 'message'>): number {
  let node = document.contents as Node | null
  let offset = node?.range?.[0] ?? 0
  for (const [index, step] of location.entries()) {
    if (isAlias(node)) node = node.resolve(document) ?? null
    node = childOf(node, step, key && index === location.length - 1) as Node | null
    if (!node) return offset
    offset = node.range?.[0] ?? offset
  }
  return at !== undefined && isScalar(node) ? offsetWithin(node, text, offset, at) : offset
}

/** Pasted text brings odd spaces, which YAML would read as part of a key or value. Lines and columns stay as they are. */
export const asPlainYaml = (text: string): string =>
  text
    .replace(/^\uFEFF/, '')
    .replace(/\r(?!\n)/g, '\n')
    .replace(/^[ \xa0]*(?:-[ \xa0]+)?(?:\w+:[ \xa0]+)?/gm, (start) => start.replaceAll('\xa0', ' '))

/** A YAML or JSON text as a value, with the means to say where in the text something is. */
export function readDocument(withMark: string, source: string) {
  const text = asPlainYaml(withMark)
  const lineCounter = new LineCounter()
  const failure = (found: [number, string][]): ConfigError => {
    const lines = found.slice(0, MAX_SHOWN).map(([offset, message]) => {
      const { line, col } = lineCounter.linePos(offset)
      return `${source}:${line || 1}:${line ? col : 1}: ${withFullWidthHint(message)}`
    })
    const rest = found.length > MAX_SHOWN ? [`… and ${found.length - MAX_SHOWN} more`] : []
    return new ConfigError([...new Set(lines), ...rest].join('\n'))
  }
  const guarded = <T>(step: () => T): T => {
    try {
      return step()
    } catch (error) {
      throw failure([[0, error instanceof RangeError ? `nesting is past the limit of ${MAX_DEPTH}` : messageOf(error)]])
    }
  }

  const document = guarded(() =>
    parseDocument(text, {
      merge: true,
      uniqueKeys: false,
      resolveKnownTags: false,
      lineCounter,
      prettyErrors: false,
      logLevel: 'error',
    }),
  )
  const undecodable = text.search(/[\0\uFFFD]/)
  if (undecodable >= 0) throw failure([[undecodable, 'this is not UTF-8 text. Save the file as UTF-8']])
  const [error] = [...document.errors, ...document.warnings]
  const fullWidth = (error || isScalar(document.contents)) && fullWidthSyntax(text)
  if (fullWidth) throw failure([fullWidth])
  if (error) {
    const hint = SYNTAX_HINTS[error.code]
    throw failure([[error.pos[0], hint ? `${error.message.split(';')[0]} (${hint})` : error.message]])
  }
  const slips = guarded(() => findSlips(document, text))
  for (const offset of linkAliases(document)) slips.push([offset, SYNTAX_HINTS.BAD_ALIAS as string])
  if (slips.length > 0) throw failure(slips)
  const tooLarge = `with its aliases expanded, the file is past the limit of ${MAX_VALUES} values or ${MAX_DEPTH} levels`
  if (!isWithinLimits(document)) throw failure([[0, tooLarge]])
  const value: unknown = guarded(() => document.toJS({ maxAliasCount: -1 }))

  const offsetOf = (problem: Omit<Problem, 'message'>) => offsetIn(document, text, problem)
  return {
    value,
    lineOf: (location: Location): number => lineCounter.linePos(offsetOf({ location })).line,
    failure: (problems: Problem[]): ConfigError =>
      failure(problems.map((it): [number, string] => [offsetOf(it), it.message]).sort((a, b) => a[0] - b[0])),
  }
}
