// Finding what an `undo` is about: a call, a turn, a conversation or a path.
import { exists } from '../base/disk.ts'
import { absolute, isAtOrInside, isInside } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { checkoutAround } from '../git/checkout.ts'
import { idOf } from '../git/objects.ts'
import type { Git } from '../git/run.ts'
import { outcomeOf } from './calls.ts'
import { isWorktree } from './checkpoint.ts'
import { committedContents } from './committed.ts'
import { openJournal } from './journal.ts'
import { filesAmong, type PathChange, recordsSince, repositoryAt, storedChanges, type UndoRecord } from './records.ts'
import { changedRefs } from './refs.ts'
import type { TurnOutcome } from './turn-changes.ts'
import { failureOfStart, previewTurn } from './turns.ts'
import { databaseOf, isFolderVersion, isInPlace, type Version } from './versions.ts'

/** One or more records, with what they changed between them. */
export interface Undoable {
  /** Latest first. */
  records: [UndoRecord, ...UndoRecord[]]
  changes: PathChange[]
  /** Turns that have not ended, and that an undo must end. */
  open: TurnOutcome[]
  /** Only some of the records' paths were asked for. */
  isNarrowed?: boolean
}

export interface Choice {
  scope?: 'turn' | 'conversation'
  /** An id, a path, or both. */
  operands: string[]
}

export interface Whereabouts extends Pick<Place, 'cwd' | 'home'> {
  git: Git
}

/** The folder that gets the checkpoints of work in `folder`. The home folder and those above it get none. */
export function checkpointRoot(folder: string, home: string): string | undefined {
  const roots = [checkoutAround(folder)?.root, folder].map((root) => root && absolute(root, '/'))
  return roots.find((root) => root && !isAtOrInside(home, root))
}

/** Gives a test of whether a record was made in the checkout around `cwd`. */
function checkoutTest({ cwd, home }: Whereabouts): (record: UndoRecord) => boolean {
  const here = checkpointRoot(cwd, home) ?? cwd
  const isSeparate = isWorktree(here)
  return ({ root }) =>
    root === here || (isAtOrInside(cwd, root) && !isAtOrInside(home, root) && !(isSeparate && isInside(here, root)))
}

/** The records of this checkout, or of all worktrees of its repository, and the calls that took files from it. */
export function* recordsOfProject(where: Whereabouts, withWorktrees = false): Generator<UndoRecord> {
  const here = checkpointRoot(where.cwd, where.home) ?? where.cwd
  const [isHere, repository] = [checkoutTest(where), withWorktrees && repositoryAt(here)]
  const tookFiles = (record: UndoRecord) =>
    record.kind !== 'turn' && filesAmong(storedChanges(where.home, record)).some(({ path }) => isInside(path, here))
  for (const record of recordsSince(where.home))
    if (isHere(record) || record.repository === repository || tookFiles(record)) yield record
}

/** A record with its changes. Until its turn has ended, those are worked out from the disk. */
export function undoableOf(record: UndoRecord, { home, git }: Whereabouts): Undoable {
  const changes = storedChanges(home, record)
  if (record.changed !== undefined) return { records: [record], changes, open: [] }
  const journal = openJournal(home, record.session ?? '')
  if (record.kind !== 'turn') {
    const outcome = outcomeOf(record, changes, new Map(), record.folder ? Infinity : journal.lastBusy(), git)
    return { records: [outcome.record], changes: outcome.changes, open: [] }
  }
  const activeUntil = record.activeUntil ?? journal.busyUntil(record.root)
  const outcome = activeUntil === undefined ? undefined : previewTurn(journal, { ...record, activeUntil }, git)
  if (outcome) return { records: [outcome.record], changes: outcome.changes, open: [outcome] }
  const failure = activeUntil === undefined ? undefined : failureOfStart(home, record)
  return { records: [{ ...record, changed: 0, failure }], changes: [], open: [] }
}

/** Whether a turn found a file as an earlier one had left it. */
function isAsLeft(left: Version | undefined, change: PathChange, git: Git): boolean {
  const found = change.before
  if (!left || !found) return left === found
  if (left.id && left.id === found.id) return true
  if (!found.checkout) return !(left.id && found.id) && left.size === found.size && left.modifiedMs === found.modifiedMs
  // Git's id is not that of the file on disk if git converts its line ends.
  const [[, content] = []] = committedContents([change], git)
  return content instanceof Buffer && (left.link ?? left.id) === (left.link ? content.toString() : idOf(content))
}

/** Several turns as one. A file that somebody changed between two of them is not theirs alone. */
function joined(parts: Undoable[], git: Git): Undoable | undefined {
  const changes = new Map<string, PathChange>()
  for (const change of parts.toReversed().flatMap((part) => part.changes)) {
    const first = changes.get(change.path)
    if (!first) changes.set(change.path, change)
    else {
      const isShared = first.isShared || change.isShared || !isAsLeft(first.after, change, git)
      const isCompanion = first.isCompanion && change.isCompanion
      changes.set(change.path, {
        ...first,
        after: change.after,
        isShared,
        isCompanion,
        isTheirs: first.isTheirs && change.isTheirs,
      })
    }
  }
  const [latest, ...earlier] = parts.flatMap((part) => part.records)
  return (
    latest && { records: [latest, ...earlier], changes: [...changes.values()], open: parts.flatMap((it) => it.open) }
  )
}

