// The files that no commit could bring back: git's answer in a checkout, and every file elsewhere.
import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { checkDeadline } from '../base/deadline.ts'
import { entryAt } from '../base/disk.ts'
import { decodeNames, onDisk } from '../base/file-names.ts'
import { attempt } from '../base/files.ts'
import { baseName, isInside } from '../base/paths.ts'
import { type Checkout, checkoutAround, checkoutAt, nameIn } from '../git/checkout.ts'
import type { Git } from '../git/run.ts'
import { type Status, type StatusEntry, type StatusOptions, statusOf } from '../git/status.ts'
import { isBuildOutput, isToolFolder, mayBeBuildFolder } from './build-output.ts'

const MAX_ENTRIES = 200_000
/** Git tries every pathspec on every file, so past this many it is quicker to ask about their folders. */
const MAX_PATHSPECS = 40

/** A file or a link. Where there is no git, it counts as untracked. */
export type UnsavedFile = Omit<StatusEntry, 'isFolder'>

/** A place that could not be seen in full. After `no-answer` from git, all the files in it are listed. */
export interface Gap {
  path: string
  cause: 'unreadable' | 'too-many' | 'no-answer'
}

export interface Unsaved {
  files: UnsavedFile[]
  /** Each checkout that git was asked about, with its HEAD. The outer ones come first. */
  checkouts: Status[]
  /** The untracked files and folders that `leavesOut` chose. */
  leftOut: string[]
  /** The untracked folders that were searched. Those that git lists file by file are not among them. */
  folders: string[]
  gaps: Gap[]
}

export interface Search {
  /** Without it, every file is listed, and so is all that a `.git` holds. */
  git?: Git
  /** Which untracked files and folders to pass over. The default is build output. */
  leavesOut?(path: string, isFolder: boolean, isIgnored: boolean): boolean
  /** How many names to look at, in the folders that git does not list. */
  maxEntries?: number
  plainIndexes?: StatusOptions['plainIndexes']
}

/** A path and the folders above it, nearest first, up to but without `top`. */
export function upTo(path: string, top = ''): string[] {
  const paths: string[] = []
  if (top && !isInside(path, top)) return paths
  for (let end = path.length; end > top.length; end = path.lastIndexOf('/', end - 1)) paths.push(path.slice(0, end))
  return paths
}

/** Whether a file is build output depends on what else its folder holds, so git is asked about all of such a folder. */
function pathspecsFor(checkout: Checkout, tops: string[]): string[] {
  if (tops.includes(checkout.root)) return []
  if (tops.length > MAX_PATHSPECS || !tops.join().isWellFormed())
    return pathspecsFor(checkout, [...new Set(tops.map((top) => dirname(top)))])
  const widened = (top: string) => upTo(top, checkout.root).findLast((each) => mayBeBuildFolder(baseName(each))) ?? top
  return tops.map((top) => `:(literal)${nameIn(checkout, widened(top))}`)
}

/**
 * The unsaved files at or beneath some paths, also in submodules and nested repositories. It follows no link, and
 * lists nothing in a `.git`. A path is absolute and spelled with `/`.
 */
