// What git's commands would lose: changes to files, commits, stashes and worktrees.
import { exists, isFolder, realpath } from '../base/disk.ts'
import { absolute, baseName, isAtOrInside } from '../base/paths.ts'
import { type Checkout, checkoutAround, checkoutAt, commonDirOf, isLinkedWorktree } from '../git/checkout.ts'
import { changesBetween, holdsBlob } from '../git/objects.ts'
import { branchAt, commitsIn, isUnderWay, refsMatching, stashesAt, worktreesAt } from '../git/refs.ts'
import { listOf, NoAnswer, resolve } from '../git/run.ts'
import { type StatusEntry, statusOf } from '../git/status.ts'
import { isBuildOutput, isLockFile } from '../undo/build-output.ts'
import { type GitAction, type GitChange, matters } from './change.ts'
import { addCommits, addStash, filesOfStash, type RefChange } from './commits.ts'
import { listingOf } from './listing.ts'
import { addFile, markSaved, type Surroundings, type Tally } from './tally.ts'

type Action<Does> = Extract<GitAction, { does: Does }>

/** What the call has done in one checkout before the command in hand. Git's answers do not show that yet. */
interface Earlier {
  /** What it has switched to. */
  head?: string
  /** It has done something after which the disk no longer tells what the checkout holds. */
  isUnsettled?: boolean
  added?: 'some' | 'all'
  /** Where all changes to tracked files have gone, and whether untracked files have too. */
  savedIn?: 'commit' | 'stash'
  savedUntracked?: boolean
  /** The kinds of action so far. */
  did: Set<GitAction['does']>
  /** The stash that it has just applied. */
  applied?: string
  /** What is held by the refs that it has made or merged into. */
  held: Map<string, string>
  dropped: string[]
}

/** One command, where it runs, and what came before it. */
interface GitStep {
  tally: Tally
  folder: string
  checkout: Checkout
  earlier: Earlier
  around: Surroundings
}

function addAllAt({ tally, around }: GitStep, paths: string[], deletes = true): StatusEntry[] {
  const listing = listingOf(paths, around)
  return paths.flatMap((path) => listing(tally, path, { deletes }))
}

/** Adds the tracked files that differ from HEAD, or those of them that pass a test. */
function addChanged(step: GitStep, paths: string[] = [], test?: (entry: StatusEntry) => unknown) {
  const { git, plainIndexes } = step.around
  const status = statusOf(git, step.checkout, paths, { from: step.folder, plainIndexes })
  const changed = status.entries.filter((entry) => entry.state === 'changed' && (!test || test(entry)))
  for (const entry of changed) addFile(step.tally, entry, step.around, true)
  // A folder that stands in the place of a tracked file goes with all that is in it.
  addAllAt(
    step,
    changed.flatMap(({ path }) => (isFolder(path) && !checkoutAt(path) ? path : [])),
  )
  return status
}

function addUntracked(step: GitStep): void {
  const { root } = step.checkout
  const names = listOf(step.around.git(root, ['ls-files', '-z', '--others', '--exclude-standard']), '\0')
  addAllAt(
    step,
    names.flatMap((name) => (name.endsWith('/') ? [] : `${root}/${name}`)),
  )
}

/** Adds the untracked files in whose place another commit has files of its own. */
function addDisplaced(step: GitStep, commit: string, paths: string[]): void {
  const { folder, checkout, around } = step
  const changes = changesBetween(around.git, paths.length > 0 ? folder : checkout.root, 'HEAD', commit, paths)
  const displaced = changes.flatMap(({ name, before, after }) => {
    const path = `${checkout.root}/${name}`
    return !before && after && !holdsBlob(path, after.id) ? path : []
  })
  addAllAt(step, displaced)
}

function changeRef({ tally, checkout, earlier, around }: GitStep, change: Pick<RefChange, 'ref' | 'id' | 'to'>): void {
  const isGone = (holder: string) => holder === change.ref || earlier.dropped.includes(holder)
  const held = [...earlier.held].flatMap(([holder, rev]) => (isGone(holder) || rev[0] === '-' ? [] : rev))
  addCommits(tally, { ...change, gone: earlier.dropped, held }, checkout, around)
}

