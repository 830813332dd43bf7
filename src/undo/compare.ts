// What changed between two checkpoints of one folder.
import { exists } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { isAtOrInside, isInside } from '../base/paths.ts'
import type { Checkout } from '../git/checkout.ts'
import { changesBetween, SUBMODULE_MODE, type TreeChange } from '../git/objects.ts'
import type { Git } from '../git/run.ts'
import { type Checkpoint, coverOf, type Head } from './checkpoint.ts'
import type { PathChange } from './records.ts'
import {
  committedVersion,
  databaseOf,
  isFolderVersion,
  isInPlace,
  JOURNAL_ENDINGS,
  type Version,
  versionAt,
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

/** Where HEAD was, in each checkout in which it has moved. */
export const movedHeads = (start: Checkpoint, end: Checkpoint): Head[] =>
  start.heads.filter(({ root, commit, branch }) => {
    const now = headAt(end, root)
    return now && (now.commit !== commit || now.branch !== branch)
  })

/** What was at each path that may have changed. A path of which that is not known is left out, so that no undo removes it. */
function earlierVersions(start: Checkpoint, end: Checkpoint, git: Git): Map<string, Version | undefined> {
  const isCovered = coverOf(start)
  const earlier = new Map<string, Version | undefined>()
  for (const { path, version, committed, isSpare } of end.entries.values()) {
    const head = committed && headAt(start, end.heads.findLast(({ root }) => isInside(path, root))?.root)
    if (head) earlier.set(path, committedVersion(committed, { root: head.root, gitDir: head.gitDir }))
    else if (!isSpare && !isFolderVersion(version) && isCovered(path)) earlier.set(path, undefined)
  }
  const spares = [...start.entries.values()].filter(({ isSpare }) => isSpare)
  for (const root of new Set([...start.heads, ...end.heads].map((head) => head.root))) {
    const [from, to] = [headAt(start, root), headAt(end, root)]
    const checkout = { root, gitDir: (from ?? (to as Head)).gitDir }
    const changes = committedChanges(git, checkout, from?.commit, to?.commit)
    for (const { name, before } of changes ?? []) {
      const path = `${root}/${name}`
      if (before ? isInside(path, start.root) : isCovered(path)) earlier.set(path, committedVersion(before, checkout))
    }
    if (!from) continue
    if (!changes) for (const path of earlier.keys()) if (isInside(path, root)) earlier.delete(path)
    const dotGit = `${root}/.git`
    const isGone = !exists(dotGit)
    // A file with no content stands for a repository that is lost, so that an undo says so.
    if (isGone) earlier.set(dotGit, { mode: 0o100644 })
    for (const { path, version } of isGone || !changes ? spares : [])
      if (isAtOrInside(path, dotGit) ? isGone : isInside(path, root)) earlier.set(path, version)
  }
  for (const { path, version, isSpare } of start.entries.values()) if (!isSpare) earlier.set(path, version)
  return earlier
}

/** Call it right after `end` is taken, since it looks at the disk for the files that git holds. */
export function compare(start: Checkpoint, end: Checkpoint, git: Git): PathChange[] {
  if (start.id === end.id) return []
  const now = (path: string) => end.entries.get(path)?.version ?? versionAt(path)
  const changes = new Map<string, PathChange>()
  for (const [path, before] of earlierVersions(start, end, git)) {
    const after = now(path)
    if (!isInPlace(path, before, after)) changes.set(path, { path, before, after })
  }
  for (const database of new Set([...changes.keys()].map(databaseOf))) {
    const family = ['', ...JOURNAL_ENDINGS].map((ending) => database + ending)
    if (!/\.(db|sqlite)\w?$/.test(database) && !family.slice(1).some((path) => start.entries.has(path))) continue
    for (const path of family.filter((it) => !changes.has(it) && (start.entries.has(it) || !now(it))))
      changes.set(path, { path, before: start.entries.get(path)?.version, after: now(path), isCompanion: true })
  }
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}
