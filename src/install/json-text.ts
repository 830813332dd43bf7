import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from 'jsonc-parser'
import { Failure } from '../base/failure.ts'

// jsonc-parser's own `modify` reformats neighbouring lines and drops their comments, so we splice at its offsets.

const endOf = (node: Node) => node.offset + node.length
export const splice = (text: string, from: number, to: number, middle = '') =>
  text.slice(0, from) + middle + text.slice(to)
const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? ''

/** The line ending that a file uses. */
export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n')

/** The tree of a JSON object that may hold comments and trailing commas. */
export function parseJson(text: string): Node {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true })
  const [first] = errors
  if (first) {
    const place = `line ${text.slice(0, first.offset).split('\n').length}, column ${first.offset - lineStart(text, first.offset) + 1}`
    throw new Failure(`it is not valid JSON (${printParseErrorCode(first.error)} at ${place})`)
  }
  if (root?.type !== 'object') throw new Failure('it does not hold a JSON object')
  return root
}

/** The value under a key of an object, which must be of the given type. */
export function member(object: Node | undefined, key: string, type: Node['type']): Node | undefined {
  const [property, twin] = object?.children?.filter((child) => child.children?.[0]?.value === key) ?? []
  if (twin) throw new Failure(`it has the key "${key}" twice in one object`)
  const value = property?.children?.[1]
  if (value && value.type !== type) throw new Failure(`its "${key}" is not a JSON ${type}`)
  return value
}

export function holdsComment(text: string, node: Node): boolean {
  const source = text.slice(node.offset, endOf(node))
  return stripComments(source) !== source
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

const indentUnit = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '

const layOut = (text: string, value: unknown, indent: string) =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', newlineOf(text) + indent)

/** The text with one more item at the end of an array, or one more `key` at the end of an object. */
export function appendTo(text: string, parent: Node, value: unknown, key?: string): string {
  const outer = indentAt(text, parent.offset)
  const indent = outer + indentUnit(text)
  const last = parent.children?.at(-1)
  const trailingComma = last && commaAfter(text, last) !== undefined ? ',' : ''
  const item = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${layOut(text, value, indent)}${trailingComma}`
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length
  const closing = last || text.slice(at, endOf(parent)).includes('\n') ? '' : newlineOf(text) + outer
  const added = splice(text, at, at, newlineOf(text) + indent + item + closing)
  return last && !trailingComma ? splice(added, endOf(last), endOf(last), ',') : added
}

/** The text with another value in place of a node. */
export const replaceNode = (text: string, node: Node, value: unknown): string =>
  splice(text, node.offset, endOf(node), layOut(text, value, indentAt(text, node.offset)))

/** The text without an item or property and its comma. Comments around it stay. */
export function removeNode(text: string, node: Node): string {
  const previous = node.parent?.children?.at(-2)
  const after = commaAfter(text, node)
  const rest = after === undefined ? text : splice(text, after, after + 1)
  // The line break before it may end a comment, and then goes only if another follows.
  const gap = text.slice(0, node.offset).trimEnd().length
  const inComment = text
    .slice(lineStart(text, gap), gap)
    .replace(/"(?:[^"\\]|\\.)*"/g, '')
    .includes('//')
  const from = inComment && !/^[ \t]*\r?\n/.test(rest.slice(endOf(node))) ? node.offset : gap
  const removed = splice(rest, from, endOf(node))
  const comma = after === undefined && previous ? commaAfter(text, previous) : undefined
  return comma === undefined ? removed : splice(removed, comma, comma + 1)
}