function moveHead(step: GitStep, to: string, current: string | undefined): void {
  const branch = step.earlier.head ?? current
  const ref = branch ? `refs/heads/${branch}` : 'HEAD'
  const id = resolve(step.around.git, step.checkout.root, ref)
  if (!id || (step.earlier.head && /^(HEAD|@)/.test(to))) throw new NoAnswer()
  changeRef(step, { ref, id, to })
}

function discard(step: GitStep, { paths, source, movesHead, submodules }: Action<'discard'>): void {
  const { folder, earlier, around, tally } = step
  const named = paths.map((path) => absolute(path, folder))
  const other = source === 'HEAD' ? undefined : source
  const dropsCommits = other !== undefined && movesHead
  const takesIndex = source || earlier.added || earlier.did.has('unstage')
  const status = addChanged(step, paths, (entry) => takesIndex || !entry.isAsStaged)
  if (!takesIndex) for (const file of tally.files) file.staged = undefined
  if (submodules === 'delete') addAllAt(step, status.submodules)
  else if (submodules || (status.settings.get('submodule.recurse') ?? 'false') !== 'false')
    for (const root of status.submodules) addChanged({ ...step, checkout: checkoutAt(root) as Checkout })
  if (source && (earlier.added || (earlier.did.has('commit') && dropsCommits))) addUntracked(step)
  const isSaved = earlier.savedIn === 'stash' || (earlier.savedIn === 'commit' && !dropsCommits)
  if (isSaved) markSaved(tally)
  if (named.length > 0 && named.every((path) => isLockFile(baseName(path)) || isBuildOutput(path, true, false))) {
    tally.isUnknown = false
    return
  }
  const commit = other && resolve(around.git, folder, `${other}^{commit}`)
  if (commit) addDisplaced(step, commit, paths)
  if (isSaved && !movesHead) return
  if (other && !commit) throw new NoAnswer()
  if (dropsCommits) moveHead(step, other, status.branch)
  if (!named.every(exists)) around.git(folder, ['ls-files', '--error-unmatch', '--', ...paths])
}

/** Giving up a rebase resets all files. Giving up a merge spares the changes that are no part of it. */
function abort(step: GitStep, { operation }: Action<'abort'>): void {
  const { around, checkout, tally } = step
  if (!isUnderWay(around.git, checkout, operation)) return
  addChanged(step, [], (entry) => operation === 'rebase' || entry.staged || entry.isConflicted)
  // A newer git records what the merge itself wrote. A rebase may also hold conflicts that were resolved in earlier steps.
  if (operation === 'rebase' || !resolve(around.git, checkout.root, 'AUTO_MERGE')) return
  const merged = changesBetween(around.git, checkout.root, 'HEAD', 'AUTO_MERGE')
  const ids = new Map(merged.map(({ name, after }) => [`${checkout.root}/${name}`, after?.id]))
  for (const file of tally.files) file.isOwn ||= !file.staged && holdsBlob(file.path, ids.get(file.path) ?? '')
}

/** Git puts an odd name in quotes, with the escapes of C. */
const unquoted = (name: string): string => (name[0] === '"' ? JSON.parse(name) : name)

function clean(step: GitStep, { args }: Action<'clean'>): void {
  const { folder, earlier, around, tally } = step
  const names = around.git(folder, ['clean', '--dry-run', ...args]).match(/(?<=^Would remove ).+/gm) ?? []
  addAllAt(
    step,
    names.map((name) => absolute(unquoted(name), folder)),
  )
  // New files that were staged are untracked again.
  if (earlier.did.has('unstage')) addChanged(step, [], (entry) => !entry.committed)
  if (earlier.savedUntracked && !args.includes('-x') && !args.includes('-X')) markSaved(tally)
  const paths = args.slice(args.indexOf('--') + 1)
  tally.isUnknown ||= names.length === 0 && !paths.every((path) => exists(absolute(path, folder)))
}

