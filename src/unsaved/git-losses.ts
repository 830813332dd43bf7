// What git's commands would lose: changes to files, commits and stashes.
import { entryAt, exists, realpath } from '../base/disk.ts'
import { absolute } from '../base/paths.ts'
import { checkoutAround, checkoutAt, headRefOf } from '../git/checkout.ts'
import { NoAnswer, resolve } from '../git/run.ts'
import type { GitAction, GitChange } from './change.ts'
import { isDisposable } from './disposable.ts'
import {
  type Action,
  addChanges,
  addCommits,
  addDisplaced,
  addUntracked,
  type GitScene,
  linesOf,
  type Step,
} from './git-step.ts'
import { isIgnored } from './ignore.ts'
import type { Tally } from './losses.ts'
import { dropStash, noteStashed, noteUnstashed } from './stashes.ts'
import { type Inquiry, surveyPath } from './survey.ts'

/** What has been stashed or committed in this call is safe, but is still kept in case that fails. */
function markSaved({ tally }: Step): void {
  for (const file of tally.files) file.isOlder = false
}

function moveHead(step: Step, to: string): void {
  const { checkout, scene, inquiry } = step
  const name = scene.head && (resolve(inquiry.git, checkout.root, `refs/heads/${scene.head}`) ? scene.head : undefined)
  if (scene.head && (!name || /^(HEAD|@)/.test(to))) throw new NoAnswer()
  const ref = name ? `refs/heads/${name}` : (headRefOf(checkout) ?? 'HEAD')
  addCommits(step, ref, resolve(inquiry.git, checkout.root, ref) ?? ref, to)
}

function discard(step: Step, { paths, source, movesHead }: Action<'discard'>): void {
  const { folder, scene, inquiry, tally } = step
  const named = paths.map((path) => absolute(path, folder))
  const isSpare = (path: string) => isDisposable(path, entryAt(path)?.isDirectory() ?? false, inquiry)
  if (named.length > 0 && named.every(isSpare)) {
    tally.isUnknown = false
    return
  }
  const other = source === 'HEAD' ? undefined : source
  const isSaved = scene.savedIn === 'stash' || (scene.savedIn === 'commit' && !(other && movesHead))
  addChanges(step, paths, source || scene.added || scene.hasUnstaged ? 'HEAD' : 'index')
  if (source && (scene.added || (scene.hasCommitted && other && movesHead))) addUntracked(step)
  if (isSaved) markSaved(step)
  const commit = other && resolve(inquiry.git, folder, `${other}^{commit}`)
  if (commit) addDisplaced(step, commit, paths)
  if (isSaved && !movesHead) return
  if (other && !commit) throw new NoAnswer()
  if (other && movesHead) moveHead(step, other)
  if (!named.every(exists)) inquiry.git(folder, ['ls-files', '--error-unmatch', '--', ...paths])
}

/** Git puts an odd name in quotes, with the escapes of C. */
const unquoted = (name: string): string => (name[0] === '"' ? JSON.parse(name) : name)

function clean(step: Step, { args }: Action<'clean'>): void {
  const { folder, scene, inquiry, tally } = step
  const takesIgnored = args.includes('-x') || args.includes('-X')
  for (const line of linesOf(inquiry.git(folder, ['clean', '--dry-run', ...args]))) {
    if (line.startsWith('Would remove '))
      surveyPath(tally, absolute(unquoted(line.slice('Would remove '.length)), folder), inquiry)
  }
  // New files that were staged are untracked again.
  if (scene.hasUnstaged) addChanges(step, [], 'HEAD', 'A')
  if (scene.savedUntracked && !takesIgnored) markSaved(step)
  const paths = args.slice(args.indexOf('--') + 1)
  tally.isUnknown ||= tally.files.length === 0 && !paths.every((path) => exists(absolute(path, folder)))
}

