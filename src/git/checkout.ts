// Finding the checkout around a path, and its repository. Every event needs this, so it starts no git.
import { dirname } from 'node:path'
import { entryAt, realpath } from '../base/disk.ts'
import { readIfPresent } from '../base/files.ts'
import { absolute } from '../base/paths.ts'

export interface Checkout {
  /** The top folder of its files. */
  root: string
  /** The folder with its own HEAD and index. */
  gitDir: string
}

/** The checkout whose top folder this is. In a worktree or a submodule, `.git` is a file that names the real one. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = `${root}/.git`
  const stats = entryAt(dotGit)
  if (!stats?.isFile()) return stats && { root, gitDir: dotGit }
  return { root, gitDir: absolute((readIfPresent(dotGit) ?? '').replace('gitdir:', '').trim(), root) }
}

/** The nearest checkout that a folder is, or lies in. */
export function checkoutAround(folder: string): Checkout | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return checkoutAt(folder) ?? checkoutAround(parent)
}

/** The folder with its refs and settings, which its worktrees share. */
export const commonDirOf = ({ gitDir }: Checkout): string =>
  absolute(readIfPresent(`${gitDir}/commondir`)?.trim() ?? '.', gitDir)

/** Whether it is a worktree that was added to a repository. Any download can hold a `.git` file, so that must point back. */
export function isLinkedWorktree({ root, gitDir }: Checkout): boolean {
  const back = readIfPresent(`${gitDir}/gitdir`)?.trim()
  return back !== undefined && realpath(absolute(back, gitDir)) === realpath(`${root}/.git`)
}

/** The git folder with its refs and settings. It is the same for all worktrees of a repository. */
export const repositoryOf = (checkout: Checkout): string =>
  realpath(isLinkedWorktree(checkout) ? dirname(dirname(checkout.gitDir)) : checkout.gitDir)

/** A path as git spells it in this checkout. The top folder is the empty name. */
export const nameIn = ({ root }: Checkout, path: string): string => path.slice(root.length + 1)
