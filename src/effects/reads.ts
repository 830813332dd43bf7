import { absolute, baseName } from '../base/paths.ts'
import { expandBraces, isWild } from '../base/wildcard.ts'
import { inSet } from '../match/path-glob.ts'
import type { ReadOptions } from '../programs/spec.ts'
import { joined, known, originMask, unknown, type Value, withText } from '../programs/value.ts'
import { type Findings, spend, spendText } from './findings.ts'
import { contentOf, pathsOf, streamOf } from './paths.ts'
import { cwdOf, type Scope } from './scope.ts'
import { secretsBeneath, secretsMatching } from './secret-search.ts'

/** Notes that one path is read, and gives the origins of what it yields. */
function notePath(findings: Findings, path: string, { whole, measured }: ReadOptions): number {
  const { place } = findings
  if (!measured) findings.measured.delete(path)
  else if (!findings.reads.has(path)) findings.measured.add(path)
  findings.reads.add(path)
  if (whole) findings.searched.add(path)
  const isSecret = inSet('secrets', path, place, whole !== undefined)
  findings.readsSecret ||= isSecret || inSet('secret-configs', path, place)
  const beneath = whole ? findings.originsBeneath.get(path) : undefined
  return (isSecret ? originMask('secret-file') : 0) | (contentOf(findings, path)?.from ?? 0) | (beneath ?? 0)
}

/** Notes the secret files that are read without being named, and gives the origins that they add. */
function noteUnnamed(findings: Findings, path: string, word: Value, options: ReadOptions): number {
  const isGlob = word.glob === true && isWild(path)
  if (options.measured || !(isGlob || options.whole)) return 0
  const isFound = Boolean(word.from & originMask('input'))
  const { found, complete } = isGlob
    ? secretsMatching(path, findings.place, !isFound && !baseName(path).startsWith('.'))
    : secretsBeneath(path, findings.place, options)
  if (isGlob && !isFound) return found.reduce((from, secret) => from | notePath(findings, secret, {}), 0)
  // Searching or copying a folder is everyday work, so a secret in it only bars approval, until it is sent away.
  findings.readsSecret ||= found.length > 0 || !complete
  return found.length > 0 ? originMask('secret-folder') : 0
}

function readPaths(scope: Scope, word: Value, options: ReadOptions): Value {
  const { findings } = scope
  const paths = pathsOf(scope, word)
  const last = paths.at(-1)
  if (last === undefined) return word.unknown ? unknown(originMask('file')) : known('')
  let from = originMask('file')
  for (const path of paths) from |= notePath(findings, path, options) | noteUnnamed(findings, path, word, options)
  const content = contentOf(findings, last)
  spendText(scope, content?.text.length ?? 0)
  return content ? { ...content, from } : { ...unknown(from), files: word.glob ? paths : [last] }
}

/** Notes a read, and gives what it yields. A search that only takes in certain names aims at those. */
export function read(scope: Scope, word: Value, options: ReadOptions = {}): Value {
  const stream = streamOf(scope, word)
  if (stream) return stream
  const names = (options.include ?? []).flatMap((glob) => expandBraces(glob, () => spend(scope.findings, 'words')))
  const aimedAt = names.flatMap((name) => pathsOf(scope, withText(word, `${word.text}/**/${baseName(name)}`)))
  const aimed = aimedAt.map((path) => unknown(notePath(scope.findings, path, { measured: options.measured })))
  return joined([readPaths(scope, word, options), ...aimed])
}

/** Reads those of the words that name secrets, for a program whose other arguments need not be files. */
export const readSecrets = (scope: Scope, words: Value[]): Value[] =>
  words
    .filter(
      ({ text }) => text.length < 1024 && inSet('secrets', absolute(text, cwdOf(scope)), scope.findings.place, true),
    )
    .map((word) => read(scope, word, { whole: 'copy' }))
