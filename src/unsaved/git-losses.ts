// What git's commands would lose: changes to files, commits and stashes.
import { entryAt, exists, realpath } from '../base/disk.ts'
import { absolute } from '../base/paths.ts'
import type { GitAction, GitChange } from './change.ts'
import { type Checkout, checkoutAround, checkoutAt, commonDirOf, headRefOf } from './checkout.ts'
import { isDisposable } from './disposable.ts'
import { type Difference, differences, NoAnswer, resolve, settingsAt, withoutFilters } from './git.ts'
import { entryNamed, withIndex } from './git-index.ts'
import { isIgnored } from './ignore.ts'
import type { Tally } from './losses.ts'
import { addUnsaved, type Inquiry, surveyPath } from './survey.ts'
import { hasId } from './tracked.ts'

type Action<Does> = Extract<GitAction, { does: Does }>

/** What the call has done in one checkout before the command in hand. */
export interface GitScene {
  /** What it has switched to. */
  head?: string
  /** It has done something after which the disk no longer tells what the checkout holds. */
  isUnsettled?: boolean
  added?: 'some' | 'all'
  /** Where all changes to tracked files have gone, and whether untracked files have too. */
  savedIn?: 'commit' | 'stash'
  savedUntracked?: boolean
  hasCommitted?: boolean
  hasStashed?: boolean
  hasDiscarded?: boolean
  /** The stash that it has just applied. */
  applied?: string
  /** What is held by the refs that it has made or merged into. */
  held: Map<string, string>
  dropped: string[]
}

/** One command, where it runs, and what came before it. */
interface Step {
  tally: Tally
  folder: string
  checkout: Checkout
  scene: GitScene
  inquiry: Inquiry
  /** The refs that the call makes, before or after this command. */
  created: Set<string>
}

const linesOf = (text: string, end = '\n'): string[] => text.split(end).filter(Boolean)

/** Whether a file that may only have been touched really holds something other than `before`, on disk or staged. */
function isChanged({ checkout }: Step, { name, before, after }: Difference): boolean {
  const path = `${checkout.root}/${name}`
  const stats = entryAt(path)
  if (!stats || stats.isDirectory() || before === after) return false
  const staged = () => withIndex(checkout.gitDir, (index) => entryNamed(index, name)?.id)
  return !hasId(path, stats, before) || staged() !== before
}

function addFiles(step: Step, names: string[], isTracked: boolean): void {
  const { tally, inquiry, checkout } = step
  for (const name of new Set(names)) {
    const path = `${checkout.root}/${name}`
    const stats = entryAt(path)
    if (stats && (inquiry.past.older.has(path) || !isDisposable(path, false, inquiry)))
      addUnsaved(tally, path, stats, isTracked, inquiry)
  }
}

/** Adds the tracked files that differ from HEAD, or only those that differ from the index. */
function addChanges(step: Step, paths: string[], against: 'HEAD' | 'index'): void {
  const { folder, inquiry, checkout, tally } = step
  const settings = settingsAt(inquiry.git, folder)
  const command = [...withoutFilters(settings), against === 'HEAD' ? 'diff-index' : 'diff-files']
  const found = differences(inquiry.git, folder, command, [...(against === 'HEAD' ? ['HEAD'] : []), '--', ...paths])
  const names = found.filter((difference) => isChanged(step, difference)).map(({ name }) => name)
  addFiles(step, names, true)
  tally.isUnknown ||= settings.has('submodule.recurse') && exists(`${checkout.root}/.gitmodules`)
}

function addUntracked(step: Step): void {
  const listed = step.inquiry.git(step.checkout.root, ['ls-files', '-z', '--others', '--exclude-standard'])
  addFiles(step, linesOf(listed, '\0'), false)
}

/** Adds the untracked files in whose place another commit has files of its own. */
function addDisplaced(step: Step, source: string, paths: string[]): void {
  const { folder, inquiry, checkout, tally } = step
  const command = ['diff-tree', '-r', '--diff-filter=A']
  for (const { name, after } of differences(inquiry.git, folder, command, ['HEAD', source, '--', ...paths])) {
    const path = `${checkout.root}/${name}`
    const stats = entryAt(path)
    if (stats && (stats.isDirectory() || !hasId(path, stats, after))) surveyPath(tally, path, inquiry)
  }
}

