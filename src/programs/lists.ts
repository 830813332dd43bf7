// Deletes and patches whose files come from an earlier command, as in `ls *.md | xargs rm`.
import { exists, isFolder } from '../base/disk.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { linesOf } from '../secrets/excerpt.ts'
import { isRemote } from '../shell/machines.ts'
import { filesMatching } from '../shell/paths.ts'
import { runCommand } from '../shell/run.ts'
import { deeper, type Scope } from '../shell/scope.ts'
import { argumentsFrom } from './arguments.ts'
import { gitCalls } from './branches.ts'
import { grepFilter } from './line-filters.ts'
import { parsed } from './matching.ts'
import type { Call } from './spec.ts'
import { known, originMask, textsOf, type Value, wordsOf } from './value.ts'

/** What may stand between the command that makes a list and the one that deletes its files. */
const IN_BETWEEN = 'xargs parallel read rm unlink echo printf test [ grep egrep awk sed cut sort uniq head tail tr'
/** The part of a word that stands for an item of a list. */
const ITEM = /\$input|\$\(.*\)|`.*`|\$\{?\w+\}?$/s

const callOf = (command: Command): Call => ({
  ...argumentsFrom(wordsOf(command.args), parsed(command)),
  program: command.program,
  command,
})

const isSearchForFiles = (call: Call): boolean =>
  among('grep egrep rg', call.program) && call.has('-l -L --files-with-matches')

function runGit(scope: Scope, folder: string, words: string[]): void {
  runCommand(deeper(scope, { implied: true }), wordsOf(['git', '-C', folder, ...words]))
}

/** Deleting the files that git lists loses what cleaning or checking out those files would. */
function followGitList(scope: Scope, command: Command): void {
  for (const { verb, folder, given } of gitCalls([command])) {
    const isStatus = verb === 'status' && given.has('-s --short --porcelain')
    const paths = verb === 'ls-files' && given.operands.length > 0 ? textsOf(given.operands) : ['.']
    const listsUntracked = verb === 'ls-files' && given.has('-o --others')
    const listsTracked =
      verb === 'diff' ? given.has('--name-only') && !given.has('--diff-filter') : verb === 'ls-files' && !listsUntracked
    const ignored = given.has('-i --ignored') ? '-X' : '-x'
    const takesIgnored = listsUntracked && (ignored === '-X' || !given.has('--exclude-standard'))
    if (isStatus || listsUntracked)
      runGit(scope, folder, ['clean', '-fd', ...(takesIgnored ? [ignored] : []), ...paths])
    if (isStatus || listsTracked) runGit(scope, folder, ['checkout', '--', ...paths])
  }
}

function namesListed({ findings }: Scope, { operands, command }: Call): string[] {
  return (operands.length > 0 ? textsOf(operands) : ['.']).flatMap((text) => {
    const path = absolute(text, command.cwd)
    if (isFolder(path)) return filesMatching(findings, `${path}/*`)?.map(baseName) ?? []
    const found = isWild(text) ? (filesMatching(findings, path) ?? []) : [path]
    return text[0] === '/' ? found : found.map((each) => each.replace(`${command.cwd}/`, ''))
  })
}

function namesLeft(names: string[], call: Call): string[] {
  const leads = call.has('-e') ? call.values('-e') : call.operands.slice(0, 1)
  const filter = among('grep egrep', call.program) ? grepFilter(call, { leads, files: [] }) : undefined
  return filter?.apply(linesOf(names.join('\n')), '')?.map(({ source }) => source) ?? names
}

/** What a word that is deleted may stand for, if a command before it has listed files. Git's lists are followed here. */
export function followList(scope: Scope, word: Value): Value[] {
  if (isRemote(scope) || !ITEM.test(word.text)) return []
  const calls = scope.findings.commands.slice(-16).map(callOf)
  const at = calls.findLastIndex((call) => isSearchForFiles(call) || !among(IN_BETWEEN, call.program))
  const lister = calls[at]
  const from = originMask('input')
  // A list that is read from a file has nothing to do with the command before.
  if (word.from & originMask('file') && lister && !isSearchForFiles(lister)) return []
  if (lister?.program === 'git' && !lister.command.implied) followGitList(scope, lister.command)
  if (lister?.program === 'ls') {
    const names = calls.slice(at).reduce(namesLeft, namesListed(scope, lister))
    return names.map((name) => known(word.text.split(ITEM).join(name), from))
  }
  if (!lister || !isSearchForFiles(lister)) return []
  const starts = textsOf(lister.operands.slice(lister.has('-e') ? 0 : 1))
  return (starts.length > 0 ? starts : ['.']).map((start) => {
    const path = absolute(start, lister.command.cwd)
    return { text: isFolder(path) ? `${path}/**/?*` : path, from, glob: true }
  })
}

/** `git diff | git apply -R` discards changes as a checkout does. */
export function followReversedDiff(scope: Scope, call: Call): void {
  const appliesPatch = call.program === 'patch' || (call.program === 'git' && call.operands[0]?.text === 'apply')
  if (!appliesPatch || !call.has('-R --reverse') || call.has('--check --cached --dry-run')) return
  if (!scope.stdin.unknown || scope.stdin.from & originMask('file')) return
  if (call.has('-i') || call.operands.slice(1).some(({ text }) => text !== '-')) return
  for (const { verb, folder, given } of gitCalls(scope.findings.commands.slice(-2, -1))) {
    const paths = textsOf(given.operands).filter((text) => text !== 'HEAD')
    // Any other operand is a commit.
    const isOfChanges = verb === 'diff' && paths.every((path) => exists(absolute(path, folder)))
    if (isOfChanges) runGit(scope, folder, ['checkout', '--', ...(paths.length > 0 ? paths : ['.'])])
  }
}
