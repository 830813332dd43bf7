// Deletes and patches whose files come from an earlier command, as in `ls *.md | xargs rm`.

import { absolute, baseName, pathWithin } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import { linesOf } from '../secrets/excerpt.ts'
import { type Arguments, restate } from './arguments.ts'
import { gitCalls } from './git-actions.ts'
import { programNamed } from './index.ts'
import { grepFilter } from './line-filters.ts'
import type { Call, Shell, Spec } from './spec.ts'
import { known, originMask, textsOf, type Value, wordsOf } from './value.ts'

/** The part of a word that stands for an item of a list. */
const ITEM = /\$input|\$\(.*\)|`.*`|\$\{?\w+\}?$/s

function runGit(shell: Shell, folder: string, words: string[]): void {
  restate(shell, wordsOf(['git', '-C', folder, ...words]))
}

/** Deleting the files that git lists loses what cleaning or checking out those files would. */
export const followGitList: Spec['lists'] = ({ command }, shell) => {
  for (const { verb, folder, given } of gitCalls([command])) {
    const isStatus = verb === 'status' && given.has('-s --short --porcelain')
    const paths = verb === 'ls-files' && given.operands.length > 0 ? textsOf(given.operands) : ['.']
    const listsUntracked = verb === 'ls-files' && given.has('-o --others')
    const listsTracked =
      verb === 'diff' ? given.has('--name-only') && !given.has('--diff-filter') : verb === 'ls-files' && !listsUntracked
    const ignored = given.has('-i --ignored') ? '-X' : '-x'
    const takesIgnored = listsUntracked && (ignored === '-X' || !given.has('--exclude-standard'))
    if (isStatus || listsUntracked)
      runGit(shell, folder, ['clean', '-fd', ...(takesIgnored ? [ignored] : []), ...paths])
    if (isStatus || listsTracked) runGit(shell, folder, ['checkout', '--', ...paths])
    if (isStatus || listsUntracked || listsTracked) return []
  }
  return undefined
}

const found = (text: string): Value => ({ ...known(text, originMask('input')), glob: true })

/** `ls` prints the bare names in a folder that it is given, and anything else as it is given. */
export const listedByLs: Spec['lists'] = (call, shell) => {
  if (call.operands.length === 0) return [found('*')]
  return call.operands.flatMap((operand) => {
    if (call.has('-d') || !shell.disk.isFolder(absolute(operand.text, call.command.cwd))) return found(operand.text)
    return (shell.matching(found(`${operand.text}/*`)) ?? []).map(({ text }) => found(baseName(text)))
  })
}

export const listedBySearch: Spec['lists'] = (call, shell) => {
  if (!call.has('-l -L --files-with-matches')) return undefined
  const starts = textsOf(call.operands.slice(call.has('-e') ? 0 : 1))
  const paths = (starts.length > 0 ? starts : ['.']).map((start) => absolute(start, call.command.cwd))
  return paths.map((path) => found(shell.disk.isFolder(path) ? `${path}/**/?*` : path))
}

/** The lines that a later stage of the pipeline lets through. One that cannot be worked out may let any through. */
function linesLeft(lines: string[], call: Call): string[] {
  const leads = call.has('-e') ? call.values('-e') : call.operands.slice(0, 1)
  const filter = among('grep egrep', call.program) ? grepFilter(call, { leads, files: [] }) : undefined
  return filter?.apply(linesOf(lines.join('\n')), '')?.map(({ source }) => source) ?? lines
}

function namesLeft(names: Value[], call: Call, shell: Shell): Value[] {
  if (names.some(({ text }) => text.includes('/**'))) return names
  const spelled = names.flatMap((name) => (isWild(name.text) ? (shell.matching(name) ?? name) : name))
  const texts = spelled.map(({ text }) => pathWithin(text, shell.cwd))
  return linesLeft(texts, call).map(found)
}

/** The branches that a word may stand for, if it comes from `git branch --merged`. */
export function listedBranches(word: Value, shell: Shell): string[] | undefined {
  const [first, ...later] = word.printedBy ?? []
  const [lister] = first ? gitCalls([first.command]) : []
  if (lister?.verb !== 'branch' || !lister.given.has('--merged') || lister.given.has('-a --all -r --remotes'))
    return undefined
  const lines = shell.disk.branchLines(lister.folder, lister.given.operands[0]?.text ?? 'HEAD')
  // Git marks the branches that are checked out, and refuses to delete those.
  const free = lines?.filter((line) => line[0] === ' ')
  return free && later.reduce(linesLeft, free).map((line) => line.trim())
}

/** What a word that is deleted may stand for, if the pipeline that printed it lists files. */
export function listedFiles(word: Value, shell: Shell): Value[] | undefined {
  if (shell.machine.isRemote || !ITEM.test(word.text)) return undefined
  const later: Call[] = []
  for (const stage of word.printedBy?.toReversed() ?? []) {
    const names = programNamed(stage.program)?.spec.lists?.(stage, shell)
    const left = names && later.reduce((kept, call) => namesLeft(kept, call, shell), names)
    if (left) return left.map(({ text }) => found(word.text.split(ITEM).join(text)))
    later.unshift(stage)
  }
  return undefined
}

/** `git diff | git apply -R` discards changes as a checkout does. */
export function followReversedDiff(call: Arguments, shell: Shell): void {
  const source = shell.stdin.printedBy?.at(-1)
  if (!source || !call.has('-R --reverse') || call.has('--check --cached --dry-run -i')) return
  if (call.operands.some(({ text }) => text !== '-')) return
  for (const { verb, folder, given } of gitCalls([source.command])) {
    const paths = textsOf(given.operands).filter((text) => text !== 'HEAD')
    // Any other operand is a commit.
    const isOfChanges = verb === 'diff' && paths.every((path) => shell.disk.exists(absolute(path, folder)))
    if (isOfChanges) runGit(shell, folder, ['checkout', '--', ...(paths.length > 0 ? paths : ['.'])])
  }
}
