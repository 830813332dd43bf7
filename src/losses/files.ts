// What deleting, overwriting and moving files would lose.

import { readFileSync } from 'node:fs'
import { checkDeadline } from '../base/deadline.ts'
import { entryAt, expandGlob, folderHolds, isFile, isFolder } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { baseName, isAtOrInside, pathWithin } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild, matchesName } from '../base/wildcard.ts'
import { isBuildOutput, isLeftover } from '../undo/build-output.ts'
import { upTo } from '../undo/unsaved.ts'
import { JOURNAL_ENDINGS } from '../undo/versions.ts'
import type { FileChange } from './change.ts'
import { isDisposable, type Listing, type Reach } from './listing.ts'
import type { Surroundings, Tally } from './tally.ts'

const MAX_COMPARED_BYTES = 16 * 2 ** 20
const DATA_WORDS = 'data pgdata db sqlite sqlite3 duckdb csv parquet dump env uploads storage backups'

/** A place on disk from which a change takes files. */
interface Target {
  top: string
  reach?: Reach
  isSearch?: boolean
  /** An earlier command of the call has moved it to where the change is. */
  isMoved?: boolean
}

export interface FileStep {
  change: FileChange
  targets: Target[]
  /** An earlier command of the call has made the folder at its path. */
  isMade: boolean
  /** Whether an earlier command of the call has moved a file out of the way. */
  isMovedAway(path: string): boolean
}

function isSameContent(path: string, other: string, maxBytes = MAX_COMPARED_BYTES): boolean {
  const size = entryAt(path)?.size ?? Infinity
  if (size > maxBytes || size !== entryAt(other)?.size || !isFile(path) || !isFile(other)) return false
  return attempt(() => readFileSync(path).equals(readFileSync(other))) ?? false
}

/** Which files a copy replaces or, as a mirror, deletes. */
function reachOfCopy({ kind, path: top, source, except = [] }: FileChange): Reach | undefined {
  if (!source) return undefined
  return (path) => {
    const rest = path.slice(top.length)
    const isExcepted = (glob: string) =>
      rest.split('/').some((name) => matchesName(baseName(glob.replace(/\/+$/, '')), name))
    const isReplaced = kind === 'delete' || path === top || entryAt(source + rest) !== undefined
    return isReplaced && !except.some(isExcepted) && !isSameContent(path, source + rest)
  }
}

/** Which files a search could turn up, whatever else it tests for. A folder that it finds takes its files along. */
function reachOfSearch(top: string, glob: string): Reach {
  const pattern = glob.replaceAll('**/', '*').toLowerCase()
  const name = glob === `**/${baseName(glob)}` ? baseName(glob).toLowerCase() : undefined
  return (file) => {
    const rest = file.slice(top.length + 1).toLowerCase()
    if (name) return rest.split('/').some((each) => matchesName(name, each))
    return matchesName(pattern, rest) || matchesName(`${pattern}/*`, rest)
  }
}

/** For a search, or a shell's glob that matches nothing or too much to be spelled out. */
function searchFor(path: string): Target[] {
  const names = path.split('/')
  const top = names.slice(0, names.findIndex(isWild)).join('/')
  if (isBuildOutput(path, false, true) || isBuildOutput(path, true, false)) return []
  if (!names.includes('**') && expandGlob(path, checkDeadline)) return []
  return [{ top, reach: reachOfSearch(top, path.slice(top.length + 1)), isSearch: true }]
}

