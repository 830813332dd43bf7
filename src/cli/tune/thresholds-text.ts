// Edits the `thresholds` setting in a rule file's text, and leaves every other byte.
import { isDeepStrictEqual } from 'node:util'
import { isMap, isScalar, type Node, type Range, type YAMLMap } from 'yaml'
import { attempt } from '../../base/files.ts'
import { newlineOf } from '../../install/json-text.ts'
import { parseYaml } from '../../install/yaml-hooks.ts'

const rangeOf = (node: unknown): Range => (node as Node).range as Range

const splice = (text: string, from: number, to: number, added: string): string =>
  text.slice(0, from) + added + text.slice(to)

const indentAt = (text: string, at: number): string => ' '.repeat(at - text.lastIndexOf('\n', at) - 1)

/** Adds lines after the one that holds an offset. */
function withLines(text: string, at: number, lines: string[]): string {
  const newline = newlineOf(text)
  const ended = text === '' || text.endsWith('\n') ? text : text + newline
  const end = ended.indexOf('\n', at) + 1
  return splice(ended, end, end, lines.map((line) => line + newline).join(''))
}

/** Written as JSON, which suits a YAML file too. */
function withFlowEntry(text: string, map: YAMLMap, key: string, value: unknown): string {
  const at = rangeOf(map)[0] + 1
  return splice(text, at, at, `"${key}": ${JSON.stringify(value)}${map.items.length > 0 ? ', ' : ''}`)
}

function withThreshold(text: string, id: string, value: number): string {
  const root = parseYaml(text).contents
  const entry = `${id}: ${value}`
  const pair = isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === 'thresholds') : undefined
  if (!pair) {
    if (isMap(root) && root.flow) return withFlowEntry(text, root, 'thresholds', { [id]: value })
    const indent = isMap(root) ? indentAt(text, rangeOf(root)[0]) : ''
    return withLines(text, text.length - 1, [`${indent}thresholds:`, `${indent}  ${entry}`])
  }
  const [keyStart] = rangeOf(pair.key)
  const map = pair.value
  if (!isMap(map)) return withLines(text, keyStart, [`${indentAt(text, keyStart)}  ${entry}`])
  const old = map.get(id, true)
  if (old) return splice(text, rangeOf(old)[0], rangeOf(old)[1], String(value))
  if (map.flow) return withFlowEntry(text, map, id, value)
  return withLines(text, rangeOf(map.items.at(-1)?.value)[0], [indentAt(text, rangeOf(map)[0]) + entry])
}

/** The text with these thresholds, or nothing if its layout or aliases do not allow just that change. */
export function withThresholdsSetting(text: string, values: Record<string, number>): string | undefined {
  return attempt(() => {
    const edited = Object.entries(values).reduce((last, [id, value]) => withThreshold(last, id, value), text)
    const before = parseYaml(text).toJS()
    const wanted = { ...before, thresholds: { ...before?.thresholds, ...values } }
    return isDeepStrictEqual(parseYaml(edited).toJS(), wanted) ? edited : undefined
  })
}