export function unsavedAt(
  paths: string[],
  { git, leavesOut = isBuildOutput, maxEntries = MAX_ENTRIES, plainIndexes }: Search,
): Unsaved {
  const found: Unsaved = { files: [], checkouts: [], leftOut: [], folders: [], gaps: [] }
  const decided = new Map<string, boolean>()
  const toWalk: { folder: string; state: UnsavedFile['state'] }[] = []

  function isLeftOut(path: string, isFolder: boolean, isIgnored: boolean): boolean {
    const key = `${isIgnored} ${path}`
    const known = decided.get(key)
    if (known !== undefined) return known
    const isOut = leavesOut(path, isFolder, isIgnored)
    if (isFolder) decided.set(key, isOut)
    if (isOut) found.leftOut.push(path)
    return isOut
  }

  function addUntracked(path: string, isFolder: boolean, state: UnsavedFile['state']): void {
    if (isLeftOut(path, isFolder, state === 'ignored')) return
    const checkout = isFolder && git ? checkoutAt(path) : undefined
    if (checkout) addCheckout(checkout, [path])
    else if (isFolder) toWalk.push({ folder: path, state })
    else found.files.push({ path, state })
  }

  function addPath(path: string, state: UnsavedFile['state']): void {
    const stats = entryAt(path)
    if (stats) addUntracked(path, stats.isDirectory(), state)
  }

  function addCheckout(checkout: Checkout, tops: string[]): void {
    const status = git && attempt(() => statusOf(git, checkout, pathspecsFor(checkout, tops), { plainIndexes }))
    if (status) addStatus(status, tops)
    for (const path of status ? [] : tops) {
      found.gaps.push({ path, cause: 'no-answer' })
      if (path === checkout.root) toWalk.push({ folder: path, state: 'untracked' })
      else addPath(path, 'untracked')
    }
  }

  function addStatus(status: Status, tops: string[]): void {
    const { root } = status.checkout
    const wanted = new Set(tops)
    const isWanted = (path: string) => wanted.has(root) || upTo(path, root).some((each) => wanted.has(each))
    // What lies in a folder of sources, such as `lib/.env` or `build/new.sh`, is no build output.
    const holdsSources = (folder: string) =>
      mayBeBuildFolder(baseName(folder)) && !isToolFolder(baseName(folder)) && status.tracks(folder)
    const liesInLeftOut = (path: string, state: UnsavedFile['state']) =>
      upTo(dirname(path), root)
        .reverse()
        .some((folder) => !holdsSources(folder) && isLeftOut(folder, true, state === 'ignored'))
    const unlisted = new Set(tops.filter((top) => top !== root))
    found.checkouts.push(status)
    for (const { isFolder = false, ...file } of status.entries.filter(({ path }) => isWanted(path))) {
      if (unlisted.size > 0) for (const path of upTo(file.path, root)) unlisted.delete(path)
      if (file.state === 'changed') found.files.push(file)
      else if (!liesInLeftOut(file.path, file.state)) addUntracked(file.path, isFolder, file.state)
    }
    // Git says nothing of a path inside an ignored folder, or names only that folder.
    for (const path of unlisted) if (!status.tracks(path) && !liesInLeftOut(path, 'ignored')) addPath(path, 'ignored')
    for (const path of status.submodules.filter(isWanted)) addCheckout(checkoutAt(path) as Checkout, [path])
    for (const path of status.unreadable.filter((path) => isWanted(path) && !unlisted.has(path)))
      if (!liesInLeftOut(`${path}/.`, 'untracked')) found.gaps.push({ path, cause: 'unreadable' })
  }

  const all = new Set(paths)
  const byRoot = new Map<string, string[]>()
  for (const path of all) {
    if (upTo(dirname(path)).some((folder) => all.has(folder))) continue
    const root = (entryAt(path)?.isDirectory() ? checkoutAround(path) : checkoutAround(dirname(path)))?.root
    if (!root || !git) addPath(path, 'untracked')
    else if (byRoot.has(root)) byRoot.get(root)?.push(path)
    else byRoot.set(root, [path])
  }
  for (const [root, tops] of byRoot) addCheckout(checkoutAt(root) as Checkout, tops)

  // Nearest first, so that one huge folder does not use up the limit before the small ones beside it.
  let seen = 0
  for (const { folder, state } of toWalk) {
    checkDeadline()
    const read = () => readdirSync(onDisk(`${folder}/`), { encoding: 'latin1', withFileTypes: true })
    const entries = seen < maxEntries ? attempt(read) : undefined
    if (entries) found.folders.push(folder)
    if (!entries || seen + entries.length > maxEntries)
      found.gaps.push({ path: folder, cause: entries || seen >= maxEntries ? 'too-many' : 'unreadable' })
    for (const entry of entries?.slice(0, maxEntries - seen) ?? []) {
      const path = `${folder === '/' ? '' : folder}/${decodeNames(entry.name)}`
      const isData = entry.isDirectory() || entry.isFile() || entry.isSymbolicLink()
      if (isData && !(git && baseName(path) === '.git')) addUntracked(path, entry.isDirectory(), state)
    }
    seen += entries?.length ?? 0
  }
  return found
}
