// What changed between two checkpoints of one folder.
import { exists } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { isInside } from '../base/paths.ts'
import type { Checkout } from '../git/checkout.ts'
import { changesBetween, SUBMODULE_MODE, type TreeChange } from '../git/objects.ts'
import { type Git, resolve } from '../git/run.ts'
import { type Checkpoint, coverOf, type Head } from './checkpoint.ts'
import type { MovedHead, PathChange } from './records.ts'
import {
  committedVersion,
  databaseOf,
  isFolderVersion,
  JOURNAL_ENDINGS,
  matches,
  type Version,
  versionAt,
  versionsAt,
  withId,
} from './versions.ts'

/** Git for a repository's own folder, which works although the checkout has been deleted. */
export function withoutCheckout(git: Git): Git {
  const options = ['--git-dir=.', '--work-tree=.']
  const raw: Git['raw'] = (folder, args, input) => git.raw(folder, [...options, ...args], input)
  return Object.assign((...[folder, args, input]: Parameters<Git>) => git(folder, [...options, ...args], input), {
    raw,
  })
}

/** The files that differ between two commits, either of which may be none. Gives nothing if git cannot tell. */
export function committedChanges(git: Git, { gitDir }: Checkout, from?: string, to?: string): TreeChange[] | undefined {
  if (from === to) return []
  const between = (a: string | undefined, b = '') => attempt(() => changesBetween(withoutCheckout(git), gitDir, a, b))
  const changes = to ? between(from, to) : between(undefined, from)?.map(({ name, after }) => ({ name, before: after }))
  return changes?.filter(({ before, after }: TreeChange) => (before ?? after)?.mode !== SUBMODULE_MODE)
}

const headAt = ({ heads }: Checkpoint, root?: string): Head | undefined => heads.find((head) => head.root === root)

/** Where HEAD was, in each checkout in which it has moved, or in which a merge or the like has begun or ended. */
export const movedHeads = (start: Checkpoint, end: Checkpoint): MovedHead[] =>
  start.heads.flatMap((head) => {
    const now = headAt(end, head.root)
    const isMoved =
      now && (now.commit !== head.commit || now.branch !== head.branch || now.operation !== head.operation)
    return isMoved ? { ...head, movedTo: now.commit } : []
  })

type Versions = Map<string, Version | undefined>

/** Adds what is known of a checkout whose repository has been deleted, or replaced by another. */
function addLostRepository(earlier: Versions, root: string, start: Checkpoint, end: Checkpoint): void {
  const inside = ({ entries }: Checkpoint) => [...entries.values()].filter(({ path }) => isInside(path, root))
  const spares = inside(start).filter(({ isSpare }) => isSpare)
  // Where the whole checkout was kept, anything else in it is new.
  if (start.entries.has(`${root}/.git/HEAD`))
    for (const { path, version } of inside(end)) if (!isFolderVersion(version)) earlier.set(path, undefined)
  for (const { path, version } of spares) earlier.set(path, version)
}

/** What was at each path that may have changed. A path of which that is not known is left out, so that no undo removes it. */
function earlierVersions(start: Checkpoint, end: Checkpoint, git: Git): Versions {
  const isCovered = coverOf(start)
  const earlier: Versions = new Map()
  for (const { path, version, committed, isSpare } of end.entries.values()) {
    const head = committed && headAt(start, end.heads.findLast(({ root }) => isInside(path, root))?.root)
    if (head) earlier.set(path, committedVersion(committed, { root: head.root, gitDir: head.gitDir }))
    else if (!isSpare && !isFolderVersion(version) && isCovered(path)) earlier.set(path, undefined)
  }
  for (const root of new Set([...start.heads, ...end.heads].map((head) => head.root))) {
    const [from, to] = [headAt(start, root), headAt(end, root)]
    const checkout = { root, gitDir: (from ?? (to as Head)).gitDir }
    const changes = committedChanges(git, checkout, from?.commit, to?.commit)
    for (const { name, before, after } of changes ?? []) {
      const path = `${root}/${name}`
      const isSparse = after && !end.entries.has(path) && !exists(path)
      if (!isSparse && (before ? isInside(path, start.root) : isCovered(path)))
        earlier.set(path, committedVersion(before, checkout))
    }
    if (!from) continue
    if (!changes) for (const path of earlier.keys()) if (isInside(path, root)) earlier.delete(path)
    const isReplaced = !changes && from.commit && !resolve(git, root, `${from.commit}^{commit}`)
    const isLost = isReplaced || !exists(`${root}/.git`)
    // A file with no content stands for the repository, so that an undo says that committed files may be missing.
    if (isLost || !changes) earlier.set(`${root}/.git`, { mode: 0o100644 })
    if (isLost) addLostRepository(earlier, root, start, end)
  }
  for (const { path, version, isSpare } of start.entries.values()) if (!isSpare) earlier.set(path, version)
  return earlier
}

/** Call it right after `end` is taken, since it looks at the disk for the files that git holds. */
export function compare(start: Checkpoint, end: Checkpoint, git: Git): PathChange[] {
  if (start.id === end.id) return []
  const earlier = earlierVersions(start, end, git)
  const isListed = (path: string) => end.entries.get(path)?.version?.id !== undefined
  const onDisk = versionsAt([...earlier.keys()].filter((path) => !isListed(path)))
  const now = (path: string) =>
    onDisk.has(path) ? onDisk.get(path) : (end.entries.get(path)?.version ?? versionAt(path))
  const changes = new Map<string, PathChange>()
  for (const [path, before] of earlier) {
    const after = withId(path, now(path), before)
    if (!matches(path, before, after)) changes.set(path, { path, before, after })
  }
  for (const database of new Set([...changes.keys()].map(databaseOf))) {
    const family = ['', ...JOURNAL_ENDINGS].map((ending) => database + ending)
    if (!/\.(db|sqlite)\w?$/.test(database) && !family.slice(1).some((path) => start.entries.has(path))) continue
    for (const path of family.filter((it) => !changes.has(it) && (start.entries.has(it) || !now(it))))
      changes.set(path, { path, before: start.entries.get(path)?.version, after: now(path), isCompanion: true })
  }
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}
