// What a repository's refs say: the branch that is checked out, and which work is on other branches too.
import { exists } from '../base/disk.ts'
import { attempt, readIfPresent } from '../base/files.ts'
import { type Checkout, checkoutAround } from './checkout.ts'
import { changesBetween } from './objects.ts'
import { type Git, listOf, resolve } from './run.ts'

/** Where finished work is merged to. */
const TRUNKS = ['main', 'master', 'develop', 'trunk']
const MAX_COMPARED_COMMITS = 300
const MAX_PATHSPECS = 100
const OPERATION_MARKS = {
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

/**
 * The branch that is checked out in a folder. A rule may ask this on every call, and must hold where git cannot be
 * started, so HEAD's one line is read first. With reftable that line says `.invalid`, and git is asked.
 */
export function branchAt(git: Git, folder: string): string | undefined {
  const checkout = checkoutAround(folder)
  const named = checkout && readIfPresent(`${checkout.gitDir}/HEAD`)?.match(/^ref: refs\/heads\/(.+)/)?.[1]
  if (!named?.startsWith('.')) return named
  return attempt(() => git(folder, ['symbolic-ref', '--quiet', 'HEAD']))?.match(/^refs\/heads\/(.+)/)?.[1]
}

/** The branch that was checked out before that one. */
export const previousBranchAt = (git: Git, folder: string): string | undefined =>
  attempt(() => git(folder, ['rev-parse', '--symbolic-full-name', '@{-1}']))?.match(/^refs\/heads\/(.+)/)?.[1]

/** Whether `git checkout NAME` would take the name for a branch or tag, here or on a remote. */
export function namesRef(git: Git, folder: string, name: string): boolean {
  if (name.startsWith('.') || /[*?[]/.test(name)) return false
  const patterns = ['heads', 'tags', 'remotes', 'remotes/*'].map((kind) => `refs/${kind}/${name}`)
  return attempt(() => refsMatching(git, folder, patterns))?.some((ref) => ref.endsWith(`/${name}`)) ?? false
}

/** Where each remote leads, after any rewriting that the settings ask for. */
export function remotesAt(git: Git, folder: string): [name: string, address: string][] {
  const listed = attempt(() => git(folder, ['remote', '--verbose'])) ?? ''
  return Array.from(listed.matchAll(/^(.+)\t(\S+)/gm), ([, name = '', address = '']) => [name, address])
}

/** The full names of the refs that match some patterns. */
export const refsMatching = (git: Git, folder: string, patterns: string[]): string[] =>
  listOf(git(folder, ['for-each-ref', '--format=%(refname)', '--', ...patterns]))

/** The lines that `git branch` prints for the branches that are merged into a commit. */
export function branchLines(git: Git, folder: string, mergedInto: string): string[] | undefined {
  return attempt(() => listOf(git(folder, ['branch', '--list', '--no-color', '--no-column', `--merged=${mergedInto}`])))
}

/** The branch that each stash was made on, the latest first. */
export function stashBranches(git: Git, folder: string): string[] {
  const subjects = attempt(() => git(folder, ['rev-list', '--walk-reflogs', '--format=%s', 'refs/stash', '--'])) ?? ''
  return Array.from(subjects.matchAll(/^commit \w+\n(?:(?:WIP on|On) ([^:]+):)?/gm), ([, branch = '']) => branch)
}

/** The top folders of all the checkouts of a repository. */
export const worktreesAt = (git: Git, folder: string): string[] =>
  git(folder, ['worktree', 'list', '--porcelain']).match(/(?<=^worktree ).+/gm) ?? []

/** The operation that has stopped halfway, by the file that marks it. Reftable hides a `cherry-pick` and a `revert`. */
export const operationIn = ({ gitDir }: Checkout): string | undefined =>
  Object.entries(OPERATION_MARKS).find(([mark]) => exists(`${gitDir}/${mark}`))?.[1]

/** Whether a `rebase`, `am`, `merge`, `cherry-pick` or `revert` has stopped halfway. */
export const isUnderWay = (git: Git, checkout: Checkout, operation: string): boolean =>
  operationIn(checkout) === operation ||
  resolve(git, checkout.root, `${operation.toUpperCase().replace('-', '_')}_HEAD`) !== undefined

/** The ids of the stashes, the latest first. Throws `NoAnswer` if there is none. */
export const stashesAt = (git: Git, folder: string): string[] =>
  listOf(git(folder, ['rev-list', '--walk-reflogs', 'refs/stash', '--']))

export interface Commit {
  id: string
  /** When its author wrote it. A rebase or an amendment leaves that as it is. */
  writtenMs: number
}

/** The commits that `git rev-list` gives for these arguments. */
export function commitsIn(git: Git, folder: string, revisions: string[]): Commit[] {
  const listed = git(folder, ['rev-list', '--format=%at', '--ignore-missing', ...revisions, '--'])
  return Array.from(listed.matchAll(/^commit (\w+)\n(\d+)/gm), ([, id = '', seconds]) => ({
    id,
    writtenMs: Number(seconds) * 1000,
  }))
}

/** The names of the files that some commits change. A merge counts for what it has from neither side. */
export function namesChangedBy(git: Git, folder: string, commits: Commit[]): string[] {
  const args = ['diff-tree', '--stdin', '-r', '-c', '-z', '--root', '--name-only', '--no-commit-id']
  return listOf(git(folder, args, commits.map(({ id }) => `${id}\n`).join('')), '\0')
}

/** Whether a trunk has a branch's changes under other commits: one for all of them, or one for each. */
function holdsChangesOf(git: Git, root: string, trunk: string, tip: string): boolean {
  const base = git(root, ['merge-base', trunk, tip]).trim()
  const names = changesBetween(git, root, base, tip).map(({ name }) => `:(literal)${name}`)
  if (names.length === 0) return false
  const paths = ['--', ...(names.length > MAX_PATHSPECS ? [] : names)]
  const idsOf = (commits: string) => {
    // The lines around a change may have changed on the trunk, so they are left out.
    const patches = git(root, ['diff-tree', '--stdin', '-r', '-p', '-U0', '--full-index', ...paths], commits)
    return git(root, ['patch-id', '--stable'], patches).match(/^\w+/gm) ?? []
  }
  const since = (end: string) => listOf(git(root, ['rev-list', '--no-merges', `${base}..${end}`, ...paths]))
  const merged = new Set(idsOf(`${since(trunk).slice(-MAX_COMPARED_COMMITS).join('\n')}\n`))
  const isAllMerged = (ids: string[]) => ids.length > 0 && ids.every((id) => merged.has(id))
  return merged.size > 0 && (isAllMerged(idsOf(`${tip} ${base}\n`)) || isAllMerged(idsOf(`${since(tip).join('\n')}\n`)))
}

/** Whether a branch was squashed or rebased into the checked-out branch or a trunk, other than those that are `gone`. */
export function isMerged(git: Git, root: string, tip: string, gone: string[]): boolean {
  const patterns = TRUNKS.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`])
  const current = branchAt(git, root)
  const trunks = refsMatching(git, root, [
    ...patterns,
    'refs/remotes/*/HEAD',
    ...(current ? [`refs/heads/${current}`] : []),
  ])
  return trunks.some((trunk) => !gone.includes(trunk) && attempt(() => holdsChangesOf(git, root, trunk, tip)))
}
