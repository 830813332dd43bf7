// What can be undone: one small file for each turn, each call whose losses were copied, and each undo.
import { constants } from 'node:fs'
import { entryAt, exists, namesIn } from '../base/disk.ts'
import { attempt, claim, readStored, writeStored } from '../base/files.ts'
import { checkoutAt, repositoryOf } from '../git/checkout.ts'
import type { GitBlob } from '../git/objects.ts'
import type { CheckpointSubject, Head } from './checkpoint.ts'
import { newId, readObject, undoPath, type Writer } from './store.ts'
import { isFolderVersion, type Version } from './versions.ts'

const SAMPLE_PATHS = 3

/** One path before and after. A side that is left out means that nothing was there. */
export interface PathChange {
  path: string
  before?: Version
  after?: Version
  /** What calls of the same turn found there in between. */
  between?: Version[]
  /** The content that it had was the conversation's own. */
  isOwn?: boolean
  /** Somebody else may have made this change, or part of it. */
  isShared?: boolean
  /** Another conversation's call wrote the file meanwhile, and no call of this one named it. */
  isTheirs?: boolean
  /** It is listed only because it must match a database that changed. */
  isCompanion?: boolean
}

export interface KeptRef {
  /** The repository's git folder. */
  repository: string
  ref: string
  id: string
}

export interface MovedHead extends Head {
  /** The commit at which the turn left it. */
  movedTo?: string
}

export interface UndoRecord extends CheckpointSubject {
  kind: 'turn' | 'call' | 'undo'
  id: string
  time: number
  session?: string
  host?: string
  /** What its `root` shares with other worktrees. */
  repository: string
  /** The start of the prompt, or the call, masked. */
  summary: string
  /** The id of its list of `PathChange`s. */
  changes?: string
  /** How many files and refs it changed, and the first few. The count is unknown until its turn has ended. */
  changed?: number
  sample: string[]
  refs?: KeptRef[]
  /** A call that the user was asked about, and may have refused. */
  isAsked?: boolean
  /** For a turn: the same for all its parts. It has several if the agent went on after a Stop, or in another checkout. */
  turn?: string
  /** For a turn with no Stop: until when the agent may have been at work. */
  activeUntil?: number
  /** For a turn: those of `watched` that both its checkpoints saw in full. */
  compared?: string[]
  /** For a turn: where HEAD was, in each checkout in which it moved. */
  heads?: MovedHead[]
  /** For a turn: the ids of its calls that dropped refs. */
  calls?: string[]
  /** Files with a staged version that was neither committed nor on disk, and that the index has lost. */
  staged?: (GitBlob & { path: string })[]
  /** How many files and folders its checkpoint has no copy of, and the first few. */
  uncopied?: { count: number; sample: string[] }
  /** Why it has no checkpoint. */
  failure?: string
  /** For an undo, the record that it undid. */
  undoes?: string
  /** For an undo, the names of all the records that it marked as undone. */
  marked?: string[]
  isUndone?: boolean
  /** For format version 1, the folder that holds the call. */
  folder?: string
}

/** `call.json` in format version 1. */
interface FirstFormat extends Pick<UndoRecord, 'id' | 'time' | 'summary' | 'refs'> {
  project: string
  files: { path: string; mode: number; modifiedMs: number; copy?: string; link?: string }[]
  folders: Record<string, number>
  isUndo?: boolean
}

export function repositoryAt(folder: string): string {
  const checkout = checkoutAt(folder)
  return checkout ? repositoryOf(checkout) : folder
}

export const recordName = ({ time, id }: UndoRecord): string => `${time}-${id}`
export const recordPath = (home: string, name: string): string => undoPath(home, 'records', name)

export function newRecord(given: Pick<UndoRecord, 'kind' | 'root' | 'summary' | 'session' | 'host'>): UndoRecord {
  return { ...given, id: newId(), time: Date.now(), repository: repositoryAt(given.root), sample: [] }
}

export function writeRecord(home: string, record: UndoRecord): void {
  writeStored(recordPath(home, recordName(record)), record)
}

