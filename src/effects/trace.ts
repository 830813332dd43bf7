import type { Function as ShellFunction } from 'unbash'
import { inSet } from '../rules/path-glob.ts'
import type { Command, Place } from './effects.ts'
import { type Limit, within } from './limits.ts'
import { absolute, anchored, baseName, exists, expandGlob, isFile, isInside, physical } from './paths.ts'
import { cwdOf, lookup, type Scope } from './scope.ts'
import { among } from './table.ts'
import { bits, joined, known, retext, unknown, type Value } from './value.ts'
import { isWild } from './wildcard.ts'

/** All that is found out while a call is followed. */
export function newTrace(place: Place) {
  return {
    place,
    commands: [] as Command[],
    reads: new Set<string>(),
    writes: new Set<string>(),
    deletes: new Set<string>(),
    folders: new Set<string>(),
    replaced: new Set<string>(),
    redirected: new Set<string>(),
    searched: new Set<string>(),
    measured: new Set<string>(),
    scripts: new Set<string>(),
    hosts: new Set<string>(),
    executes: 0,
    sends: 0,
    prints: 0,
    opaque: false,
    forks: false,
    readsSecret: false,
    /** A variable was set that may change what a program does. */
    steered: false,
    /** What the call itself has put in files, and the links that it has made. */
    contents: new Map<string, Value>(),
    links: new Map<string, string>(),
    /** The file that each copy was made from. */
    originals: new Map<string, string>(),
    functions: new Map<string, ShellFunction>(),
    aliases: new Map<string, Value>(),
    spent: {} as Partial<Record<Limit, number>>,
  }
}

export type Trace = ReturnType<typeof newTrace>

/** Counts work against a limit. */
export function spend({ spent }: Trace, limit: Limit, amount = 1): void {
  spent[limit] = (spent[limit] ?? 0) + amount
  within(limit, spent[limit])
}

/** Counts text that is expanded or passed on. */
export const spendText = ({ trace }: Scope, size: number): void =>
  spend(trace, 'characters of text, expansions included', size)

/** Stands for an item that a command such as `xargs` reads as it runs. */
export const UNSEEN_ITEM = '$input'

const isStream = (path: string): boolean =>
  among('/dev/null /dev/zero /dev/random /dev/urandom /dev/tty /dev/stdin /dev/stdout /dev/stderr', path) ||
  among('/dev/fd /proc/self/fd', path.slice(0, path.lastIndexOf('/')))

/** What a word gives that names a stream rather than a file: standard input, a descriptor or a substitution. */
export function streamOf(scope: Scope, { text, content }: Value): Value | undefined {
  if (text === '-' || text === '/dev/stdin' || text.endsWith('/fd/0')) return scope.stdin
  return content ?? (text.includes('/fd/') ? lookup(scope, `&${baseName(text)}`) : undefined)
}

/** The files that an anchored glob matches now, or nothing if they are too many. */
export const filesMatching = (trace: Trace, pattern: string): string[] | undefined =>
  expandGlob(pattern, (entries) => spend(trace, 'folder entries matched against globs', entries))

/** The paths that a word names: as spelled, as its glob matches and as links lead. */
export function pathsOf(scope: Scope, word: Value, followLast = true): string[] {
  const { trace } = scope
  if (word.unknown) trace.opaque = true
  if (!word.text || word.text === '-' || word.content) return []
  if (word.unknown && /^(\$\{?[\w@*]+\}?|\$\(.*\)|`.*`)$/s.test(word.text)) return []
  const spelled = anchored(word.text, cwdOf(scope))
  within('characters in one path', spelled.length)
  // A long path costs as much to match as several short ones.
  spend(trace, 'paths', spelled.length >> 8)
  let names = [spelled]
  if (word.glob && isWild(word.text)) {
    const found = filesMatching(trace, spelled)
    // `folder/*` stays beside its matches, because it says that the folder is emptied.
    if (found?.length) names = spelled.endsWith('/*') && !followLast ? [spelled, ...found] : found
  }
  spend(trace, 'paths', names.length)
  const paths = names.flatMap((name) => [absolute(name, '/'), physical(name, trace.place, trace.links, followLast)])
  return [...new Set(paths)].filter((path) => !isStream(path))
}

/** What the call is known to have put in a file, or in a folder that holds it. */
export function contentOf({ contents }: Trace, path: string): Value | undefined {
  if (contents.size === 0 || contents.has(path)) return contents.get(path)
  const folder = contents.get(path.slice(0, path.lastIndexOf('/')))
  return folder && unknown(folder.from)
}

