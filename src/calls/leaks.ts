// The files through which a call would put a credential into version control.
import { dirname } from 'node:path'
import { attempt, readStart } from '../base/files.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild, shellMatches } from '../base/wildcard.ts'
import type { Environment } from '../base/world.ts'
import { type Checkout, checkoutAround, nameIn } from '../git/checkout.ts'
import { gitWith } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { argumentsFrom, splitAtOperand } from '../programs/arguments.ts'
import { parsed } from '../programs/matching.ts'
import { textsOf, wordsOf } from '../programs/value.ts'
import { findCredentials, mayHoldCredential } from '../secrets/credentials.ts'
import { isIgnored } from '../unsaved/ignore.ts'
import { pendingAt, type Taking } from '../unsaved/pending.ts'
import { isTracked } from '../unsaved/tracked.ts'
import type { Effects } from './effects.ts'

const MAX_BYTES = 2 ** 18
const MAX_FILES = 200
const MAX_NAMED = 5
/** What these write is somewhere in their own words. */
const EDITORS = 'perl awk yq python python3 node bun deno ruby php'

const credentialsOf = (text: string): string[] => (mayHoldCredential(text) ? [...findCredentials(text).keys()] : [])

const textOf = (path: string): string => readStart(path, MAX_BYTES) ?? ''

const wouldBeTracked = (path: string): boolean =>
  checkoutAround(dirname(path)) !== undefined && !path.includes('/.git/') && (isTracked(path) || !isIgnored(path))

/** The text that a call may put in each file. */
function textsWritten({ lines, writes, deletes, redirected = [], commands }: Effects): Map<string, string> {
  const texts = new Map(lines?.().map(({ path, added }) => [path, added.join('\n')]))
  const editors = commands.filter(({ program }) => among(EDITORS, program))
  const words = editors.flatMap(({ args, stdin = '' }) => [...args, stdin]).join('\n')
  if (!mayHoldCredential(words)) return texts
  for (const path of writes)
    if (!texts.has(path) && !deletes.includes(path) && !redirected.includes(path)) texts.set(path, words)
  return texts
}

function writtenLeaks(effects: Effects): string[] {
  const gaining = [...textsWritten(effects)].slice(0, MAX_FILES).filter(([path, text]) => {
    const credentials = credentialsOf(text)
    const before = credentials.length > 0 ? textOf(path) : ''
    return credentials.some((credential) => !before.includes(credential))
  })
  return [...gaining.map(([path]) => path), ...(effects.secretWrites ?? [])].filter(wouldBeTracked)
}

/** The files that one operand of `git add` or `git commit` takes in. */
function filesTaken(operand: string, cwd: string, checkout: Checkout, taking: Taking): string[] {
  const path = operand.startsWith(':/') ? checkout.root : absolute(operand, cwd)
  if (!isWild(operand)) return pendingAt(path, checkout, taking)
  return pendingAt(cwd, checkout, taking).filter((file) => shellMatches(baseName(path), baseName(file)))
}

/** Whether a file gains a credential. Git is started only once one is found. */
function gainsCredential(path: string, checkout: Checkout, isStaged: boolean, env: Environment): boolean {
  const text = textOf(path)
  const credentials = text.includes('\0') ? [] : credentialsOf(text)
  if (credentials.length === 0) return false
  const stored = (rev: string) =>
    attempt(() => gitWith(env)(checkout.root, ['cat-file', 'blob', `${rev}:${nameIn(checkout, path)}`]))
  const [before, after] = [stored('HEAD') ?? '', (isStaged ? stored(':0') : undefined) ?? text]
  return credentials.some((credential) => after.includes(credential) && !before.includes(credential))
}

function committedLeaks(command: Command, env: Environment): string[] {
  const call = argumentsFrom(wordsOf(command.args), parsed(command))
  const [verb, ...operands] = textsOf(call.operands)
  if (!among('add stage commit', verb ?? '') || call.has(verb === 'commit' ? '--dry-run' : '-n --dry-run -N')) return []
  const cwd = textsOf(splitAtOperand(call).own.values('-C')).reduce((from, to) => absolute(to, from), command.cwd)
  const checkout = checkoutAround(cwd)
  if (!checkout) return []
  const taking = {
    modified: true,
    untracked: verb !== 'commit' && !call.has('-u --update'),
    forced: call.has('-f --force'),
  }
  const named = operands.length === 0 && call.has('-a -A --all -u --update') ? [':/'] : operands
  const taken = new Set(named.flatMap((operand) => filesTaken(operand, cwd, checkout, taking)))
  const staged = verb === 'commit' && operands.length === 0 ? pendingAt(checkout.root, checkout, { staged: true }) : []
  const files = [...new Set([...taken, ...staged])].slice(0, MAX_FILES)
  return files.filter((path) => gainsCredential(path, checkout, !taken.has(path), env))
}

/** The tracked files, or those that would be, to which a call adds a credential or which it commits with one. */
export function leaksOf(effects: Effects, env: Environment): string[] {
  const commits = effects.commands.filter(
    ({ program, args }) => program === 'git' && args.some((arg) => among('add stage commit', arg)),
  )
  const written = effects.writes.length > 0 ? writtenLeaks(effects) : []
  return [...new Set([...written, ...commits.flatMap((command) => committedLeaks(command, env))])].slice(0, MAX_NAMED)
}
