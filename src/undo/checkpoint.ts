// A checkpoint: the commit that a checkout is on, and every file in it that this commit could not bring back.
import { checkDeadline, timeBudget } from '../base/deadline.ts'
import { isFile, walk } from '../base/disk.ts'
import { attempt, readStored, shortHash, writeStored } from '../base/files.ts'
import { baseName, isAtOrInside, isInside } from '../base/paths.ts'
import { type Checkout, checkoutAround, checkoutAt, isLinkedWorktree } from '../git/checkout.ts'
import type { GitBlob } from '../git/objects.ts'
import { operationIn } from '../git/refs.ts'
import type { Git } from '../git/run.ts'
import { isBuildOutput, isToolFolder } from './build-output.ts'
import { bytesOnDisk, MIB, readObject, undoPath, type Writer } from './store.ts'
import { type Gap, unsavedAt } from './unsaved.ts'
import {
  beneathAny,
  copyInto,
  foldersAround,
  hasContent,
  isUntouched,
  type Version,
  versionAt,
  versionsAt,
} from './versions.ts'

export const CHECKPOINT_MS = 8000
const MAX_FILE_BYTES = 128 * MIB
const MAX_BYTES = 512 * MIB
/** In a checkout only ignored folders are walked, and one this large holds no work done by hand. */
const MAX_IGNORED_ENTRIES = 50_000
const MAX_NESTED_ENTRIES = 10_000
const ENTRIES_PER_PART = 64

export interface Entry {
  path: string
  /** A tracked file that has been deleted has none. */
  version?: Version
  committed?: GitBlob
  staged?: GitBlob
  isAsStaged?: boolean
  /** It is no unsaved work, but part of a nested repository, which could be deleted along with its commits. */
  isSpare?: boolean
}

export interface Head extends Checkout {
  commit?: string
  branch?: string
  /** A merge, a rebase or the like that has stopped halfway. */
  operation?: string
}

/** What is stored under a checkpoint's id. Its entries are in parts, most of which the next checkpoint shares. */
interface Outline {
  root: string
  heads: Head[]
  /** Build output, and worktrees that have checkpoints of their own. */
  leftOut: string[]
  gaps: Gap[]
  parts: string[]
  /** The last part, which in most projects is the only one. */
  rest: Entry[]
}

/** What a checkpoint is taken of. */
export interface CheckpointSubject {
  root: string
  /** Paths that Stop rules watch. They are taken in, even if they look like build output. */
  watched?: string[]
  /** It serves only those rules, and holds no copies. */
  isListOnly?: boolean
}

export interface Checkpoint extends Outline {
  id: string
  entries: Map<string, Entry>
}

export function readCheckpoint(home: string, id: string | undefined): Checkpoint | undefined {
  const outline = readObject<Outline>(home, id)
  const parts = outline?.parts.map((part) => readObject<Entry[]>(home, part))
  if (!id || !outline || !parts?.every((part) => part !== undefined)) return undefined
  return { ...outline, id, entries: new Map([...parts.flat(), ...outline.rest].map((entry) => [entry.path, entry])) }
}

/** What a checkout's latest checkpoint leaves for the next, so that it need not read everything again. */
interface Latest {
  id?: string
  plainIndexes?: string[]
}

export const latestPath = (home: string, root: string): string => undoPath(home, 'latest', shortHash(root))

export const plainIndexesAt = (home: string, root: string): string[] | undefined =>
  readStored<Latest>(latestPath(home, root))?.plainIndexes

export const latestAt = (home: string, path: string): Checkpoint | undefined =>
  readCheckpoint(home, readStored<Latest>(path)?.id)

/** The folders that could not be read, or not to the end. */
export const gapsIn = ({ gaps }: Checkpoint): string[] =>
  gaps.filter(({ cause }) => cause !== 'no-answer').map(({ path }) => path)

/** Gives a test of whether a checkpoint would list a path if it held unsaved work. */
export function coverOf(checkpoint: Checkpoint): (path: string) => boolean {
  const isUnseen = beneathAny([...checkpoint.leftOut, ...gapsIn(checkpoint)])
  return (path) =>
    isInside(path, checkpoint.root) && !`${path.slice(checkpoint.root.length)}/`.includes('/.git/') && !isUnseen(path)
}

/** The folders and files of which it has no copy, although they may hold work. */
export function uncopiedIn(checkpoint: Checkpoint): string[] {
  const files = [...checkpoint.entries.values()].filter(
    ({ version, isSpare }) => version && !isSpare && !hasContent(version),
  )
  return [...gapsIn(checkpoint), ...files.map(({ path }) => path)]
}

export function isWorktree(folder: string): boolean {
  const checkout = checkoutAt(folder)
  return checkout !== undefined && isLinkedWorktree(checkout)
}

