// What dropping a stash would lose, and the older work that passes through one.
import { entryAt } from '../base/disk.ts'
import { commonDirOf } from '../git/checkout.ts'
import { type Difference, differences, NoAnswer, resolve } from '../git/run.ts'
import { isDisposable } from './disposable.ts'
import { type Action, addChanges, addUntracked, countCommits, linesOf, type Step } from './git-step.ts'
import type { UnsavedFile } from './survey.ts'
import { hasId } from './tracked.ts'

/** The files that a stash changes or adds. */
function filesOfStash({ checkout: { root }, inquiry: { git } }: Step, id: string): Difference[] {
  const untracked = resolve(git, root, `${id}^3`)
  const added = untracked ? differences(git, root, ['diff-tree', '-r', '--root', '--no-commit-id'], [untracked]) : []
  return [...differences(git, root, ['diff-tree', '-r'], [`${id}^1`, id]), ...added].filter(
    ({ status }) => status !== 'D',
  )
}

/** Whether the files on disk hold all that a stash does, as they do once it is applied. */
function isApplied(step: Step, id: string): boolean {
  return filesOfStash(step, id).every(({ name, after }) => {
    const path = `${step.checkout.root}/${name}`
    const stats = entryAt(path)
    return isDisposable(path, false, step.inquiry) || (stats && hasId(path, stats, after))
  })
}

/** Files come out of a stash with a new date, so those that go in with older work are noted. */
export function noteStashed(step: Step, { all }: Action<'stash'>): void {
  const aside = { ...step, tally: { ...step.tally, files: [] as UnsavedFile[] } }
  addChanges(aside, [], 'HEAD')
  if (all) addUntracked(aside)
  for (const { path, isOlder } of aside.tally.files) if (isOlder) step.inquiry.note.older.push(path)
}

/** All that a stash from before the conversation holds is older work. */
export function noteUnstashed(step: Step, { stash }: Action<'apply-stash'>): void {
  const { checkout, inquiry } = step
  const id = resolve(inquiry.git, checkout.root, stash)
  if (!id || step.scene.hasStashed || countCommits(step, ['-n1', id]).older === 0) return
  for (const { name } of filesOfStash(step, id)) inquiry.note.older.push(`${checkout.root}/${name}`)
}

export function dropStash(step: Step, { stash }: Action<'drop-stash'>): void {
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