/** Follows a call's changes to files in order, and works out where on disk each one takes files from. */
export function fileTracker(): (change: FileChange) => FileStep {
  /** Where each file or folder that has been moved is on disk, by the place that it was moved to. */
  const moved = new Map<string, string>()
  /** The places that things were moved to, by each folder above them. */
  const movedInto = new Map<string, Set<string>>()
  const movedAwayAt = new Map<string, number>()
  const madeFolders = new Set<string>()
  let steps = 0

  function move({ path, source = path }: FileChange): void {
    const from = moved.get(source) ?? source
    const to = madeFolders.has(path) ? `${path}/${baseName(source)}` : path
    moved.delete(source)
    if (from === to) return void movedAwayAt.delete(from)
    moved.set(to, from)
    if (!movedAwayAt.has(from)) movedAwayAt.set(from, steps)
    for (const folder of upTo(to).slice(1)) movedInto.set(folder, (movedInto.get(folder) ?? new Set()).add(to))
  }

  function targetsOf(change: FileChange): Target[] {
    const { path, recursive, source } = change
    if (madeFolders.has(path) && !recursive) return []
    if (isWild(path) && !entryAt(path)) return searchFor(path)
    const above = upTo(path).flatMap((to) => (moved.has(to) ? moved.get(to) + path.slice(to.length) : []))
    const beneath = recursive ? [...(movedInto.get(path) ?? [])].flatMap((to) => moved.get(to) ?? []) : []
    const brought = [...above, ...beneath].filter((top) => top !== source).map((top) => ({ top, isMoved: true }))
    const parts = isFile(path) ? JOURNAL_ENDINGS.map((part) => ({ top: path + part })) : []
    const all = [{ top: path, reach: reachOfCopy(change) }, ...parts, ...brought]
    return all.filter(({ top }) => recursive || !entryAt(top)?.isDirectory())
  }

  return (change) => {
    const step = ++steps
    if (change.kind === 'mkdir') madeFolders.add(change.path)
    if (change.kind === 'move' && !change.uncertain) move(change)
    return {
      change,
      isMade: madeFolders.has(change.path),
      targets: among('delete overwrite rewrite', change.kind) ? targetsOf(change) : [],
      isMovedAway: (path) => movedAwayAt.size > 0 && upTo(path).some((at) => (movedAwayAt.get(at) ?? step) < step),
    }
  }
}

const isNamedLikeData = (name: string): boolean =>
  name.split(/[/.]/).some((word) => among(DATA_WORDS, word.toLowerCase()))

/** Only outside the project: inside it, `isOwn` is also true of a committed file that the conversation never made. */
const isMadeByConversation = (path: string, { root, ownership }: Surroundings): boolean =>
  !isAtOrInside(path, root) && ownership.isOwn(path)

/** Adds what one change would lose to its tally. */
export function addFileLosses(tally: Tally, step: FileStep, listing: Listing, around: Surroundings): void {
  const { kind, path, source, bulk, recursive, uncertain, scripted } = step.change
  if (kind === 'move' && source && !uncertain) tally.moves.push({ from: source, to: path })
  tally.isUnknown = kind === 'unbounded' || (uncertain && kind !== 'prune')
  tally.isBulk = kind !== 'rewrite' && bulk
  tally.isOwn = kind === 'delete' && (entryAt(path) ? isMadeByConversation(path, around) : step.isMade)
  for (const { top, reach, isSearch, isMoved } of step.targets) {
    const start = tally.files.length
    const reached = listing(tally, top, { reach, deletes: kind === 'delete' })
    const ignored = new Set(scripted ? reached.flatMap((file) => (file.state === 'ignored' ? file.path : [])) : [])
    for (const file of tally.files.slice(start)) {
      // A log that is deleted by name goes unremarked. What has been moved away is kept only in case the move fails.
      file.isOwn ||= (file.isMinor === true && isLeftover(baseName(path))) || (!isMoved && step.isMovedAway(file.path))
      // What a project's own script removes is likely what another of its scripts makes.
      file.isMinor ||= ignored.has(file.path) && !isNamedLikeData(pathWithin(file.path, around.root))
    }
    tally.isBulk ||= recursive && (isFolder(top) || (isMoved && step.targets.length > 2))
    // A search that finds nothing now is likely meant for files that are not there yet, or for another folder.
    if (isSearch && reach && reached.length + tally.unseen.length === 0 && !scripted && kind === 'delete')
      tally.isUnknown ||= !isDisposable(top, around) && !folderHolds(top, reach)
  }
}
