// From a word of a command to the paths, or the stream, that it names.

import { within } from '../base/limits.ts'
import { absolute, anchored, baseName } from '../base/paths.ts'
import { likePlace } from '../base/spelling.ts'
import { among } from '../base/table.ts'
import { isWild, shellMatches } from '../base/wildcard.ts'
import type { Shell } from '../programs/spec.ts'
import { isWhollyUnknown, unknown, type Value, withText } from '../programs/value.ts'
import { isElsewhere, pathsElsewhere, throughMounts } from './machines.ts'
import { cwdOf, isVetted, lookup, type Scope, workingFolder } from './scope.ts'

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/'))

const isStream = (path: string): boolean =>
  among('/dev/null /dev/zero /dev/random /dev/urandom /dev/tty /dev/stdin /dev/stdout /dev/stderr', path) ||
  among('/dev/fd /proc/self/fd', parentOf(path))

/** What a word gives that names a stream rather than a file: standard input, a descriptor or a substitution. */
export function streamOf(scope: Scope, { text, content }: Value): Value | undefined {
  if (text === '-' || text === '/dev/stdin' || text.endsWith('/fd/0')) return scope.stdin
  return content ?? (text.includes('/fd/') ? lookup(scope, Number(baseName(text))) : undefined)
}

/** The files that an anchored glob matches on disk, or nothing if they are too many. */
export const filesMatching = (scope: Scope, pattern: string): string[] | undefined =>
  scope.disk.expandGlob(pattern, (entries) => scope.budget.spend('entries', entries))

/** The files that a glob matches, on disk or among those that the call has written to that very folder. */
export function matching(scope: Scope, glob: Value): Value[] | undefined {
  const pattern = throughMounts(scope, absolute(glob.text, cwdOf(scope)))
  const onDisk = isElsewhere(scope, pattern) ? [] : filesMatching(scope, pattern)
  const folder = parentOf(pattern)
  const written = scope.files.originsBeneath.has(folder) ? [...scope.files.contents.keys()] : []
  const made = written.filter((path) => parentOf(path) === folder && shellMatches(baseName(pattern), baseName(path)))
  return onDisk && [...new Set([...onDisk, ...made])].map((path) => ({ ...withText(glob, path), glob: false }))
}

const spelledPath = (scope: Scope, text: string): string =>
  likePlace(throughMounts(scope, anchored(text, cwdOf(scope))), scope.place)

export function locate(scope: Scope, name: string): ReturnType<Shell['locate']> {
  const spelled = spelledPath(scope, name)
  const isHere = !isElsewhere(scope, spelled)
  const path = isHere ? scope.disk.physical(spelled, scope.place, scope.files.links, true) : absolute(spelled, '/')
  return { path, isHere, isWritten: scope.findings.writes.has(path) }
}

/** Whether some part of a path is not known, be it the working directory that it starts from. */
export const isUnknownPath = (scope: Scope, { text, unknown, standsIn }: Value): boolean =>
  Boolean(unknown || standsIn || (workingFolder(scope).unknown && anchored(text, '.').startsWith('./')))

/** The paths that a word names: as spelled, as its glob matches and as links lead. */
export function pathsOf(scope: Scope, word: Value, followLast = true): string[] {
  const { findings } = scope
  if (word.unknown) findings.opaque = true
  if (!word.text || word.text === '-' || word.content) return []
  if (isWhollyUnknown(word)) return []
  const spelled = spelledPath(scope, word.text)
  if (scope.script && isUnknownPath(scope, word) && isVetted(scope)) return []
  within('pathLength', spelled.length)
  // A long path costs as much to match as several short ones.
  scope.budget.spend('paths', spelled.length >> 8)
  if (isElsewhere(scope, spelled)) {
    scope.budget.spend('paths')
    return pathsElsewhere(scope, absolute(spelled, '/'), !followLast).filter((path) => !isStream(path))
  }
  let names = [spelled]
  if (word.glob && isWild(word.text)) {
    const found = filesMatching(scope, spelled)
    // `folder/*` stays beside its matches, because it says that the folder is emptied.
    if (found?.length) names = spelled.endsWith('/*') && !followLast ? [spelled, ...found] : found
  }
  scope.budget.spend('paths', names.length)
  const paths = names.flatMap((name) => [
    absolute(name, '/'),
    scope.disk.physical(name, scope.place, scope.files.links, followLast),
  ])
  if (findings.contained.size > 0) for (const path of paths) findings.contained.delete(path)
  return [...new Set(paths)].filter((path) => !isStream(path))
}

/** What the call is known to have put in a file, or in a folder that holds it. */
export function contentWritten({ files: { contents } }: Scope, path: string): Value | undefined {
  if (contents.size === 0 || contents.has(path)) return contents.get(path)
  const folder = contents.get(parentOf(path))
  return folder && unknown(folder.from)
}

/** What a file or stream holds, if the call put it there. */
export const supplied = (scope: Scope, file: Value): Value | undefined =>
  streamOf(scope, file) ?? scope.files.contents.get(absolute(file.text, cwdOf(scope)))
