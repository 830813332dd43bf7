// The files through which a call would put a credential into version control.
import { dirname } from 'node:path'
import { isFile } from '../base/disk.ts'
import { attempt, readStart } from '../base/files.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { type Checkout, checkoutAround, nameIn } from '../git/checkout.ts'
import { filesToAdd, isIgnored, stagedFiles } from '../git/files.ts'
import { readBlobs } from '../git/objects.ts'
import type { Git } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { gitCalls } from '../programs/git-actions.ts'
import { textsOf } from '../programs/value.ts'
import { findCredentials, mayHoldCredential, secretsOn } from '../secrets/credentials.ts'
import { isConfigName, isEnvFile } from '../secrets/settings.ts'
import type { Effects } from './effects.ts'

const MAX_BYTES = 2 ** 18
/** For reading all the files of one command. Settings come first, and are read however long that takes. */
const MAX_READING_MS = 2000
/** What these write is somewhere in their own words. */
const EDITORS = 'perl awk yq python python3 node bun deno ruby php'

const credentialsOf = (text: string): string[] => (mayHoldCredential(text) ? [...findCredentials(text).keys()] : [])

const textOf = (path: string): string => readStart(path, MAX_BYTES) ?? ''

/** Those that sops has not encrypted and no template fills in. */
const plainLines = (text: string): string[] => text.split(/\r?\n/).filter((line) => !/ENC\[|\{\{/.test(line))

const wouldBeTracked = (git: Git, path: string): boolean =>
  checkoutAround(dirname(path)) !== undefined && !path.includes('/.git/') && !isIgnored(git, path)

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

function writtenLeaks(effects: Effects, git: Git): string[] {
  const gaining = [...textsWritten(effects)].filter(([path, text]) => {
    const credentials = credentialsOf(text)
    const before = credentials.length > 0 ? textOf(path) : ''
    return credentials.some((credential) => !before.includes(credential))
  })
  return [...gaining.map(([path]) => path), ...(effects.secretWrites ?? [])].filter((path) => wouldBeTracked(git, path))
}

const PASSWORD_FILE = /(^|\/)\.(pgpass|netrc|pypirc|my\.cnf)$|(^|\/)(secrets|credentials)\.(json|ya?ml|toml)$|\.tfvars$/

/** In a file that is meant for passwords and is no sample, one of any shape is a credential. */
const isForPasswords = (path: string): boolean =>
  (isEnvFile(path) || PASSWORD_FILE.test(path)) &&
  !/example|sample|template|tmpl|dist|defaults|schema|test|fixtures/.test(path.split('/').slice(-2).join())

/** Those of some files that gain a credential. What git holds of a file is read only once it is suspect. */
function gainingCredentials(paths: string[], staged: Set<string>, checkout: Checkout, git: Git): string[] {
  const isSettings = (path: string) => isEnvFile(path) || isConfigName(baseName(path))
  const end = performance.now() + MAX_READING_MS
  const suspects = [...paths.filter(isSettings), ...paths.filter((path) => !isSettings(path))].flatMap((path) => {
    const text = isSettings(path) || performance.now() < end ? textOf(path) : ''
    const credentials = text.includes('\0') ? [] : credentialsOf(text)
    const passwords = isForPasswords(nameIn(checkout, path)) ? plainLines(text).flatMap(secretsOn) : []
    return credentials.length + passwords.length > 0 ? { path, text, credentials, passwords } : []
  })
  const stored = (rev: string) =>
    attempt(() =>
      readBlobs(
        git,
        checkout.root,
        suspects.map(({ path }) => `${rev}:${nameIn(checkout, path)}`),
      ),
    ) ?? []
  const [committed, indexed] = [stored('HEAD'), staged.size > 0 ? stored(':0') : []]
  return suspects.flatMap(({ path, text, credentials, passwords }, at) => {
    const [before, after] = [committed[at]?.toString(), (staged.has(path) && indexed[at]?.toString()) || text]
    // In an env file that is committed already, a plain word is a default that everyone has.
    const secrets = before === undefined ? [...credentials, ...passwords] : credentials
    return secrets.some((secret) => after.includes(secret) && !before?.includes(secret)) ? path : []
  })
}

function committedLeaks(command: Command, git: Git): string[] {
  return gitCalls([command]).flatMap(({ verb = '', folder, given }) => {
    if (!among('add stage commit', verb) || given.has(verb === 'commit' ? '--dry-run' : '-n --dry-run -N')) return []
    const checkout = checkoutAround(folder)
    if (!checkout) return []
    const operands = textsOf(given.operands)
    const pathspecs = operands.length === 0 && given.has('-a -A --all -u --update') ? [':/'] : operands
    const kinds = ['--modified', ...(verb === 'commit' || given.has('-u --update') ? [] : ['--others'])]
    if (!given.has('-f --force')) kinds.push('--exclude-standard')
    // Files that are named one by one and hold nothing like a credential need no answer from git.
    const named = pathspecs.map((name) => absolute(name, folder))
    const isHarmless = named.every((path) => isFile(path) && !isEnvFile(path) && !mayHoldCredential(textOf(path)))
    const taken = new Set(isHarmless ? [] : attempt(() => filesToAdd(git, checkout, folder, kinds, pathspecs)))
    const inIndex = verb === 'commit' && operands.length === 0 ? attempt(() => stagedFiles(git, checkout)) : []
    const staged = new Set(inIndex?.filter((path) => !taken.has(path)))
    return gainingCredentials([...taken, ...staged], staged, checkout, git)
  })
}

/** The tracked files, or those that would be, to which a call adds a credential or which it commits with one. */
export function leaksOf(effects: Effects, git: Git): string[] {
  const commits = effects.commands.filter(({ args }) => args.some((arg) => among('add stage commit', arg)))
  const written = effects.writes.length > 0 ? writtenLeaks(effects, git) : []
  return [...new Set([...written, ...commits.flatMap((command) => committedLeaks(command, git))])]
}
