// What a turn has changed, which of that somebody else did, and whose work vanished in it.
import { dirname } from 'node:path'
import { entryAt } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { baseName, isAtOrInside, isInside } from '../base/paths.ts'
import { holdsBlob } from '../git/objects.ts'
import { stashesAt } from '../git/refs.ts'
import type { Git } from '../git/run.ts'
import { isLeftover } from './build-output.ts'
import { CALL_MS } from './calls.ts'
import { type Checkpoint, coverOf, type Entry, gapsIn, uncopiedIn } from './checkpoint.ts'
import { compare, movedHeads } from './compare.ts'
import { type Journal, namedByOthers } from './journal.ts'
import { inodeKeyOf, isUnsavedFile, ownershipInTurn } from './ownership.ts'
import { filesAmong, type PathChange, readRecord, sampleOf, storedChanges, type UndoRecord } from './records.ts'
import { changedRefs } from './refs.ts'
import { beneathAny, hasContent, isFolderVersion, isUntouched, matches, versionAt } from './versions.ts'

/** How long after an interrupted turn a deletion or a discard still counts as its doing. Undoing those loses no work. */
const LOSSLESS_MS = 10 * CALL_MS

export interface TurnOutcome {
  record: UndoRecord
  changes: PathChange[]
  /** The unsaved files that are now the conversation's own. */
  own: Entry[]
  /** The files that held somebody else's unsaved work at the start, and hold nothing unsaved now. */
  released: string[]
  /** Those of them whose work is nowhere now, although no call showed that. */
  vanished: string[]
}

const changedAround = (path: string): number => entryAt(path)?.ctimeMs ?? changedAround(dirname(path))

function isFolderFromBefore(path: string, timeMs: number): boolean {
  const stats = entryAt(path)
  return stats?.isDirectory() === true && stats.birthtimeMs < timeMs
}

/** Adds what only the turn's calls have copied: large files, and paths that a checkpoint does not reach. */
function addCopiesOfCalls(home: string, turn: UndoRecord, calls: UndoRecord[], changes: PathChange[]): PathChange[] {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  for (const { path, before, isCompanion } of calls.flatMap((call) => storedChanges(home, call))) {
    const known = byPath.get(path)
    if (!before) continue
    if (known?.before && !hasContent(known.before) && (isFolderVersion(before) || isUntouched(known.before, before)))
      known.before = before
    // If the user undoes the call first, the file is at this version, which is no change of theirs.
    if (known && !isFolderVersion(before)) known.between = [...(known.between ?? []), before]
    if (known) continue
    const after = versionAt(path)
    // A file that the turn wrote first is not brought back, except in a deleted `.git`, which needs all its files.
    const isOlder = (before.changedMs ?? 0) < turn.time || path.includes('/.git/')
    if (isOlder && (before.checkout ? !after : !matches(path, before, after)))
      byPath.set(path, { path, before, after, isCompanion })
  }
  return [...byPath.values()]
}

/** Gives a test of whether a file's earlier work is now in another file, or in a commit or stash of this turn. */
function keptElsewhere(
  turn: UndoRecord,
  start: Checkpoint,
  end: Checkpoint,
  git: Git,
): (change: PathChange) => boolean {
  const places = new Map<string | undefined, string>()
  for (const { path, version } of end.entries.values())
    if (version?.size) places.set(version.id, path).set(inodeKeyOf(version), path)
  const inGit = new Set<string>()
  for (const { root } of end.heads) {
    const stashes = attempt(() => stashesAt(git, root)) ?? []
    const since = `--max-age=${Math.floor(turn.time / 1000)}`
    const objects = attempt(() => git(root, ['rev-list', '--objects', since, '--all', ...stashes, '--'])) ?? ''
    for (const [, id = '', name] of objects.matchAll(/^(\w+) (.+)/gm)) {
      inGit.add(id)
      // It may have been edited first, or have had its line ends converted.
      const { committed, staged } = start.entries.get(`${root}/${name}`) ?? {}
      if (id !== committed?.id && id !== staged?.id) inGit.add(`${root}/${name}`)
    }
  }
  return ({ path, before }) =>
    inGit.has(path) ||
    (before?.id !== undefined && (inGit.has(before.id) || places.has(before.id))) ||
    (before !== undefined && (places.get(inodeKeyOf(before)) ?? path) !== path)
}