export const readRecord = (home: string, name: string): UndoRecord | undefined => readStored(recordPath(home, name))

/** The changes to files and links, without folders and a database's unchanged companions. */
export const filesAmong = (changes: PathChange[]): PathChange[] =>
  changes.filter(
    ({ before, after, isCompanion }) => !isCompanion && (!isFolderVersion(before) || after?.size !== undefined),
  )

export const sampleOf = (paths: string[]): string[] => paths.slice(0, SAMPLE_PATHS)

/** Stores a record's changes, and gives the record that names them. */
export const withChanges = (writer: Writer, record: UndoRecord, changes: PathChange[]): UndoRecord => ({
  ...record,
  changes: changes.length > 0 ? writer.addJson(changes) : undefined,
  sample: sampleOf(filesAmong(changes).map(({ path }) => path)),
})

function readFirstFormat(folder: string): UndoRecord | undefined {
  const call = readStored<FirstFormat>(`${folder}/call.json`)
  if (!Array.isArray(call?.files)) return undefined
  const { id, time, summary, refs, project: root } = call
  const kind = call.isUndo ? 'undo' : 'call'
  const [repository, isUndone] = [repositoryAt(root), exists(`${folder}/undone`)]
  return { kind, id, time, root, repository, summary, refs, sample: [], isUndone, folder }
}

function changesInFirstFormat(folder: string): PathChange[] {
  const { files = [], folders = {} } = readStored<FirstFormat>(`${folder}/call.json`) ?? {}
  const versionOf = ({ mode, modifiedMs, copy, link }: FirstFormat['files'][number]): Version =>
    link === undefined
      ? {
          mode: mode | constants.S_IFREG,
          modifiedMs,
          copy: `${folder}/${copy}`,
          size: entryAt(`${folder}/${copy}`)?.size,
        }
      : { mode: mode | constants.S_IFLNK, link }
  const gone = Object.entries(folders).filter(([path]) => !exists(path))
  return [
    ...gone.map(([path, mode]) => ({ path, before: { mode: mode | constants.S_IFDIR } })),
    ...files.map((file) => ({ path: file.path, before: versionOf(file) })),
  ]
}

/** The changes as they are stored. A turn that has not ended has none yet. */
export const storedChanges = (home: string, { folder, changes }: UndoRecord): PathChange[] =>
  folder ? changesInFirstFormat(folder) : (readObject(home, changes) ?? [])

/** The records of all projects from a time on, latest first. Each is read only when it is reached. */
export function* recordsSince(home: string, sinceMs = 0): Generator<UndoRecord> {
  const recent = (folder: string, pattern: RegExp) =>
    namesIn(folder)
      .filter((name) => pattern.test(name) && Number.parseInt(name, 10) >= sinceMs)
      .sort()
      .reverse()
  for (const name of recent(undoPath(home, 'records'), /^\d+-\w+$/)) yield* [readRecord(home, name) ?? []].flat()
  for (const name of recent(undoPath(home), /^\d+-/)) yield* [readFirstFormat(undoPath(home, name)) ?? []].flat()
}

/** Whether it is known to have changed something that has not been undone. */
export const canUndo = ({ changed, isUndone }: UndoRecord): boolean => Boolean(changed) && !isUndone

/** Undoing an undo brings back what that undid. */
function setUndone(home: string, name: string, isUndone: boolean): void {
  const record = readRecord(home, name)
  if (record) writeRecord(home, { ...record, isUndone })
  for (const each of record?.marked ?? []) setUndone(home, each, !isUndone)
}

/** Lets the next `undo` go on to the one before. `reversal` is the record that takes this undo back. */
export function markUndone(home: string, records: UndoRecord[], reversal?: UndoRecord): void {
  attempt(() => {
    for (const record of records)
      if (record.folder) claim(`${record.folder}/undone`)
      else setUndone(home, recordName(record), true)
    if (reversal) writeRecord(home, { ...reversal, marked: records.map(recordName) })
  })
}
