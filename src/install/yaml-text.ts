// Edits YAML by splicing its text, so that comments and layout stay as they are. Callers check the result.
import {
  isAlias,
  isCollection,
  isMap,
  isScalar,
  type Node,
  type Pair,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml'
import { newlineOf, splice } from './json-text.ts'

export const startOf = (node: unknown): number => (node as Node).range?.[0] ?? 0
export const endOf = (node: unknown): number => (node as Node).range?.[1] ?? 0

/** A top-level setting. */
export const settingIn = (root: unknown, name: string): Pair | undefined =>
  isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === name) : undefined

export const withReplaced = (text: string, node: unknown, value: string): string =>
  splice(text, startOf(node), endOf(node), value)

/** The spaces that lead up to a node's column. */
function indentOf(text: string, node: unknown): string {
  const at = startOf(node)
  return ' '.repeat(at - text.slice(0, at).lastIndexOf('\n') - 1)
}

/** Adds a line after the one that a node ends on. */
function withLineAfter(text: string, node: unknown, line: string): string {
  const last = text.slice(0, endOf(node)).trimEnd().length
  const end = last + text.slice(last).search(/\r?\n|$/)
  return splice(text, end, end, newlineOf(text) + line)
}

/** Adds an item at the start of a `[…]` or `{…}`. */
function withFlowItem(text: string, collection: YAMLMap | YAMLSeq, item: string): string {
  const at = startOf(collection) + 1
  const comma = /\s/.test(text.charAt(at)) ? ',' : ', '
  return splice(text, at, at, collection.items.length > 0 ? item + comma : item)
}

/** One item of a list or mapping, spelled for each place where it may have to go. */
interface Item {
  /** On a line of its own. */
  line: string
  /** Between the brackets of a collection. */
  inline: string
  /** As a collection that holds nothing else. */
  alone: string
}

/** Adds an item to a top-level setting, and that setting if the file lacks it. An alias is left as it is. */
export function withItemIn(text: string, name: string, { line, inline, alone }: Item): string {
  const root = parseDocument(text).contents
  const setting = settingIn(root, name)
  if (setting) {
    const { key, value } = setting
    if (isAlias(value)) return text
    if (isCollection(value) && value.flow) return withFlowItem(text, value, inline)
    if (isCollection(value)) return withLineAfter(text, value, indentOf(text, value) + line)
    const isBlank = endOf(value) === startOf(value)
    return isBlank ? withLineAfter(text, key, `${indentOf(text, key)}  ${line}`) : withReplaced(text, value, alone)
  }
  if (isMap(root) && root.flow) return withFlowItem(text, root, `"${name}": ${alone}`)
  const indent = isMap(root) ? indentOf(text, root) : ''
  const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length
  const gap = end > 0 && text[end - 1] !== '\n' ? '\n' : ''
  const lines = `${gap}${indent}${name}:\n${indent}  ${line}\n`
  return splice(text, end, end, lines.replaceAll('\n', newlineOf(text)))
}
