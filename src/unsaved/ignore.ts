// Git's ignore files, read without starting git.
import { dirname } from 'node:path'
import { isFolder } from '../base/disk.ts'
import { readIfPresent } from '../base/files.ts'
import { matchesName } from '../base/wildcard.ts'
import { checkoutAround, commonDirOf, nameIn } from '../git/checkout.ts'

interface Pattern {
  segments: string[]
  isNegated: boolean
  needsFolder: boolean
}

/** The patterns of one file, made relative to the checkout by the names of its `folder`. */
function patternsIn(file: string, folder: string[]): Pattern[] {
  const lines = (readIfPresent(file) ?? '').split('\n').map((line) => line.replace('\uFEFF', '').trimEnd())
  return lines.flatMap((line) => {
    if (!line || line[0] === '#') return []
    const isNegated = line[0] === '!'
    const needsFolder = line.endsWith('/')
    const text = line.slice(isNegated ? 1 : 0, needsFolder ? -1 : undefined)
    const own = text.split('/').flatMap((name) => (name ? name.replace(/\\(.)/g, '[$1]').replace('[!]', '!') : []))
    const start = folder.map((name) => name.replace(/[*?[]/g, '[$&]'))
    return { segments: [...start, ...(text.includes('/') ? [] : ['**']), ...own], isNegated, needsFolder }
  })
}

function matches(segments: string[], names: string[]): boolean {
  // Whether the segments so far can stand for that many names.
  let reached = [true, ...names.map(() => false)]
  for (const [at, segment] of segments.entries()) {
    const first = reached.indexOf(true)
    if (first < 0) return false
    const least = at === segments.length - 1 ? first + 1 : first
    reached = reached.map((_, count, before) =>
      segment === '**'
        ? count >= least
        : before[count - 1] === true && matchesName(segment, names[count - 1] as string),
    )
  }
  return reached[names.length] === true
}

/** Whether the checkout's own ignore files name an absolute path, or a folder above it. Tracking it changes nothing. */
export function isIgnored(path: string, isPathFolder = isFolder(path)): boolean {
  const checkout = checkoutAround(dirname(path))
  if (!checkout) return false
  const names = nameIn(checkout, path).split('/')
  let patterns = patternsIn(`${commonDirOf(checkout)}/info/exclude`, [])
  return names.some((_, depth) => {
    const folder = names.slice(0, depth)
    patterns = patterns.concat(patternsIn([checkout.root, ...folder, '.gitignore'].join('/'), folder))
    const isAtFolder = isPathFolder || depth < names.length - 1
    const here = names.slice(0, depth + 1)
    const last = patterns.findLast(
      ({ segments, needsFolder }) => (isAtFolder || !needsFolder) && matches(segments, here),
    )
    return last !== undefined && !last.isNegated
  })
}