function drop(step: Step, { ref, to }: Action<'drop'>): void {
  const { checkout, scene, inquiry, created } = step
  const id = resolve(inquiry.git, checkout.root, ref)
  if (!id && !to && !created.has(ref)) throw new NoAnswer()
  if (id && to && !resolve(inquiry.git, checkout.root, to)) throw new NoAnswer()
  if (id) addCommits(step, ref, id, to === 'HEAD' ? (scene.head ?? to) : to)
  else if (!to && scene.hasCommitted) {
    // The branch is the call's own, but what it committed there may not be.
    addChanges(step, [], 'HEAD')
    addUntracked(step)
  }
  if (!to) scene.dropped.push(ref)
}

function removeWorktree(step: Step, { path, force }: Action<'remove-worktree'>): void {
  const { inquiry, tally } = step
  const worktree = checkoutAt(path)
  if (!worktree && (exists(path) || !step.created.has(path))) throw new NoAnswer()
  surveyPath(tally, path, inquiry)
  // Unforced, git refuses unless all that is unsaved there is ignored.
  if (!force && !tally.files.every((file) => !file.isOlder || isIgnored(file.path))) tally.files = []
  const detached = worktree && !headRefOf(worktree) ? resolve(inquiry.git, path, 'HEAD') : undefined
  if (detached) addCommits(step, 'HEAD', detached)
}

function setScene(scene: GitScene, action: GitAction): void {
  if (action.does === 'create') scene.held.set(action.ref, action.from ?? scene.head ?? 'HEAD')
  else if (action.does === 'switch') scene.head = action.rev
  else if (action.does === 'merge') scene.held.set(`merge ${action.rev}`, action.rev)
  else if (action.does === 'unstage') scene.hasUnstaged = true
  else if (action.does === 'add') scene.added = action.all ? 'all' : (scene.added ?? 'some')
  else if (action.does === 'commit') {
    scene.hasCommitted = true
    scene.savedUntracked ||= scene.added === 'all'
    if (action.all || scene.added === 'all') scene.savedIn = 'commit'
    scene.added = undefined
  } else if (action.does === 'stash') {
    scene.hasStashed = true
    scene.savedIn = 'stash'
    scene.savedUntracked ||= action.all || scene.added === 'all'
  } else scene.isUnsettled = true
  if (action.does === 'apply-stash') scene.applied = action.pops ? undefined : action.stash
}

/** A link may lead into another checkout. One that leads to the same is left as the rest of the call spells it. */
function asGitSeesIt(folder: string): string {
  const real = absolute(realpath(folder), '/')
  const { root = '' } = checkoutAround(folder) ?? {}
  return real === absolute(realpath(root), '/') + folder.slice(root.length) ? folder : real
}

/** Adds what one git command would lose to its tally. Throws `NoAnswer` where git cannot tell the rest. */
export function followGitChange(
  tally: Tally,
  { action, folder: spelled, uncertain }: GitChange,
  scenes: Map<string, GitScene>,
  created: Set<string>,
  inquiry: Inquiry,
): void {
  const folder = asGitSeesIt(spelled)
  const checkout = exists(folder) ? checkoutAround(folder) : undefined
  if (!checkout) throw new NoAnswer()
  const scene: GitScene = scenes.get(checkout.root) ?? { held: new Map(), dropped: [] }
  scenes.set(checkout.root, scene)
  const step = { tally, folder, checkout, scene, inquiry, created }
  tally.isBulk = true
  tally.isUnknown = scene.isUnsettled && action.does !== 'drop' && action.does !== 'remove-worktree'
  scene.hasDiscarded ||= action.does === 'discard' || action.does === 'clean'
  if (action.does === 'discard') discard(step, action)
  else if (action.does === 'clean') clean(step, action)
  else if (action.does === 'drop') drop(step, action)
  else if (action.does === 'drop-stash') dropStash(step, action)
  else if (action.does === 'remove-worktree') removeWorktree(step, action)
  else setScene(scene, uncertain ? { does: 'other' } : action)
  if (action.does === 'stash') noteStashed(step, action)
  if (action.does === 'apply-stash') noteUnstashed(step, action)
  tally.isUnknown ||= uncertain
}