function drop(step: GitStep, { ref, to }: Action<'drop'>): void {
  const { checkout, earlier, around, tally } = step
  const id = resolve(around.git, checkout.root, ref)
  if (id && to && !resolve(around.git, checkout.root, to)) throw new NoAnswer()
  if (id) changeRef(step, { ref, id, to: to === 'HEAD' ? (earlier.head ?? to) : to })
  else if (!to && earlier.did.has('commit')) {
    // The branch is the call's own, but what it committed there may not be.
    addChanged(step)
    addUntracked(step)
  } else if (!to && !earlier.held.has(ref))
    // Git is asked once more, to tell a ref that is not there from no answer.
    tally.isUnknown = earlier.isUnsettled || refsMatching(around.git, checkout.root, [ref]).length > 0
  if (!to) earlier.dropped.push(ref)
}

function dropStash(step: GitStep, { stash }: Action<'drop-stash'>): void {
  const { checkout, earlier, around, tally } = step
  const hasDiscarded = earlier.did.has('discard') || earlier.did.has('clean')
  const isJustApplied = stash !== undefined && stash === earlier.applied && !hasDiscarded
  if (isJustApplied) tally.isUnknown = false
  if (earlier.did.has('stash')) {
    if (isJustApplied) return
    addChanged(step)
    if (earlier.savedUntracked) addUntracked(step)
    if (tally.files.length > 0 && stash === 'stash@{0}') return
    // With nothing to stash, or another number, the drop hits an earlier stash.
    tally.isUnknown ||= stash !== undefined && stash !== 'stash@{0}'
  }
  const ids = stash ? [resolve(around.git, checkout.root, stash)] : stashesAt(around.git, checkout.root)
  for (const id of ids.reverse()) {
    if (!id) throw new NoAnswer()
    tally.refs.push({ repository: commonDirOf(checkout), ref: 'refs/stash', id })
    if (!isJustApplied) addStash(tally, id, checkout, around, !hasDiscarded)
  }
}

function applyStash({ checkout, earlier, around, tally }: GitStep, { stash, pops }: Action<'apply-stash'>): void {
  const [made] =
    earlier.did.has('stash') || stash[0] === '-' ? [] : commitsIn(around.git, checkout.root, ['-n1', stash])
  if (!made) return
  const { id, writtenMs } = made
  // Undoing the turn takes these changes out of the files again, and then only the stash has them.
  if (pops && writtenMs < around.ownership.turnBeganMs())
    tally.refs.push({ repository: commonDirOf(checkout), ref: 'refs/stash', id })
  // What comes out of a stash that no turn made is somebody else's work, although it appears during a turn.
  if (around.ownership.isDuringTurn(writtenMs)) return
  for (const { name } of filesOfStash(id, checkout, around))
    tally.moves.push({ from: '', to: `${checkout.root}/${name}` })
}

function removeWorktrees(step: GitStep, { path, force }: Action<'remove-worktree'>): void {
  // Git also takes the end of a worktree's path for its name. The first that it lists is the main one.
  const isMeant = (each: string) => !path || baseName(each) === baseName(path)
  const paths = path && exists(path) ? [path] : worktreesAt(step.around.git, step.folder).slice(1).filter(isMeant)
  for (const each of paths.filter(exists)) removeWorktree(step, each, force)
}

function removeWorktree(step: GitStep, path: string, force: boolean): void {
  const { around, tally } = step
  const [worktree, before] = [checkoutAt(path), tally.files.length]
  if (!worktree) throw new NoAnswer()
  const unsaved = addAllAt(step, [worktree.root])
  // Unforced, git refuses unless all that is unsaved there is ignored.
  if (!force && unsaved.some(({ state }) => state !== 'ignored')) {
    tally.files.length = before
    return
  }
  const [branch, commit] = [branchAt(around.git, worktree.root), resolve(around.git, worktree.root, 'HEAD')]
  if (!commit || !isLinkedWorktree(worktree)) return
  tally.worktrees.push(worktree.root)
  if (!branch) changeRef(step, { ref: 'HEAD', id: commit })
}

