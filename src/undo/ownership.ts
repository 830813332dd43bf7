// Whose work a file holds. It is the conversation's own only if all its unsaved changes were made during its turns.

import { dirname } from 'node:path'
import { lazily } from '../base/cache.ts'
import { entryAt } from '../base/disk.ts'
import { attempt, readIfPresent, readStored, shortHash, writeStored } from '../base/files.ts'
import { isAtOrInside, isInside } from '../base/paths.ts'
import { type GitBlob, readBlobs } from '../git/objects.ts'
import type { Git } from '../git/run.ts'
import { type Checkpoint, coverOf, type Entry, isWorktree, readCheckpoint } from './checkpoint.ts'
import { type Journal, namedByOthers, startPath } from './journal.ts'
import type { UndoRecord } from './records.ts'
import { MIB, objectPath } from './store.ts'
import { beneathAny, isFolderVersion, type Version, versionAt } from './versions.ts'

/** A file may be written this long after another conversation's call has named it. */
const NAMED_AHEAD_MS = 60_000
/** A checkpoint is taken a moment after its prompt. */
const START_LAG_MS = 2000
/** File times come from a coarser clock than ours. */
const CLOCK_TICK_MS = 10

/** The outcome of a turn's first checkpoint. */
export interface Start {
  id?: string
  failure?: string
}

export const turnStartOf = (home: string, turn: UndoRecord): Start | undefined => readStored(startPath(home, turn))

/** The files that were the conversation's own when its last turn ended, each as it was then. */
type OwnFiles = Record<string, Pick<Version, 'id' | 'size' | 'modifiedMs'>>

const ownFilesPath = (journal: Journal, root: string): string => journal.path(`own-${shortHash(root)}`)

export function writeOwnFiles(journal: Journal, root: string, entries: Entry[]): void {
  const kept = ({ id, size, modifiedMs }: Partial<Version> = {}) => ({ id, size, modifiedMs })
  const files: OwnFiles = Object.fromEntries(entries.map(({ path, version }) => [path, kept(version)]))
  writeStored(ownFilesPath(journal, root), { files })
}

export const isUnsavedFile = ({ version, staged, isSpare }: Entry): boolean =>
  !isSpare && (version ? !isFolderVersion(version) : staged !== undefined)

/** A file keeps these when it is moved. */
export const inodeKeyOf = ({ inode, bornMs, modifiedMs }: Version): string => `${inode} ${bornMs || modifiedMs}`

/** Whether a commit has taken in what a file held earlier: none of those lines is now in the file alone. */
function isCommittedSince(earlier: Entry, committed: GitBlob | undefined, home: string, git: Git): boolean {
  const { id, size = 0 } = earlier.version ?? {}
  if (!id || !committed || committed.id === earlier.committed?.id) return false
  if (committed.id === id) return true
  const [blob] = (size < MIB && attempt(() => readBlobs(git, dirname(earlier.path), [committed.id]))) || []
  const texts = [readIfPresent(objectPath(home, id)), readIfPresent(earlier.path), blob?.toString()]
  const [then, now, saved] = texts.map((text) => (text === undefined ? undefined : new Set(text.split(/\r?\n/))))
  return !!then && !!now && !!saved && [...then].every((line) => saved.has(line) || !now.has(line))
}