/** All of each nested repository that is small. Of a submodule, whose commits are elsewhere, only its `.git` file. */
function sparesOf(heads: Head[], root: string): string[] {
  let left = MAX_NESTED_ENTRIES
  return heads
    .filter((head) => isInside(head.root, root))
    .flatMap((head) => {
      if (isFile(`${head.root}/.git`)) return `${head.root}/.git`
      const paths: string[] = []
      const visit = (path: string) => {
        if (isToolFolder(baseName(path)) && !isInside(path, head.gitDir)) return 'skip'
        paths.push(path)
        return 'enter'
      }
      const isWhole = walk(head.root, visit, left / 2)
      left -= paths.length
      return isWhole ? paths : []
    })
}

function list({ root, watched = [] }: CheckpointSubject, git: Git, { plainIndexes }: Latest) {
  const { files, checkouts, leftOut, gaps, folders } = unsavedAt([root], {
    git,
    plainIndexes: () => plainIndexes,
    maxEntries: checkoutAround(root) ? MAX_IGNORED_ENTRIES : undefined,
    leavesOut: (path, isFolder, isIgnored) =>
      (isBuildOutput(path, isFolder, isIgnored) || (isFolder && isWorktree(path))) &&
      ![root, ...watched].some((wanted) => isAtOrInside(wanted, path)),
  })
  const heads = checkouts.map(({ checkout, commit, branch }) => ({
    ...checkout,
    commit,
    branch,
    operation: operationIn(checkout),
  }))
  const entries = new Map<string, Entry>()
  function add(path: string, facts?: Partial<Entry>): void {
    checkDeadline()
    if (!entries.has(path)) entries.set(path, { path, version: versionAt(path), ...facts })
  }
  const versions = versionsAt(files.map(({ path }) => path))
  // After `git rm --cached` a file is listed twice, and first with what HEAD holds.
  for (const { path, committed, staged, isAsStaged } of files)
    if (!entries.has(path)) entries.set(path, { path, version: versions.get(path), committed, staged, isAsStaged })
  for (const path of [...folders, ...foldersAround(entries.keys(), root)]) add(path)
  for (const path of sparesOf(heads, root)) add(path, { isSpare: true })
  return { heads, leftOut, gaps, entries, plainIndexes: checkouts.flatMap(({ plainIndex }) => plainIndex ?? []) }
}

function copyChanged(writer: Writer, entries: Entry[], latest: Checkpoint | undefined, end: number): void {
  const limits = { bytes: MAX_BYTES, end }
  for (const { path, version } of entries) {
    const known = latest?.entries.get(path)?.version
    if (!version || !known?.id || !isUntouched(known, version)) continue
    version.id = known.id
    limits.bytes -= bytesOnDisk(version.size ?? 0)
  }
  const filesOf = (some: Entry[]) =>
    some.flatMap(({ path, version }): [string, Version][] =>
      version && (version.size ?? 0) <= MAX_FILE_BYTES ? [[path, version]] : [],
    )
  copyInto(writer, filesOf(entries.filter(({ isSpare }) => !isSpare)), limits)
  copyInto(writer, filesOf(entries.filter(({ isSpare }) => isSpare)), limits)
}

/** A part ends at a path whose hash says so, so that a new entry changes only the part that it falls in. */
function partsOf(entries: Entry[]): Entry[][] {
  const parts: Entry[][] = [[]]
  for (const entry of entries.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    parts.at(-1)?.push(entry)
    if (Number.parseInt(shortHash(entry.path).slice(-4), 16) % ENTRIES_PER_PART === 0) parts.push([])
  }
  return parts
}

/** Records a folder as it is now. Throws if it cannot be listed in time, or if the list cannot be stored. */
export function takeCheckpoint(writer: Writer, subject: CheckpointSubject, git: Git): Checkpoint {
  const { root, isListOnly } = subject
  const end = performance.now() + CHECKPOINT_MS * 0.75
  const path = latestPath(writer.home, root)
  const latest = readStored<Latest>(path) ?? {}
  // `timeBudget` gives one step half of the budget, so the listing too stops at `end`.
  const { entries, plainIndexes, ...listed } = timeBudget(CHECKPOINT_MS * 1.5)(() => list(subject, git, latest))
  if (!isListOnly) copyChanged(writer, [...entries.values()], readCheckpoint(writer.home, latest.id), end)
  const parts = partsOf([...entries.values()])
  const outline: Outline = { root, ...listed, rest: parts.pop() ?? [], parts: parts.map(writer.addJson) }
  const id = writer.addJson(outline)
  attempt(() => writeStored(path, { id, plainIndexes }))
  return { ...outline, id, entries }
}
