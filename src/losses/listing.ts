// What lies at the paths that a call deletes or overwrites. Git is asked once for all of them.
import { lstatSync } from 'node:fs'
import { dirname } from 'node:path'
import { entryAt, walk } from '../base/disk.ts'
import { onDisk } from '../base/file-names.ts'
import { attempt } from '../base/files.ts'
import { baseName, isAtOrInside } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { type Checkout, checkoutAround, checkoutAt } from '../git/checkout.ts'
import { isBuildOutput, isToolFolder } from '../undo/build-output.ts'
import { type Gap, type UnsavedFile, unsavedAt, upTo } from '../undo/unsaved.ts'
import { holdsOthersCommits } from './commits.ts'
import { addFile, type Surroundings, type Tally } from './tally.ts'

const MAX_ENTRIES = 100_000

/** Which files are in reach. Without it, all are. */
export type Reach = (path: string) => boolean

/** Adds to a tally what is unsaved at or beneath one of the listed paths. Gives those files. */
export type Listing = (tally: Tally, top: string, how?: { reach?: Reach; deletes?: boolean }) => UnsavedFile[]

/** The caches of the system, those that programs keep in their folders in the home, and our own copies. */
function isProgramCache(path: string, home: string): boolean {
  if (among('/var/cache /var/lib/apt/lists', path)) return true
  if (['.m2/repository', 'Library/Caches', '.xiangxin'].some((name) => path === `${home}/${name}`)) return true
  return among('cache caches', baseName(path)) && dirname(dirname(path)) === home && path.startsWith(`${home}/.`)
}

/** Whether a path is temporary or in a cache, so that git need not be asked. A cache that holds the project is none. */
export function isDisposable(path: string, { root, home, isTemporary }: Surroundings): boolean {
  const isCache = (folder: string) =>
    !isAtOrInside(root, folder) &&
    !isAtOrInside(home, folder) &&
    (isProgramCache(folder, home) || (isToolFolder(baseName(folder)) && !checkoutAround(dirname(folder))))
  return isTemporary(path) || upTo(path).some(isCache)
}

/** Where there is no git to say so, only the two commonest names are taken for build output. */
const wouldBeIgnored = (path: string): boolean => among('build dist', baseName(path)) && !checkoutAround(path)

/** Things by each of the `tops` that they are at or beneath. */
function byTop<T>(items: T[], tops: Set<string>, pathOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map([...tops].map((top) => [top, [] as T[]]))
  for (const item of items) for (const path of upTo(pathOf(item))) groups.get(path)?.push(item)
  return groups
}

/** Whether a path that cannot be seen may be there all the same, in a folder that only another user may enter. */
function isHidden(path: string): boolean {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false }) !== undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EACCES'
  }
}

const isInGitFolder = (path: string): boolean => `${path}/`.includes('/.git/')

/** After no answer from git every file is listed, so that gap hides nothing. */
const addGaps = (tally: Tally, gaps: Gap[]): void =>
  void tally.unseen.push(...gaps.flatMap(({ path, cause }) => (cause === 'no-answer' ? [] : path)).slice(0, 100))

/** Adds every file at a path in a repository, committed or not. They are somebody's work if its history is. */
function addWithHistory(tally: Tally, top: string, checkout: Checkout, around: Surroundings, reach?: Reach): void {
  const leavesOut = (path: string, isFolder: boolean) =>
    isFolder && !isInGitFolder(path) && isToolFolder(baseName(path))
  const { files, gaps } = unsavedAt([top], { leavesOut, maxEntries: MAX_ENTRIES })
  const listed = new Set(tally.files.map(({ path }) => path))
  const reached = files.filter(({ path }) => !listed.has(path) && (reach?.(path) ?? true))
  if (reached.length + gaps.length === 0) return
  const isWork = attempt(() => holdsOthersCommits(checkout, around)) ?? true
  const ownership = { ...around.ownership, isOwn: () => !isWork }
  for (const file of reached) addFile(tally, file, { ...around, ownership })
  if (isWork) addGaps(tally, gaps)
}

/** A copy of the files alone would not bring back a repository or a database, which need their empty folders. */
function emptyFoldersIn(top: string): string[] {
  const empty = new Set<string>()
  walk(top, (path, entry) => {
    empty.delete(dirname(path))
    if (!entry.isDirectory() || isToolFolder(entry.name)) return 'skip'
    empty.add(path)
    return 'enter'
  })
  return [...empty]
}

export function listingOf(paths: string[], around: Surroundings): Listing {
  const tops = new Set(paths.filter((path) => (entryAt(path) || isHidden(path)) && !isDisposable(path, around)))
  const leavesOut = (path: string, isFolder: boolean, isIgnored: boolean) =>
    isBuildOutput(path, isFolder, isIgnored || wouldBeIgnored(path)) || (isFolder && isProgramCache(path, around.home))
  // The home folder and those above it are never searched: that could not end in time.
  const isVast = (top: string) => isAtOrInside(around.home, top)
  const asked = [...tops].filter((top) => !isInGitFolder(top) && !isVast(top))
  const { git, plainIndexes } = around
  const found = unsavedAt(asked, { git, plainIndexes, leavesOut, maxEntries: MAX_ENTRIES })
  const files = byTop(found.files, tops, ({ path }) => path)
  const gaps = byTop(found.gaps, tops, ({ path }) => path)
  const roots = [...found.checkouts.map(({ checkout }) => checkout.root), ...found.gaps.map(({ path }) => path)]
  const checkouts = byTop(
    roots.flatMap((root) => checkoutAt(root) ?? []),
    tops,
    ({ root }) => root,
  )

  return (tally, top, { reach, deletes } = {}) => {
    if (!tops.has(top)) return []
    const reached = files.get(top)?.filter(({ path }) => reach?.(path) ?? true) ?? []
    for (const file of reached) addFile(tally, file, around)
    addGaps(tally, gaps.get(top) ?? [])
    if (isVast(top)) tally.unseen.push(top)
    else if (!entryAt(top)) tally.unseen.push(dirname(top))
    const owner = isInGitFolder(top) && checkoutAt(top.replace(/\/\.git(\/.*)?$/, ''))
    if (owner) addWithHistory(tally, top, owner, around, reach)
    for (const checkout of deletes ? (checkouts.get(top) ?? []) : []) {
      const link = `${checkout.root}/.git`
      if (checkout.gitDir === link) addWithHistory(tally, reach ? link : checkout.root, checkout, around, reach)
      else if (!reach) addFile(tally, { path: link, state: 'untracked' }, around)
    }
    if (deletes && !reach && tally.files.length > 0) tally.folders = tally.folders.concat(emptyFoldersIn(top))
    return reached
  }
}
