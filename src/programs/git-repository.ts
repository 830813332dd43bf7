// What a repository's own files say, read without starting git.
import { exists, namesIn } from '../base/disk.ts'
import { readIfPresent } from '../base/files.ts'
import { checkoutAround, commonDirOf, headRefOf } from '../git/checkout.ts'

export interface Repository {
  /** The checked-out branch. */
  branch?: string
  /** The folder with its refs and settings, which its worktrees share. */
  store: string
}

/** The repository around a folder. */
export function repositoryAt(folder: string): Repository {
  const checkout = checkoutAround(folder) ?? { root: folder, gitDir: `${folder}/.git` }
  return { branch: headRefOf(checkout)?.match(/^refs\/heads\/(.+)/)?.[1], store: commonDirOf(checkout) }
}

/** Whether it has a ref such as `heads/main`. */
export const hasRef = ({ store }: Repository, ref: string): boolean =>
  exists(`${store}/refs/${ref}`) || (readIfPresent(`${store}/packed-refs`)?.includes(` refs/${ref}\n`) ?? false)

/** Whether `git checkout NAME` would take the name for a branch or tag, here or on a remote. */
export function namesRef(repository: Repository, name: string): boolean {
  const remotes = new Set(['origin', ...namesIn(`${repository.store}/refs/remotes`)])
  const folders = ['heads', 'tags', 'remotes', ...[...remotes].map((remote) => `remotes/${remote}`)]
  return !name.startsWith('.') && folders.some((folder) => hasRef(repository, `${folder}/${name}`))
}

/** Whether the address of some remote holds a password or token. */
export const hasCredentialInRemote = ({ store }: Repository): boolean =>
  /url ?= ?https?:\/\/([^/@\s]*:[^/@\s]+|[^/@\s]{20,})@/i.test(readIfPresent(`${store}/config`) ?? '')
