// Which files at or beneath a path are unsaved. Git is started only for a whole repository that is deleted.
import { readdirSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { checkDeadline } from '../base/deadline.ts'
import { entryAt, exists } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { baseName, isInside } from '../base/paths.ts'
import { type Checkout, checkoutAround, checkoutAt, nameIn } from '../git/checkout.ts'
import type { Git } from '../git/run.ts'
import { holdsNoted, isOlder, type Note, type Past } from './age.ts'
import { isDisposable, isDisposableFile, isDisposableFolder, isMarkedDisposable, type Site } from './disposable.ts'
import { type IndexEntry, withIndex } from './git-index.ts'
import { matchesEntry } from './tracked.ts'

const MAX_ENTRIES = 100_000
const MAX_FILES = 10_000

export interface UnsavedFile {
  path: string
  size: number
  isOlder: boolean
}

/** All that looking for losses needs. */
export interface Inquiry extends Site {
  past: Past
  /** Collects what the conversation must remember if the call goes ahead. */
  note: Required<Note>
  git: Git
}

/** What has been found so far. A search that is cut short still leaves its findings here. */
export interface Survey {
  files: UnsavedFile[]
  /** Whether any file was in reach at all, saved or not. */
  hasMatch?: boolean
  visited: number
}

class TooManyFiles extends Error {}

/** The part of a checkout's index that is at or beneath some path. */
interface Tracking {
  checkout: Checkout
  writtenMs: number
  entries: Map<string, IndexEntry>
}

function trackingOf(checkout: Checkout | undefined, path: string, isFolder: boolean): Tracking | undefined {
  if (!checkout) return undefined
  const name = nameIn(checkout, path)
  return withIndex(checkout.gitDir, (index) => {
    const entries = isFolder ? index.entries(name && `${name}/`, MAX_ENTRIES) : index.entries(name, 1)
    return { checkout, writtenMs: index.writtenMs, entries: new Map(entries.map((entry) => [entry.name, entry])) }
  })
}

/** Adds a file that git cannot bring back. A link or an empty file is kept, but is nobody's work. */
export function addUnsaved(survey: Survey, path: string, stats: Stats, isTracked: boolean, { past }: Inquiry): void {
  if (!stats.isFile() && !stats.isSymbolicLink()) return
  const isWork = stats.isFile() && stats.size > 0 && baseName(path) !== '.git'
  if (survey.files.length >= MAX_FILES) throw new TooManyFiles()
  survey.files.push({ path, size: stats.size, isOlder: isWork && isOlder(path, stats, isTracked, past) })
}

/** Whether every commit and stash of a repository is also on a remote. */
function isPushed({ root, gitDir }: Checkout, { git }: Inquiry): boolean {
  if (!exists(`${gitDir}/objects`) || exists(`${gitDir}/modules`)) return false
  return attempt(() => git(root, ['rev-list', '-n1', '--all', '--not', '--remotes'])) === ''
}

/** Which files are in reach. Without it, all are. */
export type Reach = (path: string) => boolean

/** Adds the unsaved files at or beneath a path. Links are not followed. */
export function surveyPath(survey: Survey, top: string, inquiry: Inquiry, reach?: Reach): void {
  const { past } = inquiry

  function visitFile(path: string, tracking: Tracking | undefined, inDisposable: boolean): void {
    if (reach && !reach(path)) return
    survey.hasMatch = true
    if ((inDisposable || isDisposableFile(baseName(path))) && !past.older.has(path)) return
    const stats = entryAt(path)
    const entry = tracking?.entries.get(nameIn(tracking.checkout, path))
    if (!stats || (tracking && entry && matchesEntry(path, stats, entry, tracking.writtenMs))) return
    addUnsaved(survey, path, stats, entry !== undefined, inquiry)
  }

  function visitFolder(folder: string, outer: Tracking | undefined, inDisposable: boolean): void {
    checkDeadline()
    if (inDisposable && !holdsNoted(past, folder)) return
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
    const checkout = entries.some(({ name }) => name === '.git') ? checkoutAt(folder) : undefined
    // What a repository holds goes with it, unless it is elsewhere too.
    const isHistoryLost = checkout && !reach && isInside(checkout.gitDir, top) && !isPushed(checkout, inquiry)
    const own = isHistoryLost ? undefined : trackingOf(checkout, folder, true)
    const tracking = checkout ? own : outer
    for (const entry of entries) {
      const path = `${folder}/${entry.name}`
      if (++survey.visited > MAX_ENTRIES) throw new TooManyFiles()
      if (!entry.isDirectory()) visitFile(path, tracking, inDisposable)
      else if (entry.name !== '.git' || reach || isHistoryLost)
        visitFolder(path, tracking, inDisposable || isDisposableFolder(path, inquiry) || isMarkedDisposable(path))
    }
  }

  const stats = entryAt(top)
  if (!stats) return
  const isFolder = stats.isDirectory()
  const isSpare = isDisposable(top, isFolder, inquiry) || (isFolder && isMarkedDisposable(top))
  survey.hasMatch ||= isSpare
  if (isSpare && !holdsNoted(past, top)) return
  const tracking = trackingOf(checkoutAround(dirname(top)), top, isFolder)
  if (isFolder) visitFolder(top, tracking, isSpare)
  else visitFile(top, tracking, isSpare)
}
