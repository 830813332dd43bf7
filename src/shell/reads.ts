import { absolute, baseName } from '../base/paths.ts'
import { expandBraces, isWild } from '../base/wildcard.ts'
import { inSet } from '../match/path-glob.ts'
import type { ReadOptions } from '../programs/spec.ts'
import { known, originMask, unknown, type Value, withText } from '../programs/value.ts'
import { type Excerpt, holdsSecret } from '../secrets/excerpt.ts'
import { openSecretRead } from './excerpts.ts'
import { isElsewhere } from './machines.ts'
import { contentWritten, pathsOf, streamOf } from './paths.ts'
import { cwdOf, type Scope } from './scope.ts'
import { secretsBeneath, secretsMatching } from './secret-search.ts'

/** What reading some paths yields: its origins, and the excerpts that account for the secrets among them. */
interface Yield {
  from: number
  excerpts: Excerpt[]
}

const together = (yields: Yield[]): Yield => ({
  from: yields.reduce((from, each) => from | each.from, 0),
  excerpts: yields.flatMap(({ excerpts }) => excerpts),
})

/** Stands for secrets that the call has put in a file, which no filter can be trusted to leave out. */
const sealed = (path: string): Excerpt => ({ path, secretsOn: () => [] })

/** Notes that one path is read. */
function notePath(scope: Scope, path: string, { whole, measured, fromHistory }: ReadOptions): Yield {
  const { findings, place } = scope
  if (!measured) findings.measured.delete(path)
  else if (!findings.reads.has(path)) findings.measured.add(path)
  findings.reads.add(path)
  if (whole) findings.searched.add(path)
  const isSecret = inSet('secrets', path, place, whole !== undefined)
  if (measured) findings.readsSecret ||= isSecret || inSet('secret-configs', path, place)
  const put = (contentWritten(scope, path)?.from ?? 0) | ((whole && scope.files.originsBeneath.get(path)) || 0)
  const reading = measured ? undefined : openSecretRead(scope, path, { isSecret, fromHistory })
  const own = reading && (isSecret || reading.lines) ? [reading] : []
  const isPut = put & originMask('secret-text', 'secret-value', 'environment')
  const from = (isSecret ? originMask('secret-file') : 0) | (own.some(holdsSecret) ? originMask('secret-text') : 0)
  return { from: from | put, excerpts: isPut ? [...own, sealed(path)] : own }
}

/** Notes the secret files that are read without being named. */
function noteUnnamed(scope: Scope, path: string, word: Value, options: ReadOptions): Yield {
  const { findings } = scope
  const isGlob = word.glob === true && isWild(path)
  if (options.measured || !(isGlob || options.whole) || isElsewhere(scope, path)) return together([])
  const isFound = Boolean(word.from & originMask('input'))
  const { found, configs, complete } = isGlob
    ? secretsMatching(path, scope.place, !isFound && !baseName(path).startsWith('.'))
    : secretsBeneath(path, scope.place, options)
  if (isGlob && !isFound) return together(found.map((secret) => notePath(scope, secret, {})))
  // Searching or copying a folder is everyday work. A secret in it counts once it is sent away, or a search hits it.
  const from = found.length > 0 ? originMask('secret-folder') : 0
  const isCopied = options.whole === 'copy'
  findings.readsSecret ||= !complete || (isCopied && found.length > 0)
  // A name that is asked for is searched even if it is ignored.
  const skipsIgnored = options.skipsIgnored && !options.include?.length
  const met = isCopied ? [] : [...found, ...configs]
  const readings = met.flatMap(
    (file, at) => openSecretRead(scope, file, { isSecret: at < found.length, isUnnamed: true, skipsIgnored }) ?? [],
  )
  return { from, excerpts: readings.filter(({ lines }) => lines) }
}

function readPaths(scope: Scope, word: Value, options: ReadOptions, aimed: Yield[]): Value {
  const paths = pathsOf(scope, word)
  const last = paths.at(-1)
  if (last === undefined) return word.unknown ? unknown(originMask('file') | together(aimed).from) : known('')
  const yields = paths.flatMap((path) => [notePath(scope, path, options), noteUnnamed(scope, path, word, options)])
  const { from: origins, excerpts } = together([...yields, ...aimed])
  const from = origins | originMask('file')
  const content = contentWritten(scope, last)
  scope.budget.spend('text', content?.text.length ?? 0)
  return content ? { ...content, from, excerpts } : { ...unknown(from), files: word.glob ? paths : [last], excerpts }
}

/** Notes a read, and gives what it yields. `grep -r --include=.env` counts as a read of `.env` at any depth. */
export function read(scope: Scope, word: Value, options: ReadOptions = {}): Value {
  const stream = streamOf(scope, word)
  if (stream) return stream
  const names = (options.include ?? []).flatMap((glob) => expandBraces(glob, () => scope.budget.spend('words')))
  const aimedAt = names.flatMap((name) => pathsOf(scope, withText(word, `${word.text}/**/${baseName(name)}`)))
  const aimed = aimedAt.map((path) => notePath(scope, path, { measured: options.measured }))
  return readPaths(scope, word, options, aimed)
}

/** Reads those of the words that name secrets, for a program whose other arguments need not be files. */
export const readSecrets = (scope: Scope, words: Value[]): Value[] =>
  words
    .filter(({ text }) => text.length < 1024 && inSet('secrets', absolute(text, cwdOf(scope)), scope.place, true))
    .map((word) => read(scope, word, { whole: 'copy' }))
