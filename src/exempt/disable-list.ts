// Adds to a rule file's `disable` list by splicing its text, so that comments and layout stay as they are.
import { isDeepStrictEqual } from 'node:util'
import { isMap, isScalar, isSeq, type Node, parse, parseDocument } from 'yaml'
import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { printable } from '../base/printable.ts'
import { newlineOf } from '../install/json-text.ts'

/** JSON is YAML too, once the characters that YAML bars are escaped. */
const jsonOf = (value: unknown): string => printable(JSON.stringify(value))

/** In quotes, unless it is a plain name that is sure to be read as text. */
export const scalarOf = (value: unknown): string =>
  typeof value === 'string' && /^[a-z][\w-]*$/.test(value) && parse(value) === value ? value : jsonOf(value)

/** An entry on one line. */
export const entryText = (entry: object): string =>
  `{${Object.entries(entry)
    .map(([key, value]) => `${key}: ${scalarOf(value)}`)
    .join(', ')}}`

const startOf = (node: unknown): number => (node as Node).range?.[0] ?? 0
const endOf = (node: unknown): number => (node as Node).range?.[1] ?? 0

function spliced(text: string, entry: object): string {
  const root = parseDocument(text).contents
  const pair = isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === 'disable') : undefined
  const list = pair?.value
  const put = (from: number, added: string, to = from) => text.slice(0, from) + added + text.slice(to)
  const indentAt = (at: number) => ' '.repeat(at - text.slice(0, at).lastIndexOf('\n') - 1)
  const linesAfter = (at: number, indent: string, ...lines: string[]) => {
    const last = text.slice(0, at).trimEnd().length
    const end = last + text.slice(last).search(/\r?\n|$/)
    return put(end, lines.map((line) => newlineOf(text) + indent + line).join(''))
  }
  const isJson = isMap(root) && root.flow
  const item = isJson ? jsonOf(entry) : entryText(entry)

  if (isSeq(list) && list.flow) return put(startOf(list) + 1, list.items.length > 0 ? `${item}, ` : item)
  if (isSeq(list)) return linesAfter(endOf(list.items.at(-1)), indentAt(startOf(list)), `- ${item}`)
  if (pair && endOf(list) > startOf(list)) return put(startOf(list), `[${item}]`, endOf(list))
  if (pair) return linesAfter(endOf(pair.key), indentAt(startOf(pair.key)), `  - ${item}`)
  if (isJson) return put(startOf(root) + 1, `"disable": [${item}]${root.items.length > 0 ? ',' : ''}`)
  const indent = isMap(root) ? indentAt(startOf(root)) : ''
  const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length
  const gap = end > 0 && text[end - 1] !== '\n' ? '\n' : ''
  return put(end, `${gap}${indent}disable:\n${indent}  - ${item}\n`.replaceAll('\n', newlineOf(text)))
}

function contentOf(text: string): { disable: unknown[]; rest: object } {
  const { disable, ...rest } = parse(text, { merge: true, logLevel: 'error' }) ?? {}
  return { disable: disable ?? [], rest }
}

/** The text with the entry in its `disable` list. Throws if that would change anything else. */
export function withDisabled(text: string, entry: object): string {
  const before = attempt(() => contentOf(text))
  const holdsEntry = (list: unknown[]) => list.some((it) => isDeepStrictEqual(it, entry))
  if (before && holdsEntry(before.disable)) return text
  const edited = spliced(text, entry)
  const after = attempt(() => contentOf(edited))
  const others = after?.disable.filter((it) => !isDeepStrictEqual(it, entry))
  if (after && holdsEntry(after.disable) && isDeepStrictEqual({ ...after, disable: others }, before)) return edited
  throw new Failure(`its layout allows no safe edit. Add this to its "disable" list by hand: ${entryText(entry)}`)
}
