import { lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs'
import { attempt } from '../store/files.ts'
import type { Place } from './effects.ts'
import { isWild, shellMatches } from './wildcard.ts'

const MOST_LINKS = 40
const MOST_ENTRIES = 5000

/** Whether a path starts with a Windows drive. */
export const hasDrive = (path: string): boolean => path[1] === ':' && /^[a-z]:([\\/]|$)/i.test(path)

/** Whether `path` lies strictly beneath `folder`. */
export const isInside = (path: string, folder: string): boolean =>
  path.length > folder.length && path.startsWith(folder) && (folder.endsWith('/') || path[folder.length] === '/')

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** The root (empty, or a drive) and the names of a path that `absolute` gave. */
export const segmentsOf = (path: string): string[] => (path.endsWith('/') ? path.slice(0, -1) : path).split('/')

const pathOf = (segments: string[]): string => (segments.length > 1 ? segments.join('/') : `${segments[0]}/`)

/** A path made absolute, with `/` between names, but with its `..` still in place. */
export function anchored(text: string, cwd: string): string {
  const onWindows = hasDrive(cwd)
  let path = onWindows || hasDrive(text) || text[0] === '\\' ? text.replaceAll('\\', '/') : text
  // Git Bash spells C:\ as /c/.
  if (onWindows) path = path.replace(/^\/\/[?.]\/(?=.:)/, '').replace(/^(?:\/cygdrive)?\/([a-z])(?=\/|$)/i, '$1:')
  if (hasDrive(path)) return (path[0] as string).toUpperCase() + path.slice(1)
  return path[0] === '/' ? path : `${cwd}/${path}`
}

/** An absolute path with no `.` or `..`, worked out without the disk. */
export function absolute(text: string, cwd: string): string {
  const path = anchored(text, cwd)
  if (path[0] === '/' && !path.endsWith('/') && !path.includes('/.') && !path.includes('//')) return path
  const [root, ...names] = path.split('/')
  const kept = [root as string]
  for (const name of names) {
    if (name === '..') kept.length = Math.max(1, kept.length - 1)
    else if (name && name !== '.') kept.push(name)
  }
  return pathOf(kept)
}

/** The file that an argument may name, as `--out=FILE`, `-oFILE`, `@FILE` and `box:FILE` do. */
export function fileNamedBy(arg: string, cwd: string): string {
  const lead = Math.max(arg.indexOf('='), hasDrive(arg) ? -1 : arg.lastIndexOf(':'), arg[0] === '@' ? 0 : -1)
  return arg.length < 1024 ? absolute(arg.slice(lead < 0 && arg[0] === '-' ? 2 : lead + 1), cwd) : cwd
}

/** A place whose paths are spelled as effects spell them. */
export const portable = ({ cwd, root, home }: Place): Place => ({
  cwd: absolute(cwd, '/'),
  root: absolute(root, '/'),
  home: absolute(home, '/'),
})

const entryAt = (path: string) => attempt(() => lstatSync(path, { throwIfNoEntry: false }))

const targetAt = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))

export const isFolder = (path: string): boolean => targetAt(path)?.isDirectory() ?? false

export const isFile = (path: string): boolean => targetAt(path)?.isFile() ?? false

export const exists = (path: string): boolean => entryAt(path) !== undefined

/**
 * Where an anchored path leads through symbolic links: those on disk and the `planned` ones.
 * The way to the project and to home is taken as spelled, so that rules relative to them still match.
 */
export function physical(path: string, place: Place, planned: Map<string, string>, followLast: boolean): string {
  const pending = path.split('/').reverse()
  let kept = [pending.pop() as string]
  let missingAt = Infinity
  for (let links = 0; pending.length > 0; ) {
    const name = pending.pop() as string
    if (name === '..') kept.length = Math.max(1, kept.length - 1)
    if (name === '..' || name === '.' || !name) continue
    kept.push(name)
    if (kept.length <= missingAt) missingAt = Infinity
    else if (planned.size === 0) continue
    const here = kept.join('/')
    if ((!followLast && pending.length === 0) || kept[1] === 'dev' || links > MOST_LINKS) continue
    if (`${place.root}/`.startsWith(`${here}/`) || `${place.home}/`.startsWith(`${here}/`)) continue
    let target = planned.get(here)
    if (target === undefined && missingAt === Infinity) {
      const entry = entryAt(here)
      if (!entry) missingAt = kept.length
      else if (entry.isSymbolicLink()) target = attempt(() => readlinkSync(here))
    }
    if (target === undefined) continue
    links++
    pending.push(
      ...anchored(target, pathOf(kept.slice(0, -1)))
        .split('/')
        .reverse(),
    )
    kept = [pending.pop() as string]
  }
  return pathOf(kept)
}

const namesIn = (folder: string): string[] => attempt(() => readdirSync(`${folder}/`)) ?? []

/** The files that an anchored shell glob matches now, or nothing if it spans too many to tell. */
export function expandGlob(pattern: string, count: (entries: number) => void): string[] | undefined {
  const [root, ...names] = pattern.split('/')
  let found = [root as string]
  for (const name of names) {
    if (name === '**' || found.length > MOST_ENTRIES) return undefined
    found = found.flatMap((folder) => {
      if (!isWild(name)) return `${folder}/${name}`
      const entries = namesIn(folder)
      count(entries.length + 1)
      return entries.filter((entry) => shellMatches(name, entry)).map((entry) => `${folder}/${entry}`)
    })
  }
  return found.length > MOST_ENTRIES ? undefined : found.filter(exists)
}

/** Whether something beneath a folder passes the test. A folder too large to search is taken to. */
export function holds(folder: string, test: (path: string) => boolean): boolean {
  const pending = [folder]
  let seen = 0
  for (const parent of pending) {
    for (const entry of attempt(() => readdirSync(parent, { withFileTypes: true })) ?? []) {
      const path = `${parent}/${entry.name}`
      if (++seen > MOST_ENTRIES * 10 || test(path)) return true
      if (entry.isDirectory()) pending.push(path)
    }
  }
  return false
}
