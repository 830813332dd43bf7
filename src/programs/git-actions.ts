// What each git subcommand does to unsaved changes, refs and stashes.

import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { GitAction } from '../losses/change.ts'
import type { Command } from '../match/command.ts'
import { type Arguments, argumentsFrom, splitAtOperand } from './arguments.ts'
import { listedBranches } from './lists.ts'
import { parsed } from './matching.ts'
import type { Shell } from './spec.ts'
import { textsOf, wordsOf } from './value.ts'

/** Reads a subcommand, given the arguments after its name and the shell that it runs in. */
type Reader = (call: Arguments, operands: string[], shell: Shell) => GitAction[]

/** These leave the files, the index and HEAD as they are. */
const BYSTANDERS = `status log diff show fetch push remote config blame grep describe shortlog reflog rev-parse rev-list
  merge-base ls-files ls-tree ls-remote cat-file show-ref for-each-ref check-ignore version help`
/** These stop at a conflict, which somebody may since have resolved by hand. */
const STOPPING = 'merge rebase cherry-pick revert am'
const OTHER: GitAction[] = [{ does: 'other' }]
const UNSTAGE: GitAction[] = [{ does: 'unstage' }]

/** `git checkout NAME` takes a file if no branch has that name. One that is not there yet is told by its looks. */
export function isFileToCheckOut(text: string, { cwd, disk }: Shell): boolean {
  const mayBeFile = disk.exists(absolute(text, cwd)) || /\*|\.[a-z]{2,4}$|\.[ch]$|^\$\(git (diff|ls-files) /i.test(text)
  return mayBeFile && !disk.namesRef(cwd, text)
}

/** Makes a ref which, if `forced`, may exist already. */
function point(ref: string, from: string | undefined, forced: boolean): GitAction[] {
  const create: GitAction = { does: 'create', ref, from }
  return forced ? [{ does: 'drop', ref, to: from ?? 'HEAD' }, create] : [create]
}

const newBranch = (call: Arguments, from: string | undefined): GitAction[] =>
  call.values('-b -B -c -C --orphan').flatMap(({ text }) => point(`refs/heads/${text}`, from, call.has('-B -C')))

const switchBranch: Reader = (call, [target]) => {
  const rev = call.values('-b -B -c -C --orphan')[0]?.text ?? target
  const actions = newBranch(call, target)
  if (call.has('-f --discard-changes')) actions.unshift({ does: 'discard', paths: [], source: target ?? 'HEAD' })
  return rev ? [...actions, { does: 'switch', rev }] : actions
}

const checkout: Reader = (call, operands, shell) => {
  const dashes = call.options.find(({ names }) => names[0] === '--')
  const [first = '', ...rest] = operands
  if (call.has('-b -B --orphan -t --track')) return switchBranch(call, operands, shell)
  const namesPathsOnly = dashes
    ? call.between(0, dashes.at).operands.length === 0
    : first !== '' && (first[0] === ':' || isFileToCheckOut(first, shell))
  if (namesPathsOnly) return [{ does: 'discard', paths: operands }]
  if (rest.length === 0 && !call.has('-p --pathspec-from-file')) return switchBranch(call, operands, shell)
  return [{ does: 'discard', paths: rest, source: first || undefined }]
}

const restore: Reader = (call, paths) => {
  if (call.has('-S') && !call.has('-W')) return call.has('-s') ? OTHER : UNSTAGE
  return [{ does: 'discard', paths, source: call.values('-s')[0]?.text ?? (call.has('-S') ? 'HEAD' : undefined) }]
}

const reset: Reader = (call, [source = 'HEAD'], shell) => {
  if (call.has('--hard --merge')) return [{ does: 'discard', paths: [], source, movesHead: true }]
  return source === 'HEAD' || isFileToCheckOut(source, shell) ? UNSTAGE : OTHER
}

const clean: Reader = (call, paths) => {
  if (call.has('-n')) return []
  // A second `-f` also takes repositories.
  const forces = call.options.flatMap(({ names }) => (names.includes('-f') ? '-f' : []))
  const excludes = textsOf(call.values('-e')).map((glob) => `--exclude=${glob}`)
  const args = [...forces, ...['-d', '-x', '-X'].filter((option) => call.has(option)), ...excludes, '--', ...paths]
  return [{ does: 'clean', args }]
}

const branch: Reader = (call, names, shell) => {
  const [name, second] = names
  if (call.has('-D') || (call.has('-d') && call.has('-f')))
    return [...names, ...call.operands.flatMap((word) => listedBranches(word, shell) ?? [])].map((each) => ({
      does: 'drop',
      ref: `refs/${call.has('-r --remotes') ? 'remotes' : 'heads'}/${each}`,
    }))
  if (!name || call.has('-d')) return []
  if (call.has('-M -C'))
    return [{ does: 'drop', ref: `refs/heads/${second ?? name}`, to: second ? name : 'HEAD' }, ...OTHER]
  if (call.has('-m -c')) return OTHER
  return call.options.length === 0 || call.has('-f') ? point(`refs/heads/${name}`, second, call.has('-f')) : []
}

const tag: Reader = (call, names) => {
  const [name, from] = names
  if (call.has('-d')) return names.map((each) => ({ does: 'drop', ref: `refs/tags/${each}` }))
  const lists = call.has('-l -n -v --contains --merged --no-merged --points-at')
  return name && !lists ? point(`refs/tags/${name}`, from, call.has('-f')) : []
}

const stash: Reader = (call, [verb = 'push', operand]) => {
  const named = /^\d*$/.test(operand ?? '') ? `stash@{${operand ?? 0}}` : (operand as string)
  if (verb === 'drop') return [{ does: 'drop-stash', stash: named }]
  if (verb === 'clear') return [{ does: 'drop-stash' }]
  if (among('apply pop', verb)) return [{ does: 'apply-stash', stash: named, pops: verb === 'pop' }]
  if (among('list show', verb)) return []
  const takesAll =
    (verb === 'save' || (verb === 'push' && !operand)) && !call.has('-p -k -S --patch --keep-index --staged')
  return takesAll ? [{ does: 'stash', all: call.has('-u -a --include-untracked --all') }] : OTHER
}

const worktree: Reader = (call, [verb, path, from], { cwd }) => {
  if (verb === 'remove' && path) {
    const named = call.operands[1]?.unknown ? undefined : absolute(path, cwd)
    return [{ does: 'remove-worktree', path: named, force: call.has('-f') }]
  }
  if (verb !== 'add' || !path) return []
  return [...newBranch(call, from), { does: 'create', ref: absolute(path, cwd), from }]
}

const submodule: Reader = (call, [verb, ...paths], { cwd }) =>
  verb === 'deinit' && call.has('-f --force') && !paths.includes('.')
    ? paths.map((path) => ({ does: 'remove-worktree', path: absolute(path, cwd), force: true }))
    : OTHER

const clone: Reader = (_, operands, { cwd }) => {
  const folder = operands[1] ?? baseName(operands[0] ?? '').replace(/\.git$/, '')
  return [{ does: 'clone', path: absolute(folder, cwd) }]
}

const discardAll: Reader = (call) =>
  call.has('-f -u --force') ? [{ does: 'discard', paths: [], source: 'HEAD' }] : OTHER

const READERS: Record<string, Reader> = {
  pull: (call) => (call.has('--squash --no-commit') ? OTHER : [{ does: 'switch', rev: '-' }]),
  rm: (call, paths) =>
    call.has('-f') && !call.has('--cached -n')
      ? [{ does: 'discard', paths, source: 'HEAD', submodules: 'delete' }]
      : OTHER,
  add: (call, paths) => [{ does: 'add', all: paths.includes('.') || (paths.length === 0 && call.has('-A --all')) }],
  commit: (call) => [{ does: 'commit', all: call.has('-a --all') }],
  merge: (call, [rev]) => (rev && !call.has('--squash --no-commit') ? [{ does: 'merge', rev }] : OTHER),
  'update-ref': (call, [ref = '']) => (call.has('-d') && ref.startsWith('refs/') ? [{ does: 'drop', ref }] : OTHER),
  'checkout-index': discardAll,
  'read-tree': discardAll,
  switch: switchBranch,
  reset,
  checkout,
  restore,
  clean,
  branch,
  tag,
  stash,
  worktree,
  submodule,
  clone,
}

export function gitActions(verb: string, call: Arguments, shell: Shell): GitAction[] {
  if (among(BYSTANDERS, verb)) return []
  if (among(STOPPING, verb) && call.has('--abort --skip')) return [{ does: 'abort', operation: verb }, ...OTHER]
  const actions = Object.hasOwn(READERS, verb) ? (READERS[verb] as Reader)(call, textsOf(call.operands), shell) : OTHER
  const recurses = call.has('--recurse-submodules')
  return actions.map((action) =>
    recurses && action.does === 'discard' ? { ...action, submodules: 'discard' } : action,
  )
}

/** Whether a subcommand may reach further than its actions say. */
export function reachesFurther(verb: string, call: Arguments, shell: Shell): boolean {
  if (among('checkout-index read-tree', verb) || call.has('--pathspec-from-file')) return true
  // A worktree that is not known stands for all of them, and a clone's source makes no difference.
  if (verb === 'clone' || (verb === 'worktree' && call.operands[0]?.text === 'remove')) return false
  return call.operands.some((word) => word.unknown && !(verb === 'branch' && listedBranches(word, shell)))
}

/** A git command taken apart: its subcommand, that one's arguments and the folder that it runs in. */
export function gitCall(command: Command) {
  const call = argumentsFrom(wordsOf(command.args), parsed(command))
  const { own, rest } = splitAtOperand(call)
  return {
    verb: rest[0]?.text,
    folder: own.values('-C').reduce((from, { text }) => absolute(text, from), command.cwd),
    given: call.between(command.args.length - rest.length + 1),
    settings: textsOf(own.values('-c')),
  }
}

export const gitCalls = (commands: Command[]) => commands.filter(({ program }) => program === 'git').map(gitCall)

export type GitCall = ReturnType<typeof gitCall>
