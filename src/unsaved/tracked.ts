// What git holds of one file. These answers start no process, so any call can afford them.
import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { type Checkout, checkoutAround, nameIn } from '../git/checkout.ts'
import { entryNamed, hasCachedTree, type Index, type IndexEntry, withIndex } from './git-index.ts'

const MAX_HASHED_BYTES = 64 * 2 ** 20

/** Some builds of git keep whole seconds only. */
const isSameTime = (noted: number, actual: number): boolean =>
  Math.abs(noted - actual) < 0.002 || noted === Math.floor(actual / 1e3) * 1e3

/** Whether a file or a link holds the content that git knows by this id. */
export function hasId(path: string, stats: Stats, id: string): boolean {
  if (stats.size > MAX_HASHED_BYTES || !(stats.isFile() || stats.isSymbolicLink())) return false
  const content = stats.isSymbolicLink() ? readlinkSync(path, 'buffer') : readFileSync(path)
  // Loaded only now, since it costs start-up time.
  const { createHash }: typeof import('node:crypto') = require('node:crypto')
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256')
  return hash.update(`blob ${content.length}\0`).update(content).digest('hex') === id
}

/** Whether a file holds what its index entry does. It is read only if its size and times leave that open. */
export function matchesEntry(path: string, stats: Stats, entry: IndexEntry, indexWrittenMs: number): boolean {
  if (!entry.id) return false
  const isSameSize = entry.size === stats.size % 2 ** 32
  // Git notes a size of 0 for a file that it must look at again.
  if (!isSameSize && entry.size !== 0) return false
  const isUntouched = isSameTime(entry.modifiedMs, stats.mtimeMs) && isSameTime(entry.changedMs, stats.ctimeMs)
  // A change in the same tick as the index was written leaves the times as they were.
  if (isSameSize && isUntouched && stats.mtimeMs < indexWrittenMs) return true
  return hasId(path, stats, entry.id)
}

function holdsOfEntry(path: string, test: (entry: IndexEntry, index: Index, checkout: Checkout) => boolean): boolean {
  const checkout = checkoutAround(dirname(path))
  if (!checkout) return false
  const holds = withIndex(checkout.gitDir, (index) => {
    const entry = entryNamed(index, nameIn(checkout, path))
    return entry !== undefined && test(entry, index, checkout)
  })
  return holds ?? false
}

/** Whether git tracks the file at an absolute path, which is spelled with `/` and leads through no link. */
export const isTracked = (path: string): boolean => holdsOfEntry(path, () => true)

/** Whether git tracks any file beneath a folder. */
export function holdsTracked(folder: string): boolean {
  const checkout = checkoutAround(dirname(folder))
  if (!checkout) return false
  return withIndex(checkout.gitDir, (index) => index.entries(`${nameIn(checkout, folder)}/`, 1).length > 0) ?? false
}

/** Whether an entry cannot have been staged since the last commit or checkout. */
function isCommitted(entry: IndexEntry, index: Index, { gitDir }: Checkout): boolean {
  const headMovedMs = lstatSync(`${gitDir}/logs/HEAD`, { throwIfNoEntry: false })?.mtimeMs ?? 0
  return entry.changedMs < headMovedMs || hasCachedTree(index, dirname(entry.name))
}

/** Whether a file is as it was committed. Where only reading the commit could tell, the answer is no. */
export const isCommittedUnchanged = (path: string): boolean =>
  holdsOfEntry(
    path,
    (entry, index, checkout) =>
      matchesEntry(path, lstatSync(path), entry, index.writtenMs) && isCommitted(entry, index, checkout),
  )
