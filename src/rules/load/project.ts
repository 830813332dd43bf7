import { lstatSync, readdirSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { realpath } from '../../base/disk.ts'
import { attempt } from '../../base/files.ts'
import { checkoutAround, checkoutAt, isLinkedWorktree, repositoryOf } from '../../git/checkout.ts'

/** A rule file that came with a repository. */
export interface ProjectFile {
  path: string
  /** The folder that its paths start from. */
  root: string
}

const NAMES = ['hooks.yaml', 'hooks.yml', 'hooks.json']

/** Whether a rule file was found by a near miss of its name, such as `Hooks.yaml`, `hook.yml` or `hooks.yaml.txt`. */
export const isMisnamed = (path: string): boolean => !NAMES.includes(basename(path))

// The first test spares most hooks the compiling of a regex.
const isNearMiss = (name: string): boolean =>
  name.toLowerCase().includes('hook') && /^\.?hooks?(\.(ya?ml|json)){1,2}(\.txt)?$/i.test(name.trim())

/**
 * The rule files in a folder's `.xiangxin`, broken links included. Should there be several, none is ignored.
 * Where there is none, it gives near misses, and for an unreadable folder `hooks.yaml`. Loading those gives an error.
 */
export const ruleFilesIn = (folder: string): string[] => ruleFilesAt(`${folder}${sep}.xiangxin`)

/** The same for the folder that holds the files itself. */
export function ruleFilesAt(store: string): string[] {
  const entry = attempt(() => lstatSync(store, { throwIfNoEntry: false }))
  if (!entry || entry.isFile()) return []
  const present = attempt(() => readdirSync(store)) ?? ['hooks.yaml']
  const names = NAMES.filter((name) => present.includes(name))
  return (names.length > 0 ? names : present.filter(isNearMiss)).map((name) => `${store}${sep}${name}`)
}

function* upwardFrom(start: string): Generator<string> {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) yield folder
}

/** The folders from `start` upward that hold project rules or a git checkout, nearest first, with their rule files. */
export function projectsAbove(start: string, home: string): { root: string; files: ProjectFile[] }[] {
  const found = []
  for (const root of upwardFrom(start)) {
    if (root === home) continue
    let paths = ruleFilesIn(root)
    const checkout = checkoutAt(root)
    // A worktree holds only tracked files, so rules that were never committed stay in the main checkout.
    const shared = checkout && paths.length === 0 && isLinkedWorktree(checkout) && repositoryOf(checkout)
    if (shared && dirname(shared) !== home) paths = ruleFilesIn(dirname(shared))
    if (checkout || paths.length > 0) found.push({ root, files: paths.map((path) => ({ path, root })) })
  }
  return found
}

/** The nearest of those folders, or else `start` itself. */
export const rootAbove = (start: string, home: string): string => projectsAbove(start, home)[0]?.root ?? start

/** One name for a file in a repository and for the same file in its worktrees. */
export function identityOf(path: string): string {
  const checkout = checkoutAround(dirname(path))
  if (!checkout || !isLinkedWorktree(checkout)) return path
  return join(dirname(repositoryOf(checkout)), relative(checkout.root, path))
}

/** The same for a folder, which is also followed through links. */
export const mainFolder = (folder: string): string => dirname(identityOf(join(realpath(folder), '_')))

/** The project that a folder belongs to: its repository's main checkout, or else the nearest folder with rules. */
export function projectOf(folder: string, home: string): string {
  const real = realpath(folder)
  const root = checkoutAround(real)?.root
  return root && root !== home ? mainFolder(root) : rootAbove(real, home)
}
