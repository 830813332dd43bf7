// The content of files that were committed and unchanged, and so were never copied.
import { attempt } from '../base/files.ts'
import { type Checkout, nameIn } from '../git/checkout.ts'
import { readBlobs } from '../git/objects.ts'
import { type Git, settingsAt, withoutFilters } from '../git/run.ts'
import { withoutCheckout } from './compare.ts'
import type { PathChange } from './records.ts'
import { isLinkVersion } from './versions.ts'

const BATCH = 500

/** A filter, such as that of Git LFS, is a program that the repository names, and we run none. */
type Content = Buffer | 'not-in-git' | 'filtered'

function contentsIn(checkout: Checkout, changes: PathChange[], git: Git): Content[] {
  const { root, gitDir } = checkout
  const names = changes.map(({ path }) => nameIn(checkout, path))
  const settings = attempt(() => settingsAt(git, root)) ?? new Map<string, string>()
  const listed = attempt(() => git(root, ['check-attr', '-z', '--stdin', '--all'], names.join('\0'))) ?? ''
  const attributes = Array.from(listed.matchAll(/([^\0]+)\0([^\0]+)\0([^\0]*)\0/g))
  const having = (test: (key: string, value: string) => boolean) =>
    new Set(attributes.filter(([, , key = '', value = '']) => test(key, value)).map(([, name]) => name))
  const filtered = having(
    (key, value) =>
      key === 'filter' &&
      ['smudge', 'process'].some((it) => (settings.get(`filter.${value}.${it}`) ?? 'cat') !== 'cat'),
  )
  const converted = having((key, value) => value === 'crlf' || key === 'ident' || key === 'working-tree-encoding')
  const convertsAll =
    settings.get('core.autocrlf') === 'true' || settings.get('core.eol') === 'crlf' || process.platform === 'win32'

  const blobs = attempt(() =>
    readBlobs(
      withoutCheckout(git),
      gitDir,
      changes.map(({ before }) => before?.id ?? ''),
    ),
  )
  return changes.map(({ before }, at) => {
    const [name = '', blob] = [names[at], blobs?.[at]]
    if (!blob || isLinkVersion(before)) return blob ?? 'not-in-git'
    if (filtered.has(name)) return 'filtered'
    if (!convertsAll && !converted.has(name)) return blob
    const args = ['cat-file', '--filters', `--path=${name}`, before?.id ?? '']
    return attempt(() => git.raw(root, [...withoutFilters(settings), ...args]).stdout) ?? blob
  })
}

/** Each of the changes whose earlier version is in a repository, with that content as git would check it out. */
export function* committedContents(changes: PathChange[], git: Git): Generator<[PathChange, Content]> {
  const checkouts = new Map(
    changes.flatMap(({ before }) => (before?.checkout ? [[before.checkout.root, before.checkout]] : [])),
  )
  for (const checkout of checkouts.values()) {
    const all = changes.filter(({ before }) => before?.checkout?.root === checkout.root)
    for (let at = 0; at < all.length; at += BATCH) {
      const batch = all.slice(at, at + BATCH)
      yield* contentsIn(checkout, batch, git).map((content, index): [PathChange, Content] => [
        batch[index] as PathChange,
        content,
      ])
    }
  }
}
