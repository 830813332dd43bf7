// Edits YAML by splicing its text, so that comments and layout stay as they are. Callers check the result.
import { isMap, isScalar, type Node, type Pair, type YAMLMap, type YAMLSeq } from 'yaml'
import { newlineOf, splice } from './json-text.ts'

export const startOf = (node: unknown): number => (node as Node).range?.[0] ?? 0
export const endOf = (node: unknown): number => (node as Node).range?.[1] ?? 0

/** A top-level setting. */
export const settingIn = (root: unknown, name: string): Pair | undefined =>
  isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === name) : undefined

export const withReplaced = (text: string, node: unknown, value: string): string =>
  splice(text, startOf(node), endOf(node), value)

/** The spaces that lead up to a node's column. */
export function indentOf(text: string, node: unknown): string {
  const at = startOf(node)
  return ' '.repeat(at - text.slice(0, at).lastIndexOf('\n') - 1)
}

/** Adds a line after the one that a node ends on. */
export function withLineAfter(text: string, node: unknown, line: string): string {
  const last = text.slice(0, endOf(node)).trimEnd().length
  const end = last + text.slice(last).search(/\r?\n|$/)
  return splice(text, end, end, newlineOf(text) + line)
}

/** Gives a setting that has no value its first line. */
export const withLineUnder = (text: string, { key }: Pair, line: string): string =>
  withLineAfter(text, key, `${indentOf(text, key)}  ${line}`)

/** Adds an item at the start of a `[…]` or `{…}`. */
export function withFlowItem(text: string, collection: YAMLMap | YAMLSeq, item: string): string {
  const at = startOf(collection) + 1
  const comma = /\s/.test(text.charAt(at)) ? ',' : ', '
  return splice(text, at, at, collection.items.length > 0 ? item + comma : item)
}

/** Adds a top-level setting that holds one line or, in a JSON file, `json`. */
export function withSetting(text: string, root: unknown, name: string, value: { line: string; json: string }): string {
  if (isMap(root) && root.flow) return withFlowItem(text, root, `"${name}": ${value.json}`)
  const indent = isMap(root) ? indentOf(text, root) : ''
  const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length
  const gap = end > 0 && text[end - 1] !== '\n' ? '\n' : ''
  const lines = `${gap}${indent}${name}:\n${indent}  ${value.line}\n`
  return splice(text, end, end, lines.replaceAll('\n', newlineOf(text)))
}
