// What a call that is made in a linked worktree does to the rest of its repository.
import { attempt } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import { type Checkout, checkoutAround, isLinkedWorktree, repositoryOf } from '../git/checkout.ts'
import { branchAt, stashBranches } from '../git/refs.ts'
import type { Git } from '../git/run.ts'
import { statusOf } from '../git/status.ts'
import type { Command } from '../match/command.ts'
import { gitCalls } from '../programs/git-actions.ts'
import { isReadonlyCommand, matchesCommand, parsed } from '../programs/matching.ts'
import { optionValue } from '../programs/targets/settings.ts'
import { textsOf } from '../programs/value.ts'
import type { Effects } from './effects.ts'

const LOOKING = ['cd|pushd|popd', 'git fetch']
const FOLDER_OPTIONS = '-C --prefix --cwd --directory --manifest-path'

const folderOf = (command: Command): string => gitCalls([command])[0]?.folder ?? command.cwd

const acts = (command: Command): boolean =>
  !command.wrapper && !isReadonlyCommand(command) && !LOOKING.some((pattern) => matchesCommand(pattern, command))

/** Where a command runs, and where it is told to work, as by `make -C`. Git and tar have readers of their own. */
function foldersOf(command: Command): string[] {
  const named = among('git tar', command.program) ? undefined : optionValue(parsed(command), FOLDER_OPTIONS)
  return [folderOf(command), absolute(named ?? command.env?.GIT_DIR ?? folderOf(command), command.cwd)]
}

/** The linked worktree that the call starts in. An agent that has changed its directory still belongs to its project's. */
const ownWorktree = ({ cwd, root }: Place): Checkout | undefined =>
  [root, cwd].flatMap((folder) => checkoutAround(absolute(folder, '/')) ?? []).find(isLinkedWorktree)

/** Whether a command runs in a linked worktree, wherever the call starts. */
export function isInWorktree(command: Command | undefined, place: Place): boolean {
  const checkout = checkoutAround(command ? folderOf(command) : absolute(place.cwd, '/'))
  return checkout !== undefined && isLinkedWorktree(checkout)
}

/** The repository's other checkouts in which a call writes, or runs something that does more than read. */
export function otherCheckouts({ writes, commands, changes = [] }: Effects, place: Place): string[] {
  const own = ownWorktree(place)
  if (!own) return []
  const folders = commands.filter(acts).flatMap(foldersOf)
  const removed = changes.flatMap(
    (it) => (it.kind === 'git' && it.action.does === 'remove-worktree' && it.action.path) || [],
  )
  const touched = [...writes, ...folders, ...removed].filter((path) => !path.startsWith(`${own.gitDir}/`))
  const others = touched.flatMap((path) => checkoutAround(path) ?? []).filter(({ root }) => root !== own.root)
  return [...new Set(others.filter((other) => repositoryOf(other) === repositoryOf(own)).map(({ root }) => root))]
}

function hasChanges(git: Git, checkout: Checkout, withUntracked: boolean): boolean {
  const entries = attempt(() => statusOf(git, checkout).entries) ?? []
  return entries.some(({ state }) => state === 'changed' || (withUntracked && state === 'untracked'))
}

/** The stashes that a call takes or drops, and that were made on another branch than its worktree's. */
export function otherStashes({ commands }: Effects, place: Place, git: Git): string[] {
  const own = ownWorktree(place)
  const calls = gitCalls(commands).filter(({ verb }) => verb === 'stash')
  if (!own || calls.length === 0) return []
  const branch = branchAt(git, own.root) ?? '(no branch)'
  const stack = stashBranches(git, own.root).map((madeOn, at) => ({ name: `stash@{${at}}`, isOwn: madeOn === branch }))
  const taken = calls.flatMap(({ given }) => {
    const [verb = 'push', ...rest] = textsOf(given.operands)
    const at = Number(/\d+/.exec(rest[verb === 'branch' ? 1 : 0] ?? '') ?? 0)
    // A stash of a clean worktree is never made, and the `pop` after it would take somebody else's.
    if (among('push save', verb) && hasChanges(git, own, given.has('-u -a --include-untracked --all')))
      stack.unshift({ name: '', isOwn: true })
    if (verb === 'apply') return stack.slice(at, at + 1)
    if (among('pop drop branch', verb)) return stack.splice(at, 1)
    return verb === 'clear' ? stack.splice(0) : []
  })
  return taken.filter(({ isOwn }) => !isOwn).map(({ name }) => name)
}
