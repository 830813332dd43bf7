import { changeDirectory, setting } from './builtins.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { notePatch } from './patch.ts'
import { listingOf, runCommand } from './run.ts'
import { lookup, type Run, type Scope, subshell } from './scope.ts'
import { runShell } from './shell.ts'
import { among } from './table.ts'
import { contact, read, readSecrets, remove, write } from './trace.ts'
import { fromAll, joined, known, pieces, retext, unknown, type Value } from './value.ts'
import { wrapped } from './wrappers.ts'

/** Git's own options that take a value. */
export const GIT_OPTIONS = '-C -c --git-dir --work-tree --namespace --config-env'
const COMMAND_SETTING = /^(core\.(sshcommand|pager|editor|fsmonitor|askpass)|sequence\.editor|diff\.external|pager\.)/

/** The settings given on the command line and in the environment, by lower-case key. */
function settingsOf(scope: Scope, given: Value[]): Map<string, Value> {
  const pairs = [...pieces(lookup(scope, 'GIT_CONFIG_PARAMETERS') ?? known(''), "'"), ...given].map(setting)
  for (let i = 0, key = lookup(scope, 'GIT_CONFIG_KEY_0'); key; key = lookup(scope, `GIT_CONFIG_KEY_${++i}`))
    pairs.push([key.text, lookup(scope, `GIT_CONFIG_VALUE_${i}`) ?? unknown()])
  return new Map(pairs.flatMap((pair) => (pair ? [[pair[0].toLowerCase(), pair[1]]] : [])))
}

function useFiles(scope: Scope, verb: string, args: Value[]): Value | undefined {
  const options = parseOptions(args, '-s --source -b -B -x --exec --output -e -m')
  const { operands } = options
  const dashes = args.findIndex(({ text }) => text === '--')
  const listed = dashes < 0 ? [] : args.slice(dashes + 1)
  for (const file of valuesOf(options, '--output')) write(scope, file)
  if (verb === 'rev-parse' && args[0]?.text === '--show-toplevel') return known(`${scope.trace.place.root}\n`)
  // The current branch, under the name that git always accepts for it.
  const query = joined([known(verb), ...args], ':').text
  if (among('branch:--show-current rev-parse:--abbrev-ref:HEAD symbolic-ref:--short:HEAD', query))
    return unknown(0, 'HEAD\n')
  if (among('show cat-file', verb)) {
    const blobs = operands.filter(({ text }) => /^[^:]*:[^/]/.test(text))
    return unknown(fromAll(blobs.map((blob) => read(scope, retext(blob, blob.text.slice(blob.text.indexOf(':') + 1))))))
  }
  if (verb === 'diff' && has(options, '--no-index')) return unknown(fromAll(operands.map((file) => read(scope, file))))
  const showsLines = among('diff blame', verb) || (verb === 'log' && has(options, '-p --patch'))
  if (showsLines && !has(options, '--stat --name-only --quiet')) readSecrets(scope, operands)
  if (among('clone fetch pull push ls-remote', verb))
    for (const url of operands) if (/^(\w+:\/\/[^/]|\w+@[\w.-]+:)/.test(url.text)) contact(scope, url)
  if (verb === 'rebase') for (const code of valuesOf(options, '-x --exec')) runShell(scope, code)
  if (verb === 'bisect' && args[0]?.text === 'run') runCommand(scope, args.slice(1))
  if (verb === 'submodule' && operands[0]?.text === 'foreach')
    runShell(scope, joined(args.slice(args.indexOf(operands[1] as Value)), ' '))
  if (has(options, '-n --dry-run --cached --check --stat')) return unknown()
  if (verb === 'add') readSecrets(scope, operands)
  if (verb === 'apply') notePatch(scope, operands[0] ? read(scope, operands[0]) : scope.stdin)
  // What git removes it can restore, so these are no sweeping deletes of the project.
  if (verb === 'rm') for (const file of operands) remove(scope, file, has(options, '-r') && file.text !== '.')
  if (verb === 'mv') runCommand({ ...scope, implied: true }, [known('mv'), ...operands])
  const restored = verb === 'restore' && (!has(options, '-S --staged') || has(options, '-W --worktree'))
  for (const file of restored ? operands : verb === 'checkout' ? listed : []) write(scope, file, undefined, 'recursive')
  return among('clone worktree stash config init', verb) ? undefined : unknown()
}

/** Git's aliases, the commands that it is told to run, and the files that it is told to touch. */
export function git(run: Run): Value | undefined {
  const options = parseOptions(run.args, GIT_OPTIONS, 0)
  const [verb, ...args] = options.operands
  if (!verb) return undefined
  const listing = listingOf(run)
  const scope = subshell(run.scope)
  for (const folder of valuesOf(options, '-C')) changeDirectory(scope, folder)
  const settings = settingsOf(scope, valuesOf(options, '-c'))
  for (const [key, value] of settings) {
    if (!COMMAND_SETTING.test(key) || among('cat true false', value.text || 'cat')) continue
    listing.indirect = true
    runShell(wrapped(run), value)
  }
  const alias = settings.get(`alias.${verb.text.toLowerCase()}`)
  if (alias?.text[0] === '!') return runShell(wrapped(run), joined([retext(alias, alias.text.slice(1)), ...args], ' '))
  if (!alias || alias.text.split(' ')[0] === verb.text) return useFiles(scope, verb.text, args)
  const before = run.args.slice(0, -args.length - 1)
  return runCommand(wrapped(run), [known('git'), ...before, ...pieces(alias, /\s+/), ...args])
}