/** Notes a read, and gives what it yields. */
export function read(scope: Scope, word: Value, recursive = false): Value {
  const stream = streamOf(scope, word)
  if (stream) return stream
  const { trace } = scope
  const paths = pathsOf(scope, word)
  if (paths.length === 0) return word.unknown ? unknown(bits('file')) : known('')
  let from = bits('file')
  for (const path of paths) {
    if (!scope.measuring) trace.measured.delete(path)
    else if (!trace.reads.has(path)) trace.measured.add(path)
    trace.reads.add(path)
    if (recursive) {
      trace.searched.add(path)
      spend(trace, 'folder entries matched against globs', trace.contents.size)
      for (const [inner, content] of trace.contents) if (isInside(inner, path)) from |= content.from
    }
    if (inSet('secrets', path, trace.place, recursive)) {
      from |= bits('secret-file')
      trace.readsSecret = true
    }
    from |= contentOf(trace, path)?.from ?? 0
  }
  const content = contentOf(trace, paths.at(-1) as string)
  spendText(scope, content?.text.length ?? 0)
  return content ? { ...content, from } : unknown(from)
}

/** Reads those of the words that name secrets, for a program whose other arguments need not be files. */
export const readSecrets = (scope: Scope, words: Value[]): Value[] =>
  words
    .filter(({ text }) => text.length < 1024 && inSet('secrets', absolute(text, cwdOf(scope)), scope.trace.place, true))
    .map((word) => read(scope, word, true))

/** Notes a search through a folder, perhaps only of the files that some filters name. */
export function search(scope: Scope, folder: Value, filters: Value[]): Value {
  const named = filters
    .filter(({ text }) => text[0] !== '!')
    .map(({ text }) => read(scope, { ...retext(folder, `${folder.text}/**/${baseName(text)}`), glob: true }))
  return joined([read(scope, folder, true), ...named])
}

/** Notes that all of a folder is read, hidden files too. That is everyday work, so a `.env` there only bars approval. */
export function sweep({ trace }: Scope, folder: string): void {
  trace.readsSecret ||=
    filesMatching(trace, `${folder}/.env*`)?.some((path) => inSet('secrets', path, trace.place)) ?? true
}

/** Notes a write and what the file then holds, and gives the paths written. */
export function write(scope: Scope, word: Value, content?: Value, how?: 'append' | 'recursive'): string[] {
  const { trace } = scope
  const paths = pathsOf(scope, word)
  for (const path of paths) {
    trace.writes.add(path)
    if (how === 'recursive') trace.folders.add(path)
    const before = trace.contents.get(path)
    if (!content) continue
    if (!how && ((!content.text && !content.unknown) || exists(path))) trace.replaced.add(path)
    // Earlier origins stay, since this write may be in a branch that does not run.
    const after = before && how === 'append' ? joined([before, content]) : content
    trace.contents.set(path, { ...after, from: after.from | (before?.from ?? 0) })
  }
  return paths
}

/** Stands for files with unknown names in a folder. */
export const anyIn = (folder: Value): Value => ({ ...retext(folder, `${folder.text}/*`), glob: false })

/** Notes that a path is deleted or, if `moved`, only taken from its place. */
export function remove(scope: Scope, word: Value, recursive = false, moved = false): void {
  const { trace } = scope
  // A list of folders that only another program knows could name any of them.
  const target = recursive && word.text === UNSEEN_ITEM ? retext(word, '**/*') : word
  for (const path of pathsOf(scope, target, false)) {
    trace.writes.add(path)
    if (!moved) trace.deletes.add(path)
    if ((recursive && !isFile(path)) || path.includes('/**') || path.endsWith('/*')) trace.folders.add(path)
  }
}

/** Notes the host in a URL or in `user@host:path`. */
export function contact({ trace }: Scope, { text }: Value): void {
  const url = text.includes('://') ? text : `http://${text.replace(/:(?!\d+(\/|$)).*/s, '')}`
  // Clients disagree on where such a host ends, so it is kept as text that no list of domains holds.
  const ambiguous = /^[^/]*\/\/[^/?#]*\\/.test(url) || !URL.canParse(url)
  trace.hosts.add(ambiguous ? `${text.slice(0, 200)}?` : new URL(url).hostname.toLowerCase())
}