function remember(earlier: Earlier, action: GitAction): void {
  earlier.did.add(action.does)
  if (action.does === 'create') earlier.held.set(action.ref, action.from ?? earlier.head ?? 'HEAD')
  else if (action.does === 'switch') earlier.head = action.rev
  else if (action.does === 'merge') earlier.held.set(`merge ${action.rev}`, action.rev)
  else if (action.does === 'add') earlier.added = action.all ? 'all' : (earlier.added ?? 'some')
  else if (action.does === 'commit') {
    earlier.savedUntracked ||= earlier.added === 'all'
    if (action.all || earlier.added === 'all') earlier.savedIn = 'commit'
    earlier.added = undefined
  } else if (action.does === 'stash') {
    earlier.savedIn = 'stash'
    earlier.savedUntracked ||= action.all || earlier.added === 'all'
  } else if (action.does === 'apply-stash') earlier.applied = action.pops ? undefined : action.stash
  earlier.isUnsettled ||= action.does === 'apply-stash' || action.does === 'other'
}

/** A link may lead into another checkout. One that leads to the same is left as the rest of the call spells it. */
function asGitSeesIt(folder: string): string {
  const real = absolute(realpath(folder), '/')
  const { root = '' } = checkoutAround(folder) ?? {}
  return real === absolute(realpath(root), '/') + folder.slice(root.length) ? folder : real
}

/** Follows a call's git commands in order, and adds what each would lose to its tally. Throws `NoAnswer`. */
export function gitTracker(around: Surroundings): (tally: Tally, change: GitChange) => void {
  const byRoot = new Map<string, Earlier>()
  const [clones, worktrees] = [[] as string[], [] as string[]]

  /** Whether a command runs in a checkout that is not there yet, and cannot reach beyond it. A worktree shares its refs. */
  function staysInNewCheckout({ folder, action }: GitChange): boolean {
    const isIn = (tops: string[]) => tops.some((top) => isAtOrInside(folder, top) && !exists(top))
    const takesOnlyFiles = action.does === 'clean' || (action.does === 'discard' && !action.movesHead)
    if (isIn(worktrees)) return takesOnlyFiles
    return isIn(clones) || (around.isTemporary(folder) && !checkoutAround(folder))
  }

  return (tally, change) => {
    const { action, uncertain } = change
    if (action.does === 'clone') return void clones.push(action.path)
    if (action.does === 'create' && !action.ref.startsWith('refs/')) worktrees.push(action.ref)
    if (!uncertain && staysInNewCheckout(change)) return
    const folder = asGitSeesIt(change.folder)
    const checkout = exists(folder) ? checkoutAround(folder) : undefined
    if (!checkout) throw new NoAnswer()
    const earlier: Earlier = byRoot.get(checkout.root) ?? { did: new Set(), held: new Map(), dropped: [] }
    byRoot.set(checkout.root, earlier)
    const step = { tally, folder, checkout, earlier, around }
    tally.isBulk = true
    tally.isUnknown = earlier.isUnsettled && action.does !== 'drop' && action.does !== 'remove-worktree'
    try {
      if (action.does === 'discard') discard(step, action)
      else if (action.does === 'abort') abort(step, action)
      else if (action.does === 'clean') clean(step, action)
      else if (action.does === 'drop') drop(step, action)
      else if (action.does === 'drop-stash') dropStash(step, action)
      else if (action.does === 'apply-stash') applyStash(step, action)
      else if (action.does === 'remove-worktree') removeWorktrees(step, action)
    } finally {
      if (around.isTemporary(checkout.root)) markSaved(tally)
      remember(earlier, uncertain && !matters(change) ? { does: 'other' } : action)
      tally.isUnknown ||= uncertain
    }
  }
}
