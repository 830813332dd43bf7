// What git says of single files. Each answer starts git, so it is asked only once something hangs on it.
import { dirname } from 'node:path'
import { attempt, succeeds } from '../base/files.ts'
import { type Checkout, checkoutAround, nameIn } from './checkout.ts'
import { holdsBlob } from './objects.ts'
import { type Git, listOf, resolve, settingsAt, withoutFilters } from './run.ts'
import { statusOf } from './status.ts'

/** Outside a checkout, and where git does not answer, the answer is no. */
function askAbout(path: string, ask: (checkout: Checkout, name: string) => boolean): boolean {
  const checkout = checkoutAround(dirname(path))
  return (checkout && attempt(() => ask(checkout, nameIn(checkout, path)))) ?? false
}

export const isTracked = (git: Git, path: string): boolean =>
  askAbout(path, ({ root }, name) => git(root, ['ls-files', '--', `:(literal)${name}`]) !== '')

/** A tracked file is not ignored, whatever the ignore files say. */
export const isIgnored = (git: Git, path: string): boolean =>
  askAbout(path, ({ root }, name) => succeeds(() => git(root, ['check-ignore', '--quiet', '--', `./${name}`])))

/** Whether a file is as HEAD has it. */
export const isCommitted = (git: Git, path: string): boolean =>
  askAbout(path, (checkout, name) => {
    const id = resolve(git, checkout.root, `HEAD:${name}`)
    // The bytes may differ only in their line ends.
    return (
      id !== undefined && (holdsBlob(path, id) || statusOf(git, checkout, [`:(literal)${name}`]).entries.length === 0)
    )
  })

/** The files that `git add` would take in, with these options of `git ls-files` for the kinds to list. */
export function filesToAdd(
  git: Git,
  { root }: Checkout,
  folder: string,
  kinds: string[],
  pathspecs: string[],
): string[] {
  const args = [...withoutFilters(settingsAt(git, root)), 'ls-files', '-z', '--full-name', ...kinds, '--', ...pathspecs]
  return listOf(git(folder, args), '\0').map((name) => `${root}/${name}`)
}

export function stagedFiles(git: Git, { root }: Checkout): string[] {
  const args = ['diff', '--cached', '--name-only', '-z', '--no-renames', '--diff-filter=d', '--ignore-submodules=all']
  return listOf(git(root, args), '\0').map((name) => `${root}/${name}`)
}
