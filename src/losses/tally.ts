// Adding up what one change would lose, and weighing each file.
import { entryAt } from '../base/disk.ts'
import { baseName } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { type GitBlob, holdsBlob, SUBMODULE_MODE } from '../git/objects.ts'
import type { Git } from '../git/run.ts'
import { isLeftover, isLockFile } from '../undo/build-output.ts'
import type { KeptRef } from '../undo/records.ts'
import type { UnsavedFile } from '../undo/unsaved.ts'

/** What a conversation's records say of whose work something is. */
export interface Ownership {
  /** Whether a file holds no unsaved work of anybody else's. `committed` is what HEAD has at that path. */
  isOwn(path: string, committed?: GitBlob): boolean
  /** Whether it held some when a turn began. A commit or a stash may have taken that in since. */
  heldOthersWork(path: string): boolean
  isDuringTurn(ms: number): boolean
  /** When the latest turn began. */
  turnBeganMs(): number
}

/** Outside a conversation, all unsaved work is somebody else's. */
export const OWNS_NOTHING: Ownership = {
  isOwn: () => false,
  heldOthersWork: () => true,
  isDuringTurn: () => false,
  turnBeganMs: () => Infinity,
}

/** All that the search for losses needs. */
export interface Surroundings extends Place {
  isTemporary(path: string): boolean
  git: Git
  /** From the project's latest checkpoint, to spare git some work. */
  plainIndexes?(): string[] | undefined
  ownership: Ownership
}

export interface LostFile {
  path: string
  /** Nobody else's work goes with it. */
  isOwn: boolean
  /** It is most likely made by a tool, as a log is. It gets a copy, but is not worth a question. */
  isMinor?: boolean
  /** What the index holds, if that differs from the file on disk and goes too. */
  staged?: GitBlob
}

/** What one change has been found to lose so far. If the search fails halfway, that still counts. */
export interface Tally {
  files: LostFile[]
  /** The empty folders among the lost files. */
  folders: string[]
  refs: KeptRef[]
  /** The top folders of the worktrees that are removed. */
  worktrees: string[]
  /** Where files go. With an empty `from`, they come out of somebody else's stash. */
  moves: { from: string; to: string }[]
  commits: number
  stashes: number
  unseen: string[]
  /** Some commits go that nothing else holds, whoever made them. */
  dropsCommits?: boolean
  isOwn?: boolean
  isBulk?: boolean
  isUnknown?: boolean
}

export const newTally = (): Tally => ({
  files: [],
  folders: [],
  refs: [],
  worktrees: [],
  moves: [],
  commits: 0,
  stashes: 0,
  unseen: [],
})

/** Adds a file that git could not bring back. A link, an empty file or a lock file is kept, but is nobody's work. */
export function addFile(tally: Tally, file: UnsavedFile, { ownership }: Surroundings, dropsIndex = false): void {
  const { path, state, committed } = file
  const stats = entryAt(path)
  const staged = dropsIndex && !file.isAsStaged && file.staged?.mode !== SUBMODULE_MODE ? file.staged : undefined
  const isOnDisk = (stats?.isFile() || stats?.isSymbolicLink()) && !(committed && holdsBlob(path, committed.id))
  if (!isOnDisk && !staged) return
  const name = baseName(path)
  const isWork = (staged || (stats?.isFile() && stats.size > 0)) && !isLockFile(name) && name !== '.git'
  const isMinor = state !== 'changed' && isLeftover(name)
  tally.files.push({ path, isOwn: !isWork || ownership.isOwn(path, committed), isMinor, staged })
}

/** What the call has put somewhere safe is nobody's loss. It is still kept, in case that step fails. */
export function markSaved({ files }: Tally): void {
  for (const file of files) file.isOwn = true
}
