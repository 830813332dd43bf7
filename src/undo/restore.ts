// Putting files back. Nothing is replaced or removed until a copy of it is kept.
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { entryAt, exists, namesIn } from '../base/disk.ts'
import { messageOf } from '../base/failure.ts'
import { onDisk } from '../base/file-names.ts'
import { attempt, succeeds } from '../base/files.ts'
import { isInside } from '../base/paths.ts'
import type { Git } from '../git/run.ts'
import { withCopies } from './calls.ts'
import type { Undoable } from './choose.ts'
import { committedContents } from './committed.ts'
import { announce, openJournal } from './journal.ts'
import {
  filesAmong,
  type KeptRef,
  newRecord,
  type PathChange,
  type UndoRecord,
  withChanges,
  writeRecord,
} from './records.ts'
import { changedRefs, putRefBack } from './refs.ts'
import { idOfFile, objectPath, writing } from './store.ts'
import { storeOutcome } from './turns.ts'
import {
  databaseOf,
  foldersAround,
  hasContent,
  isFolderVersion,
  isLinkVersion,
  matches,
  type Version,
  versionAt,
  versionsAt,
  withId,
} from './versions.ts'

/** A fixed name, so that the next undo clears away what a killed one left. */
const DRAFT = '.xiangxin-undo'

/** Why a path is not put back. `changed` is the only one that `--force` overrides. */
export type Obstacle =
  | 'changed'
  | 'theirs'
  | 'uncopied'
  | 'repository'
  | 'dropped'
  | 'not-in-git'
  | 'filtered'
  | 'folder'
  | 'link'
  | 'unkept'

export interface Skipped {
  change: PathChange
  /** Any other text is the system's own error. */
  why: Obstacle | (string & {})
}

export interface Plan {
  steps: PathChange[]
  refs: KeptRef[]
  skipped: Skipped[]
}

export const storedAt = (home: string, { copy, id = '' }: Version): string => copy ?? objectPath(home, id)

function obstacleTo({ path, before }: PathChange, home: string): Obstacle | undefined {
  if (!before || before.checkout || isFolderVersion(before) || isLinkVersion(before)) return undefined
  if (!hasContent(before)) return path.endsWith('/.git') ? 'repository' : 'uncopied'
  return exists(storedAt(home, before)) ? undefined : 'dropped'
}

export function planOf({ records, changes, isNarrowed }: Undoable, isForced: boolean, home: string, git: Git): Plan {
  const present = versionsAt(changes.map(({ path }) => path))
  const holds = (path: string, version: Version | undefined) => matches(path, version, present.get(path))
  const differing = changes.filter(({ path, before }) => !holds(path, before))
  const databases = new Set(filesAmong(differing).map(({ path }) => databaseOf(path)))
  const pending = differing.filter(({ path, isCompanion }) => !isCompanion || databases.has(databaseOf(path)))

  function isChangedSince({ path, after, between = [], isShared }: PathChange): boolean {
    if (isForced || path.endsWith('-shm') || (isNarrowed && !present.get(path))) return false
    return isShared || ![after, ...between].some((version) => holds(path, version))
  }
  // A database and its journals go back together or not at all.
  const obstacles = new Map<string, Obstacle>()
  for (const change of pending) {
    const why =
      change.isTheirs && !isNarrowed
        ? 'theirs'
        : (obstacleTo(change, home) ?? (isChangedSince(change) ? 'changed' : undefined))
    if (why) obstacles.set(databaseOf(change.path), why)
  }
  const whyNot = ({ path }: PathChange) => obstacles.get(databaseOf(path))
  return {
    steps: pending.filter((change) => !whyNot(change)),
    refs: isNarrowed ? [] : changedRefs(records[0].refs ?? [], git),
    skipped: filesAmong(pending).flatMap((change) =>
      whyNot(change) ? { change, why: whyNot(change) as Obstacle } : [],
    ),
  }
}

/** Keeps what the steps will replace or remove, as a record that undoes them. Gives the paths that it holds. */
function keepReplaced(steps: PathChange[], { id, root }: UndoRecord, home: string) {
  const present = versionsAt(steps.map(({ path }) => path))
  const reversed = steps
    .map(({ path, before, isCompanion }) => ({ path, before: present.get(path), after: before, isCompanion }))
    .map((change) => (isFolderVersion(change.before) ? { ...change, before: undefined } : change))
    .filter(({ before, after }) => before || !isFolderVersion(after))
  return writing(home, (writer) => {
    const changes = withCopies(writer, reversed)
    const undo = { ...newRecord({ kind: 'undo', root, summary: `undo ${id}` }), undoes: id }
    const record = withChanges(writer, { ...undo, changed: filesAmong(changes).length }, changes)
    writeRecord(home, record)
    return { record, changes, paths: new Set(changes.map(({ path }) => path)) }
  })
}

/** Notes what was really written for the files that came from git, whose ids there need not be those of the content. */
function settleReversal(record: UndoRecord, changes: PathChange[], written: PathChange[], home: string): UndoRecord {
  const fromGit = new Set(written.flatMap(({ path, before }) => (before?.checkout ? path : [])))
  const settled = changes.map((it) =>
    fromGit.has(it.path) ? { ...it, after: withId(it.path, versionAt(it.path)) } : it,
  )
  const reversal = writing(home, (writer) => withChanges(writer, record, settled))
  writeRecord(home, reversal)
  return reversal
}

