import { absolute } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { lineChangesFrom } from '../shell/edits.ts'
import { parsePatch } from '../shell/patch.ts'
import type { Effects } from './effects.ts'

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
