// Adds to a rule file's `disable` list by splicing its text, so that comments and layout stay as they are.

import { isDeepStrictEqual } from 'node:util'
import { isMap, parse, parseDocument } from 'yaml'
import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { printable } from '../base/printable.ts'
import { withItemIn } from '../install/yaml-text.ts'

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

function contentOf(text: string): { disable: unknown[]; rest: object } {
  const { disable, ...rest } = parse(text, { merge: true, logLevel: 'error' }) ?? {}
  return { disable: disable ?? [], rest }
}

/** The text with the entry in its `disable` list. Throws if that would change anything else. */
export function withDisabled(text: string, entry: object): string {
  const before = attempt(() => contentOf(text))
  const holdsEntry = (list: unknown[]) => list.some((it) => isDeepStrictEqual(it, entry))
  if (before && holdsEntry(before.disable)) return text
  const root = parseDocument(text).contents
  const item = isMap(root) && root.flow ? jsonOf(entry) : entryText(entry)
  const edited = withItemIn(text, 'disable', { line: `- ${item}`, inline: item, alone: `[${item}]` })
  const after = attempt(() => contentOf(edited))
  const others = after?.disable.filter((it) => !isDeepStrictEqual(it, entry))
  if (after && holdsEntry(after.disable) && isDeepStrictEqual({ ...after, disable: others }, before)) return edited
  throw new Failure(`its layout allows no safe edit. Add this to its "disable" list by hand: ${entryText(entry)}`)
}