/** Whether a file that held unsaved work is gone, empty, or as a commit has it, both here and where it was moved to. */
function isWiped(
  { path, before }: PathChange,
  movedTo: string,
  start: Checkpoint,
  isSaved: (path: string) => boolean,
): boolean {
  if (!before?.size || before.link || isLeftover(baseName(path))) return false
  const { committed } = start.entries.get(path) ?? {}
  return [path, movedTo].every(
    (at) => !versionAt(at)?.size || isSaved(at) || (committed !== undefined && holdsBlob(at, committed.id)),
  )
}

export function outcomeOfTurn(
  journal: Journal,
  turn: UndoRecord,
  start: Checkpoint,
  end: Checkpoint,
  git: Git,
): TurnOutcome {
  const { home } = journal
  const notes = journal.list(`notes-${turn.id}`)
  const named = new Set(notes.flatMap((note) => note.named ?? []))
  const calls = notes.flatMap((note) => (note.call && readRecord(home, note.call)) || [])
  const others = namedByOthers(journal, turn.time).filter((path) => isInside(path, turn.root))
  const isNamedByOthers = beneathAny(others)
  // A formatter that is given a folder changes only some of its files, so the rest may well be this turn's doing.
  const isWrittenByOthers = beneathAny(others.filter((path) => !isFolderFromBefore(path, turn.time)))
  const { isOwn, wasOthers } = ownershipInTurn(journal, turn, start, git)

  function isLate({ path, after }: PathChange): boolean {
    if (turn.activeUntil === undefined) return false
    const leavesWork = after && (end.entries.has(path) || !isInside(path, turn.root))
    return changedAround(path) > turn.activeUntil + (leavesWork ? (named.has(path) ? CALL_MS : 0) : LOSSLESS_MS)
  }

  const changes = addCopiesOfCalls(home, turn, calls, compare(start, end, git)).map((change) => ({
    ...change,
    isOwn: (start.entries.has(change.path) && !wasOthers(change.path)) || undefined,
    isShared: isNamedByOthers(change.path) || isLate(change) || undefined,
    isTheirs: (isWrittenByOthers(change.path) && !named.has(change.path)) || undefined,
  }))
  const foreign = new Set(changes.filter(({ isShared }) => isShared).map(({ path }) => path))
  const own = [...end.entries.values()].filter(
    (entry) => isUnsavedFile(entry) && !foreign.has(entry.path) && isOwn(entry.path, entry.committed, entry.version),
  )

  const told = new Set(notes.flatMap((note) => note.shown ?? []))
  const moves = notes.flatMap((note) => note.moves ?? [])
  const movedTo = (path: string) =>
    moves.reduce((at, { from, to }) => (from && isAtOrInside(at, from) ? to + at.slice(from.length) : at), path)
  const isCovered = coverOf(end)
  const isSaved = (path: string) => isCovered(path) && !end.entries.has(path)
  const wiped = changes.filter(
    (it) =>
      !isWrittenByOthers(it.path) &&
      !isLate(it) &&
      wasOthers(it.path) &&
      !told.has(it.path) &&
      isWiped(it, movedTo(it.path), start, isSaved),
  )
  const isKept = wiped.length > 0 ? keptElsewhere(turn, start, end, git) : undefined
  const vanished = wiped.filter((change) => !isKept?.(change))

  const files = filesAmong(changes).filter(({ isTheirs }) => !isTheirs)
  const uncopied = uncopiedIn(start)
  const gaps = [start, end].flatMap(gapsIn)
  const staged = [...start.entries.values()].flatMap(({ path, staged, version, isAsStaged }) =>
    staged && !isAsStaged && staged.id !== version?.id && end.entries.get(path)?.staged?.id !== staged.id
      ? { path, ...staged }
      : [],
  )
  const record: UndoRecord = {
    ...turn,
    changed: files.length,
    sample: sampleOf(files.map(({ path }) => path)),
    compared: turn.watched?.filter(
      (top) => isAtOrInside(top, turn.root) && !gaps.some((gap) => isAtOrInside(gap, top) || isInside(top, gap)),
    ),
    heads: movedHeads(start, end),
    calls: calls.filter(({ refs = [] }) => changedRefs(refs, git).length > 0).map(({ id }) => id),
    staged,
    uncopied: uncopied.length > 0 ? { count: uncopied.length, sample: sampleOf(uncopied) } : undefined,
  }
  const released = [...start.entries.keys()].filter((path) => wasOthers(path) && !end.entries.has(path))
  return { record, changes, own, released, vanished: vanished.map(({ path }) => path) }
}
