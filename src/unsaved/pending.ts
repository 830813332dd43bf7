// The files that `git add` or `git commit` would take in, told without starting git. It may name too many.
import { dirname } from 'node:path'
import { entryAt, walk } from '../base/disk.ts'
import { type Checkout, nameIn } from '../git/checkout.ts'
import { hasCachedTree, type IndexEntry, withIndex } from './git-index.ts'
import { isIgnored } from './ignore.ts'

const MAX_ENTRIES = 20_000
const MAX_UNTRACKED = 500

/** Which files to take: those with changes in the index, those with changes on disk, and new ones. */
export interface Taking {
  staged?: boolean
  modified?: boolean
  untracked?: boolean
  /** New files count even if they are ignored. */
  forced?: boolean
}

function mayBeModified(path: string, entry: IndexEntry, indexWrittenMs: number): boolean {
  const stats = entryAt(path)
  if (!stats) return false
  return stats.size !== entry.size || Math.abs(stats.mtimeMs - entry.modifiedMs) >= 1 || stats.mtimeMs >= indexWrittenMs
}

function untrackedAt(top: string, checkout: Checkout, entries: IndexEntry[], forced = false): string[] {
  const tracked = new Set(entries.map(({ name }) => name))
  for (const name of tracked) tracked.add(dirname(name))
  const found: string[] = []
  const visit = (path: string, isFolder: boolean) => {
    const name = nameIn(checkout, path)
    if (name && !tracked.has(name) && (path.endsWith('/.git') || (!forced && isIgnored(path, isFolder)))) return 'skip'
    if (!isFolder && !tracked.has(name)) found.push(path)
    return found.length < MAX_UNTRACKED ? 'enter' : 'stop'
  }
  const stats = entryAt(top)
  if (stats && visit(top, stats.isDirectory()) === 'enter' && stats.isDirectory())
    walk(top, (path, entry) => visit(path, entry.isDirectory()), MAX_ENTRIES)
  return found
}

/** The files at or beneath a path that git would take in. Staged ones come newest first. */
export function pendingAt(top: string, checkout: Checkout, taking: Taking): string[] {
  const name = nameIn(checkout, top)
  const pathOf = (entry: IndexEntry) => `${checkout.root}/${entry.name}`
  const indexed = withIndex(checkout.gitDir, (index) => {
    const isAt = (entry: IndexEntry) => !name || entry.name === name || entry.name.startsWith(`${name}/`)
    const entries = index.entries(name, MAX_ENTRIES).filter(isAt)
    const isUnchanged = new Map<string, boolean>()
    const mayBeStaged = (entry: IndexEntry) => {
      const folder = dirname(entry.name)
      if (!isUnchanged.has(folder)) isUnchanged.set(folder, hasCachedTree(index, folder))
      return !isUnchanged.get(folder)
    }
    const modified = taking.modified ? entries.filter((it) => mayBeModified(pathOf(it), it, index.writtenMs)) : []
    const staged = taking.staged && !hasCachedTree(index, '.') ? entries.filter(mayBeStaged) : []
    return { entries, changed: [...modified, ...staged.sort((a, b) => b.changedMs - a.changedMs)] }
  })
  const { entries = [], changed = [] } = indexed ?? {}
  const isWhole = entries.length < MAX_ENTRIES
  const untracked = taking.untracked && isWhole ? untrackedAt(top, checkout, entries, taking.forced) : []
  return [...changed.map(pathOf), ...untracked]
}