/** Counts the older commits that nothing else holds once a ref is gone, or points at `to`. */
function addCommits({ tally, checkout, scene, inquiry }: Step, ref: string, id: string, to?: string): void {
  const gone = [ref, ...scene.dropped, 'refs/stash']
  const held = [...scene.held].flatMap(([holder, rev]) => (gone.includes(holder) || rev[0] === '-' ? [] : rev))
  const others = [...gone.map((name) => `--exclude=${name}`), '--glob=refs/*', ...held, ...(to ? [to] : [])]
  const listed = inquiry.git(checkout.root, [
    'rev-list',
    '--format=%at',
    '--ignore-missing',
    id,
    '--not',
    ...others,
    '--',
  ])
  const dates = linesOf(listed).filter((line) => !line.startsWith('commit'))
  tally.commits += dates.filter((seconds) => Number(seconds) * 1000 < inquiry.past.beganMs).length
  if (dates.length > 0 || (!to && ref !== 'HEAD')) tally.refs.push({ repository: commonDirOf(checkout), ref, id })
}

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
  addChanges(step, paths, source || scene.added ? 'HEAD' : 'index')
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

/** Whether the files on disk hold all that a stash does, as they do once it is applied. */
function isApplied({ checkout, inquiry }: Step, id: string): boolean {
  const { root } = checkout
  const isOnDisk = ({ name, after, status }: Difference) => {
    const path = `${root}/${name}`
    const stats = entryAt(path)
    return status === 'D' || isDisposable(path, false, inquiry) || (stats?.isFile() && hasId(path, stats, after))
  }
  const changed = differences(inquiry.git, root, ['diff-tree', '-r'], [`${id}^1`, id])
  const untracked = resolve(inquiry.git, root, `${id}^3`)
  const added = untracked
    ? differences(inquiry.git, root, ['diff-tree', '-r', '--root', '--no-commit-id'], [untracked])
    : []
  return [...changed, ...added].every(isOnDisk)
}

function dropStash(step: Step, { stash }: Action<'drop-stash'>): void {
  const { checkout, scene, inquiry, tally } = step
  const isJustApplied = stash !== undefined && stash === scene.applied && !scene.hasDiscarded
  if (isJustApplied) tally.isUnknown = false
  if (isJustApplied && scene.hasStashed) return
  if (scene.hasStashed) {
    addChanges(step, [], 'HEAD')
    if (scene.savedUntracked) addUntracked(step)
    if (tally.files.length > 0 && stash === 'stash@{0}') return
    // With nothing to stash, or another number, the drop hits an earlier stash.
    tally.isUnknown ||= stash !== undefined && stash !== 'stash@{0}'
  }
  const ids = stash
    ? [resolve(inquiry.git, checkout.root, stash)]
    : linesOf(inquiry.git(checkout.root, ['rev-list', '--walk-reflogs', 'refs/stash', '--']))
  for (const id of ids.reverse()) {
    if (!id) throw new NoAnswer()
    tally.refs.push({ repository: commonDirOf(checkout), ref: 'refs/stash', id })
    if (scene.hasDiscarded || !(isJustApplied || isApplied(step, id))) tally.stashes++
  }
}

function removeWorktree(step: Step, { path, force }: Action<'remove-worktree'>): void {
  const { inquiry, tally } = step
  const worktree = checkoutAt(path)
  if (!worktree && !inquiry.isTemporary(path)) throw new NoAnswer()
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
  if (action.does === 'apply-stash') scene.applied = action.stash
}

/** Adds what one git command would lose to its tally. Throws `NoAnswer` where git cannot tell the rest. */
export function followGitChange(
  tally: Tally,
  { action, folder: spelled, uncertain }: GitChange,
  scenes: Map<string, GitScene>,
  created: Set<string>,
  inquiry: Inquiry,
): void {
  const folder = absolute(realpath(spelled), '/')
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
  tally.isUnknown ||= uncertain
}
