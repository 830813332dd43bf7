// What a turn changed on disk, found by listing the files that Stop rules watch before and after it.
import { entryAt, walk } from '../base/disk.ts'
import { among } from '../base/table.ts'

const MAX_ENTRIES = 100_000
/** Tools fill these by themselves, and they can be huge. */
const SKIPPED = `.git .xiangxin node_modules .venv venv .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache .gradle .next .nuxt
  .turbo .cache .terraform`

/** The size and time of each file, by the extent that holds it. An extent that is too large to list is left out. */
export type Snapshot = Record<string, Record<string, string>>

const topOf = (extent: string): string => extent.replace(/(\/\*\*?)+$/, '')

function filesIn(extent: string): Record<string, string> | undefined {
  const top = topOf(extent)
  const levels = extent.endsWith('/**') ? Infinity : extent.split('/').length
  const files: Record<string, string> = {}
  const note = (path: string) => {
    const stats = entryAt(path)
    if (stats && !stats.isDirectory()) files[path.slice(top.length)] = `${stats.size} ${stats.mtimeMs} ${stats.mode}`
  }
  if (!top.includes('/')) return undefined
  if (top === extent) note(top)
  const isWhole =
    top === extent ||
    walk(
      top,
      (path, entry) => {
        if (!entry.isDirectory()) note(path)
        return among(SKIPPED, entry.name) || path.split('/').length >= levels ? 'skip' : 'enter'
      },
      MAX_ENTRIES,
    )
  return isWhole ? files : undefined
}

export function takeSnapshot(extents: string[]): Snapshot {
  const listed = [...new Set(extents)].map((extent) => [extent, filesIn(extent)] as const)
  return Object.fromEntries(listed.flatMap(([extent, files]) => (files ? [[extent, files]] : [])))
}

/** The files that differ from a snapshot, those of them that are gone, and the extents that could be compared. */
export function changesSince(snapshot: Snapshot): { writes: string[]; deletes: string[]; compared: string[] } {
  const now = takeSnapshot(Object.keys(snapshot))
  const changes = Object.entries(now).flatMap(([extent, after]) => {
    const before = snapshot[extent] ?? {}
    const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name])
    return names.map((name) => ({ path: topOf(extent) + name, isGone: !after[name] }))
  })
  return {
    writes: changes.map(({ path }) => path),
    deletes: changes.filter(({ isGone }) => isGone).map(({ path }) => path),
    compared: Object.keys(now),
  }
}