/** Whose work the files of one turn's folder hold, by the checkpoint at its start. */
export function ownershipInTurn(journal: Journal, turn: UndoRecord, start: Checkpoint, git: Git) {
  const own = readStored<{ files: OwnFiles }>(ownFilesPath(journal, turn.root))?.files ?? {}
  const moves = journal.list(`notes-${turn.id}`).flatMap((note) => note.moves ?? [])
  const isCovered = coverOf(start)
  const named = namedByOthers(journal, turn.time - NAMED_AHEAD_MS)
  const isNamedByOthers = beneathAny(named.filter((path) => isInside(path, turn.root)))
  const byIdentity = lazily(() => {
    const files = [...start.entries.values()].filter(isUnsavedFile)
    return new Map(files.flatMap((it) => (it.version?.inode ? [[inodeKeyOf(it.version), it.path] as const] : [])))
  })

  function wasOthers(path: string): boolean {
    const entry = start.entries.get(path)
    if (!entry || !isUnsavedFile(entry)) return false
    const { id, size, modifiedMs, bornMs = 0 } = entry.version ?? {}
    if (!entry.committed && !entry.staged && bornMs > turn.time && bornMs < turn.time + START_LAG_MS) return false
    const then = own[path]
    return !then || !(id && then.id ? id === then.id : size === then.size && modifiedMs === then.modifiedMs)
  }

  /** Where a file was when the turn began, as far as calls have shown. Nothing if it came from out of sight. */
  function originOf(path: string): string | undefined {
    let origin = path
    for (const { from, to } of moves.toReversed()) {
      if (!isAtOrInside(origin, to)) continue
      if (!from) return undefined
      origin = from + origin.slice(to.length)
    }
    return origin
  }

  function isOwn(path: string, committed: GitBlob | undefined, now: Version | undefined): boolean {
    const origin = originOf(path)
    if (!origin || isNamedByOthers(path)) return false
    if (origin !== path && (isCovered(origin) ? wasOthers(origin) : (now?.bornMs ?? 0) < turn.time)) return false
    const before = start.entries.get(path)
    if (wasOthers(path)) return isCommittedSince(before as Entry, committed, journal.home, git)
    const source = now && byIdentity().get(inodeKeyOf(now))
    if (source) return !wasOthers(source)
    // A file that nothing has touched can become unsaved too, as after `git reset --soft`.
    return (
      origin !== path ||
      (before !== undefined && !before.isSpare) ||
      (now?.changedMs ?? Infinity) >= turn.time - CLOCK_TICK_MS
    )
  }

  // Git lists a tracked file even among build output, but not in a worktree, which has checkpoints of its own.
  const isInWorktree = lazily(() => beneathAny(start.leftOut.filter(isWorktree)))
  const knows = (path: string, isTracked: boolean) =>
    isCovered(path) || start.entries.has(path) || (isTracked && isInside(path, turn.root) && !isInWorktree()(path))
  return { knows, isOwn, wasOthers, isNamedByOthers }
}

function spansOf(journal: Journal): { from: number; to: number }[] {
  const spans: { from: number; to: number }[] = []
  for (const { from, to } of journal.list('spans')) {
    const last = spans.at(-1)
    if (last?.to === Infinity) last.to = to ?? from ?? Infinity
    if (from) spans.push({ from, to: Infinity })
  }
  return spans
}

/** Whose work any file holds. It reads nothing until it is asked. */
export function ownershipOf(journal: Journal, git: Git) {
  const { home } = journal
  const spans = lazily(() => spansOf(journal))
  const held = lazily(() => journal.list('held'))
  const heldOutside = lazily(() => new Set(held().flatMap(({ paths, isOutside }) => (isOutside ? paths : []))))
  const heldAnywhere = lazily(() => new Set(held().flatMap(({ paths }) => paths)))
  const named = lazily(() => new Set(namedByOthers(journal, spans()[0]?.from ?? Date.now())))
  const turns = lazily(() =>
    journal.openTurns().flatMap((turn) => {
      const start = readCheckpoint(home, turnStartOf(home, turn)?.id)
      return start ? ownershipInTurn(journal, turn, start, git) : []
    }),
  )
  const turnFor = (path: string, isTracked: boolean) => turns().find(({ knows }) => knows(path, isTracked))
  const isDuringTurn = (ms: number) => spans().some(({ from, to }) => from <= ms && ms <= to)

  /** Where no checkpoint reaches, a file or folder must have been made during a turn, and not written between two. */
  function isOwnOutside(path: string): boolean {
    const { birthtimeMs = 0, ctimeMs = 0, mtimeMs = 0 } = entryAt(path) ?? {}
    const times = [birthtimeMs, ctimeMs, Math.max(birthtimeMs, mtimeMs)]
    return times.every(isDuringTurn) && !heldOutside().has(path) && !named().has(path)
  }

  return {
    isDuringTurn,
    turnBeganMs: () => spans().at(-1)?.from ?? Infinity,
    isOwnOutside,
    isOwn: (path: string, committed?: GitBlob): boolean =>
      turnFor(path, committed !== undefined)?.isOwn(path, committed, versionAt(path)) ?? isOwnOutside(path),
    heldOthersWork(path: string): boolean {
      const turn = turnFor(path, true)
      return (
        heldAnywhere().has(path) || (turn ? turn.wasOthers(path) || turn.isNamedByOthers(path) : !isOwnOutside(path))
      )
    },
  }
}
