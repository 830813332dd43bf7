// Finding the git checkout around a path, without starting git.
import { lstatSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

export interface Checkout {
  /** The top folder of its files. */
  root: string
  /** The folder with its own HEAD and index. */
  gitDir: string
}

/** The checkout whose top folder this is. In a worktree or a submodule, `.git` is a file that names the real one. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = `${root}/.git`
  try {
    const stats = lstatSync(dotGit, { throwIfNoEntry: false })
    if (!stats) return undefined
    if (!stats.isFile()) return { root, gitDir: dotGit }
    return { root, gitDir: resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim()) }
  } catch {
    return undefined
  }
}

/** The nearest checkout that a folder is, or lies in. */
export function checkoutAround(folder: string): Checkout | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return checkoutAt(folder) ?? checkoutAround(parent)
}

/** A path as git spells it in this checkout. The top folder is the empty name. */
export const nameIn = ({ root }: Checkout, path: string): string => path.slice(root.length + 1)
