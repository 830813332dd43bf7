// The lines that a call adds to files and takes from them.

import { type Fields, type HookEvent, isAfterTool, isFields } from '../base/event.ts'
import { attempt, readIfPresent } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import type { Edit } from '../programs/spec.ts'
import { parsePatch } from '../shell/patch.ts'
import type { Effects } from './effects.ts'

/** A line that only moves within its file, or is indented anew, is in neither list. */
export interface LineChanges extends Versions {
  path: string
  added: string[]
  removed: string[]
}

/** Gives a file's text from before the call, or nothing for a new file. */
export type TextBefore = (path: string) => string | undefined

/** A file's two texts, or as much of them as is known. */
interface Versions {
  before: string
  after: string
}

/** The lines of one text that another lacks, or has less often. */
function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>()
  for (const line of other.split('\n')) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1)
  return text.split(/\r?\n/).filter((line) => {
    const left = counts.get(line.trim()) ?? 0
    counts.set(line.trim(), left - 1)
    return left <= 0 && line.trim() !== ''
  })
}

function cellSource(notebook: string, id: string): string {
  const cells: unknown = attempt(() => JSON.parse(notebook))?.cells
  const isNamed = (cell: Fields | null, index: number) => cell?.id === id || `cell-${index}` === id
  return Array.isArray(cells) ? [cells.find(isNamed)?.source ?? []].flat().join('') : ''
}

function applied({ before, after }: Versions, { text, old = '', replaces }: Edit): Versions {
  if (replaces === 'lines') return { before, after: after.replace(/.+/g, (line) => (line.includes(old) ? '' : line)) }
  if (!replaces || !old || !after.includes(old)) return { before: `${before}\n${old}`, after: `${after}\n${text}` }
  return { before, after: replaces === 'all' ? after.replaceAll(old, () => text) : after.replace(old, () => text) }
}

/** Each write of a whole file is compared by itself, since a later one may be in a branch that does not run. */
function versionsOf(edits: Edit[], original: string): Versions[] {
  const versions = [{ before: original, after: original }]
  for (const edit of edits) {
    const old = edit.cell === undefined ? edit.old : cellSource(original, edit.cell)
    if (edit.replaces === 'whole') versions.push({ before: original, after: edit.text })
    else versions.push(applied(versions.pop() as Versions, { ...edit, old }))
  }
  return versions
}

/** What the edits come to, for each file. */
export function lineChangesFrom(edits: Edit[], textBefore: TextBefore): LineChanges[] {
  const byPath = new Map<string, Edit[]>()
  for (const edit of edits) byPath.set(edit.path, [...(byPath.get(edit.path) ?? []), edit])
  return Array.from(byPath, ([path, own]) => {
    const needsOriginal = own.some(({ replaces, cell }) => replaces ?? cell)
    const versions = versionsOf(own, (needsOriginal && textBefore(path)) || '')
    return {
      path,
      ...(versions.at(-1) as Versions),
      added: versions.flatMap(({ before, after }) => linesOnlyIn(after, before)),
      removed: versions.flatMap(({ before, after }) => linesOnlyIn(before, after)),
    }
  })
}

/** After the tool the disk holds the new text, and only the host can say what was there. */
function textBeforeIn({ hook_event_name, tool_response }: HookEvent): TextBefore {
  if (!isAfterTool(hook_event_name)) return readIfPresent
  const original = isFields(tool_response) ? (tool_response.originalFile ?? tool_response.original_file) : undefined
  return () => (typeof original === 'string' ? original : undefined)
}

/** Works the changes out on first use. */
export function lazyLineChanges(edits: Edit[], event: HookEvent): (textBefore?: TextBefore) => LineChanges[] {
  let changes: LineChanges[] | undefined
  return (textBefore) => {
    if (textBefore) return lineChangesFrom(edits, textBefore)
    changes ??= lineChangesFrom(edits, textBeforeIn(event))
    return changes
  }
}

const textUnder = (fields: Fields, key: RegExp): string | undefined =>
  Object.entries(fields).find(
    (entry): entry is [string, string] => key.test(entry[0]) && typeof entry[1] === 'string',
  )?.[1]

/** The replacements that an edit tool asks for: its own, or those in its list. */
export function replacementsIn(input: Fields): Omit<Edit, 'path'>[] {
  if (input.edit_mode === 'delete') return []
  const cell = typeof input.cell_id === 'string' && input.edit_mode !== 'insert' ? input.cell_id : undefined
  return [input, input.edits, input.edit]
    .flat()
    .filter(isFields)
    .flatMap((edit) => {
      const text = textUnder(edit, /^new(_?(str|string|text|source))?$/i)
      const old = textUnder(edit, /^old(_?(str|string|text))?$/i)
      if (text === undefined) return []
      return cell ? { text, cell } : { text, old, replaces: edit.replace_all ? ('all' as const) : ('first' as const) }
    })
}

/** A text without the lines that its diff removes or only shows as context. */
function withoutOldLines(text: string): string {
  const start = text.search(/^(?:@@|\*\*\* (?:Update|Delete) File)/m)
  return start < 0 ? text : text.slice(0, start) + text.slice(start).replace(/^[- ].*/gm, '')
}

/** The parts of an event in which a secret is new. An edit's result repeats the old text, so it does not count. */
export function addedBy({ tool_input: input = {}, tool_response, prompt, text }: HookEvent): unknown[] {
  const patch = typeof input.patch === 'string' ? input.patch : undefined
  if (patch) return [withoutOldLines(patch)]
  const edits = replacementsIn(input).filter(({ old }) => old !== undefined)
  if (edits.length === 0) return [input, tool_response, prompt, text && withoutOldLines(text)]
  const changes = lineChangesFrom(
    edits.map((edit) => ({ ...edit, path: '' })),
    () => undefined,
  )
  return changes.map(({ added }) => added.join('\n'))
}

/** What a diff under review changes. Its paths start at the project root, as git prints them. */
export function effectsOfDiff(text: string, { root }: Place): Effects {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with an escape
  const files = parsePatch(text.replace(/\x1b\[[\d;]*m/g, ''))
  const inProject = (path: string) => absolute(path, absolute(root, '/'))
  const writes = files.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path)).map(inProject)
  const deletes = files.filter(({ change }) => change === 'delete').map(({ path }) => inProject(path))
  const edits = files.map((file) => ({
    path: inProject(file.movedTo ?? file.path),
    text: file.added,
    old: file.removed,
  }))
  const lines = () => lineChangesFrom(edits, () => undefined)
  return { commands: [], reads: [], writes, deletes, opaque: false, readonly: writes.length === 0, lines }
}