/** Also removes the folders that were made for it, once they are empty. */
function remove({ path, after }: PathChange, { root, time }: UndoRecord): undefined {
  fs.unlinkSync(onDisk(path))
  const wasMoved = (after?.bornMs ?? 0) < time
  const isNew = (folder: string) => wasMoved || (entryAt(folder)?.birthtimeMs ?? 0) >= time
  let folder = dirname(path)
  while (isInside(folder, root) && isNew(folder) && succeeds(() => fs.rmdirSync(onDisk(folder))))
    folder = dirname(folder)
}

function makeFolder(path: string, { mode }: Version): undefined {
  if (exists(path) && !entryAt(path)?.isDirectory()) fs.unlinkSync(onDisk(path))
  fs.mkdirSync(onDisk(path), { recursive: true })
  fs.chmodSync(onDisk(path), (mode & 0o7777) | 0o700)
}

/** Throws if there is anything but folders in it. */
function removeEmptyTree(folder: string): void {
  for (const name of namesIn(folder))
    if (entryAt(`${folder}/${name}`)?.isDirectory()) removeEmptyTree(`${folder}/${name}`)
  fs.rmdirSync(onDisk(folder))
}

/** Replaces the file in one step, and never writes through a link that has taken its place. */
function putFile(path: string, version: Version, home: string, content?: Buffer): Obstacle | undefined {
  const draft = onDisk(`${dirname(path)}/${DRAFT}`)
  const present = entryAt(path)
  if (present?.isDirectory() && !succeeds(() => removeEmptyTree(path))) return 'folder'
  fs.mkdirSync(onDisk(dirname(path)), { recursive: true })
  fs.rmSync(draft, { force: true })
  try {
    if (isLinkVersion(version)) fs.symlinkSync(content ?? onDisk(version.link ?? ''), draft)
    else if (content) {
      const mode = version.mode & 0o100 ? 0o777 : 0o666
      fs.writeFileSync(draft, content, { flag: 'wx', mode: present?.isFile() ? mode & (present.mode | 0o111) : mode })
    } else {
      if (version.id && idOfFile(storedAt(home, version)) !== version.id) return 'dropped'
      fs.copyFileSync(storedAt(home, version), draft, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE)
      fs.utimesSync(draft, new Date(), (version.modifiedMs ?? 0) / 1000)
      fs.chmodSync(draft, version.mode & 0o7777)
    }
    // Run with sudo, it must not take the file from its owner.
    const { uid, gid } = present ?? fs.statSync(onDisk(dirname(path)))
    if (process.getuid?.() === 0) attempt(() => fs.lchownSync(draft, uid, gid))
    fs.renameSync(draft, onDisk(path))
    return undefined
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

export interface Restored extends Omit<Plan, 'refs'> {
  refs: { kept: KeptRef; name?: string }[]
  /** The record that undoes this undo. */
  reversal?: UndoRecord
}

export function restore(undoable: Undoable, plan: Plan, home: string, git: Git): Restored {
  const first = undoable.records.at(-1) as UndoRecord
  const done: Restored = { steps: [], refs: [], skipped: [...plan.skipped] }
  for (const outcome of undoable.open)
    attempt(() => writing(home, (writer) => storeOutcome(writer, openJournal(home, first.session ?? ''), outcome)))
  const kept =
    filesAmong(plan.steps).length > 0 ? attempt(() => keepReplaced(plan.steps, undoable.records[0], home)) : undefined

  function take(change: PathChange, step: () => Obstacle | undefined): void {
    const { path } = change
    try {
      const isUnkept = exists(path) && !entryAt(path)?.isDirectory() && !kept?.paths.has(path)
      const isBehindLink = [...foldersAround([path], first.root)].some((folder) => entryAt(folder)?.isSymbolicLink())
      const why = isUnkept ? 'unkept' : isBehindLink && isInside(path, first.root) ? 'link' : step()
      if (why) done.skipped.push({ change, why })
      else done.steps.push(change)
    } catch (error) {
      done.skipped.push({ change, why: messageOf(error) })
    }
  }

  const steps = plan.steps.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  for (const change of steps) if (!change.before) take(change, () => remove(change, first))
  for (const change of steps) {
    const { path, before } = change
    if (before && !before.checkout)
      take(change, () => (isFolderVersion(before) ? makeFolder(path, before) : putFile(path, before, home)))
  }
  // Last, since the repository that holds these may have come back only now.
  for (const [change, content] of committedContents(steps, git))
    take(change, () =>
      typeof content === 'string' ? content : putFile(change.path, change.before as Version, home, content),
    )
  done.refs = plan.refs.map((ref) => ({ kept: ref, name: attempt(() => putRefBack(ref, git)) }))

  // A turn that is under way must not take the restored files for its own work.
  const paths = filesAmong(done.steps).map(({ path }) => path)
  if (paths.length > 0) announce(home, 'undo', paths, Infinity)
  if (paths.length > 0 && first.session) openJournal(home, first.session).add('undone', { paths })
  if (!kept || paths.length === 0) return done
  return {
    ...done,
    reversal: attempt(() => settleReversal(kept.record, kept.changes, done.steps, home)) ?? kept.record,
  }
}
