// What a turn has changed, which of that somebody else did, and whose work vanished in it.
import { dirname } from 'node:path'
import { entryAt, exists } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { baseName, isAtOrInside, isInside } from '../base/paths.ts'
import type { Git } from '../git/run.ts'
import { isLeftover, isLockFile } from './build-output.ts'
import { CALL_MS } from './calls.ts'
import { beneathAny, type Checkpoint, type Entry, gapsIn, uncopiedIn } from './checkpoint.ts'
import { committedChanges, compare, movedHeads } from './compare.ts'
import { type Journal, namedByOthers } from './journal.ts'
import { inodeKeyOf, isUnsavedFile, ownershipInTurn } from './ownership.ts'
import { filesAmong, type PathChange, readRecord, sampleOf, storedChanges, type UndoRecord } from './records.ts'
import { hasContent, isFolderVersion, isInPlace, isUntouched, versionAt } from './versions.ts'

/** Undoing a change that left nothing unsaved loses nothing, so it may have come later. */
const LOSSLESS_MS = 10 * CALL_MS

export interface TurnOutcome {
  record: UndoRecord
  changes: PathChange[]
  /** The unsaved files that are now the conversation's own. */
  own: Entry[]
  /** The files whose work of somebody else's is no longer among the unsaved. */
  released: string[]
  /** Those of them whose work is nowhere now, although no call showed that. */
  vanished: string[]
}

const changedAround = (path: string): number => entryAt(path)?.ctimeMs ?? changedAround(dirname(path))

/** Adds what only the turn's calls have copied: large files, and paths that a checkpoint does not reach. */
function addCopiesOfCalls(home: string, turn: UndoRecord, calls: UndoRecord[], changes: PathChange[]): PathChange[] {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  for (const { path, before, isCompanion } of calls.flatMap((call) => storedChanges(home, call))) {
    const known = byPath.get(path)
    if (!before) continue
    if (known?.before && !hasContent(known.before) && (isFolderVersion(before) || isUntouched(known.before, before)))
      known.before = before
    if (known) continue
    const after = versionAt(path)
    // Git keeps writing to its own files, and the call has copied them only if they were all to go.
    const isOlder = (before.changedMs ?? 0) < turn.time || path.includes('/.git/')
    if (isOlder && (before.checkout ? !after : !isInPlace(path, before, after)))
      byPath.set(path, { path, before, after, isCompanion })
  }
  return [...byPath.values()]
}

/** Those of some files' earlier contents that are now in another file, a commit or a stash. */
function contentsElsewhere(
  changes: PathChange[],
  start: Checkpoint,
  end: Checkpoint,
  git: Git,
): Set<string | undefined> {
  const unsaved = [...end.entries.values()].flatMap(({ version }) => (version ? [version.id, inodeKeyOf(version)] : []))
  const committed = end.heads.flatMap((head) => {
    const from = start.heads.find(({ root }) => root === head.root)?.commit
    const ids = changes.flatMap(({ before }) => before?.id ?? [])
    const staged = new Set([...start.entries.values()].map((entry) => entry.staged?.id))
    // Git has had a staged version all along, so for that it takes a stash or a commit.
    const inGit = attempt(() => git(head.root, ['cat-file', '--batch-check'], `${ids.join('\n')}\n`)) ?? ''
    const added = [head.commit, 'refs/stash'].flatMap((to) => (to && committedChanges(git, head, from, to)) || [])
    const present = Array.from(inGit.matchAll(/^(\w+) blob/gm), ([, id]) => id).filter((id) => !staged.has(id))
    return [...present, ...added.map(({ after }) => after?.id)]
  })
  return new Set([...unsaved, ...committed].filter(Boolean))
}

/** Whether a file that held unsaved work is gone, empty, or back to the commit that it started from. */
function isWiped({ path, before, after }: PathChange, start: Checkpoint): boolean {
  if (!before?.size || before.link || isLockFile(baseName(path)) || isLeftover(baseName(path))) return false
  const { committed } = start.entries.get(path) ?? {}
  const head = start.heads.findLast(({ root }) => isInside(path, root))
  return !after?.size || (!!committed && isInPlace(path, { mode: after.mode, id: committed.id, checkout: head }, after))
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
  const isNamedByOthers = beneathAny(namedByOthers(journal, turn.time).filter((path) => isInside(path, turn.root)))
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
    isTheirs: (isNamedByOthers(change.path) && !named.has(change.path)) || undefined,
  }))
  const foreign = new Set(changes.filter(({ isShared }) => isShared).map(({ path }) => path))
  const own = [...end.entries.values()].filter(
    (entry) => isUnsavedFile(entry) && !foreign.has(entry.path) && isOwn(entry.path, entry.committed, entry.version),
  )

  const told = new Set(notes.flatMap((note) => note.shown ?? []))
  const moves = notes.flatMap((note) => note.moves ?? [])
  const movedTo = (path: string) =>
    moves.reduce((at, { from, to }) => (from && isAtOrInside(at, from) ? to + at.slice(from.length) : at), path)
  const isShown = (path: string) => told.has(path) || (movedTo(path) !== path && exists(movedTo(path)))
  const wiped = changes.filter((it) => !it.isShared && wasOthers(it.path) && !isShown(it.path) && isWiped(it, start))
  const elsewhere = wiped.length > 0 ? contentsElsewhere(wiped, start, end, git) : new Set()
  const vanished = wiped.filter(
    ({ before }) => before && !elsewhere.has(before.id) && !elsewhere.has(inodeKeyOf(before)),
  )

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
    calls: calls.filter(({ refs }) => refs?.length).map(({ id }) => id),
    staged,
    uncopied: uncopied.length > 0 ? { count: uncopied.length, sample: sampleOf(uncopied) } : undefined,
  }
  const released = [...start.entries.keys()].filter((path) => wasOthers(path) && !end.entries.has(path))
  return { record, changes, own, released, vanished: vanished.map(({ path }) => path) }
}
