// Paths as text, spelled with `/` on every system. Nothing here looks at the disk.

import { sep } from 'node:path'
import { say, type UserLanguage } from './language.ts'
import type { Place } from './world.ts'

const MAX_NAMED = 3

/** Whether a path starts with a Windows drive. */
export const hasDrive = (path: string): boolean => path[1] === ':' && /^[a-z]:([\\/]|$)/i.test(path)

/** Whether `path` lies strictly beneath `folder`. */
export const isInside = (path: string, folder: string): boolean =>
  path.length > folder.length && path.startsWith(folder) && (folder.endsWith('/') || path[folder.length] === '/')

const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'))

/** Whether `path` is `folder` or lies beneath it. Either may be spelled as this system does. */
export const isAtOrInside = (path: string, folder: string): boolean =>
  isInside(`${withSlashes(path)}/.`, withSlashes(folder))

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** The root (empty, or a drive) and the names of a path that `absolute` gave. */
export const segmentsOf = (path: string): string[] => (path.endsWith('/') ? path.slice(0, -1) : path).split('/')

export const joinSegments = (segments: string[]): string =>
  segments.length > 1 ? segments.join('/') : `${segments[0]}/`

/** A path made absolute, with `/` between names, but with its `..` still in place. */
export function anchored(text: string, cwd: string): string {
  const onWindows = hasDrive(cwd)
  let path = onWindows || hasDrive(text) || text[0] === '\\' ? text.replaceAll('\\', '/') : text
  // Git Bash spells C:\ as /c/.
  if (onWindows) path = path.replace(/^\/\/[?.]\/(?=.:)/, '').replace(/^(?:\/cygdrive)?\/([a-z])(?=\/|$)/i, '$1:')
  // On NTFS, `name::$DATA` is the file itself.
  if (onWindows) path = path.replace(/::\$DATA$/i, '')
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
  return joinSegments(kept)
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

/** A path as one would type it. */
export const shortPath = (path: string, home: string): string =>
  path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path

/** A path from `folder`, if it lies beneath that. */
export const pathWithin = (path: string, folder: string): string =>
  isInside(path, folder) ? path.slice(folder.length).replace(/^\//, '') : path

/** A path from `folder` or else from home, whichever tells more. */
export function nearPath(path: string, folder: string, home: string): string {
  const base = absolute(folder, '/')
  const isNear = base !== '/' && folder !== home && isInside(path, base)
  return isNear ? pathWithin(path, base) : shortPath(path, absolute(home, '/'))
}

/** The first few paths, each as `show` spells it, and a count of the rest. */
export function fewPaths(paths: string[], show: (path: string) => string, language?: UserLanguage): string {
  const named = paths
    .slice(0, MAX_NAMED)
    .map(show)
    .join(say(language, ', ', '、'))
  return paths.length > MAX_NAMED
    ? say(language, `${named} and ${paths.length - MAX_NAMED} more`, `${named} 等 ${paths.length} 项`)
    : named
}