function narrowed(undoable: Undoable, top: string): Undoable {
  const changes = undoable.changes.filter(
    ({ path, before }) =>
      isAtOrInside(databaseOf(path), top) || path === top || (isInside(top, path) && isFolderVersion(before)),
  )
  return { ...undoable, changes, isNarrowed: true }
}

const differs = ({ path, before }: PathChange): boolean => !isInPlace(path, before)

function* callsToUndo(where: Whereabouts): Generator<Undoable> {
  for (const record of recordsOfProject(where)) {
    if (record.kind !== 'call' || record.isUndone || record.changed === 0) continue
    yield undoableOf(record, where)
  }
}

export const hasWorkToDo = ({ records: [record], changes }: Undoable, git: Git): boolean =>
  Boolean(record.changed) && (filesAmong(changes).some(differs) || changedRefs(record.refs ?? [], git).length > 0)

/** The turn or the conversation that a record is part of, in its folder. Earlier undos are not repeated. */
function wholeOf(one: Undoable, scope: Choice['scope'], where: Whereabouts): Undoable {
  const [chosen] = one.records
  const isPart = (record: UndoRecord) =>
    record.kind === 'turn' &&
    record.root === chosen.root &&
    record.session === chosen.session &&
    (scope === 'conversation' || record.turn === chosen.turn)
  const parts = [...recordsSince(where.home)]
    .filter((record) => isPart(record) && (chosen.isUndone || !record.isUndone))
    .map((record) => (record.id === chosen.id ? one : undoableOf(record, where)))
  return (
    joined(
      parts.filter(({ records: [it] }) => it.changed || it.failure || it.id === chosen.id),
      where.git,
    ) ?? one
  )
}

/** A turn whose checkpoint failed may have changed anything, so it is not passed over for an earlier one. */
function latestTurn(where: Whereabouts): Undoable | undefined {
  const isHere = checkoutTest(where)
  for (const record of recordsSince(where.home)) {
    if (record.kind !== 'turn' || record.isUndone || !isHere(record)) continue
    const turn = undoableOf(record, where)
    const [{ changed, failure }] = turn.records
    if (changed || failure) return turn
  }
  return undefined
}

/** The records that changed something at or beneath a path, latest first, each narrowed to that. */
export function* historyOf(top: string, where: Whereabouts): Generator<Undoable> {
  for (const record of recordsSince(where.home)) {
    const isOpenElsewhere = record.kind === 'turn' && !isAtOrInside(top, record.root) && !isInside(record.root, top)
    if (record.changed === 0 || isOpenElsewhere) continue
    const isOfInterest =
      record.kind === 'turn' || storedChanges(where.home, record).some(({ path }) => isAtOrInside(path, top))
    const undoable = isOfInterest ? narrowed(undoableOf(record, where), top) : undefined
    if (undoable?.records[0].changed && filesAmong(undoable.changes).some(({ before }) => before)) yield undoable
  }
}

/** The latest copy of a path, or after an undo the one before. A folder also gets what earlier calls deleted from it. */
function latestCopy(top: string, where: Whereabouts): Undoable | undefined {
  let inPlace: Undoable | undefined
  let chosen: Undoable | undefined
  let restored: string | undefined
  for (const undoable of historyOf(top, where)) {
    const [{ kind, id, undoes }] = undoable.records
    const files = filesAmong(undoable.changes).filter(({ before }) => before)
    if (chosen) {
      const known = new Set(chosen.changes.map(({ path }) => path))
      if (kind === 'call') chosen.changes.push(...files.filter(({ path }) => !known.has(path) && !exists(path)))
    } else if (kind === 'undo') {
      if (files.every(({ path, after }) => isInPlace(path, after))) restored ??= undoes
    } else if (restored || !files.some(differs)) {
      inPlace ??= undoable
      if (id === restored) restored = undefined
    } else {
      chosen = { ...undoable, changes: undoable.changes.filter(({ before, isCompanion }) => before || isCompanion) }
      if (files.some(({ path }) => path === top)) break
    }
  }
  return chosen ?? (inPlace && { ...inPlace, changes: [] })
}

function byId(id: string, { scope }: Choice, where: Whereabouts): Undoable | undefined {
  const isMeant = (record: UndoRecord) =>
    record.id === id || (scope === 'conversation' && record.kind === 'turn' && record.session === id)
  for (const record of recordsSince(where.home)) if (isMeant(record)) return undoableOf(record, where)
  return undefined
}

/** What an `undo` with these arguments could work on. With no arguments, it takes the first that has work to do. */
export function* choose(choice: Choice, where: Whereabouts): Generator<Undoable> {
  const { scope, operands } = choice
  const [first, second] = operands
  const named = first === undefined ? undefined : byId(first, choice, where)
  const path = named ? second : first
  const top = path === undefined ? undefined : absolute(path, where.cwd)
  if (!named && second !== undefined) return
  if (!named && !scope) {
    yield* top ? [latestCopy(top, where) ?? []].flat() : callsToUndo(where)
    return
  }
  const one = named ?? latestTurn(where)
  if (!one) return
  const whole = one.records[0].kind === 'turn' ? wholeOf(one, scope, where) : one
  const wanted = top ? narrowed(whole, top) : whole
  if (!top || filesAmong(wanted.changes).length > 0) yield wanted
}
