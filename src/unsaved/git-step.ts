// One git command within a call, and the ways to add up what it loses.
import { entryAt, exists } from '../base/disk.ts'
import { type Checkout, commonDirOf } from '../git/checkout.ts'
import { type Difference, differences, settingsAt, withoutFilters } from '../git/run.ts'
import type { GitAction } from './change.ts'
import { isDisposable } from './disposable.ts'
import { entryNamed, withIndex } from './git-index.ts'
import type { Tally } from './losses.ts'
import { addUnsaved, type Inquiry, surveyPath } from './survey.ts'
import { hasId } from './tracked.ts'

export type Action<Does> = Extract<GitAction, { does: Does }>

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
  hasUnstaged?: boolean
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
export interface Step {
  tally: Tally
  folder: string
  checkout: Checkout
  scene: GitScene
  inquiry: Inquiry
  /** The refs and worktrees that the call makes, before or after this command. */
  created: Set<string>
}

export const linesOf = (text: string, end = '\n'): string[] => text.split(end).filter(Boolean)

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
export function addChanges(step: Step, paths: string[], against: 'HEAD' | 'index', onlyStatus?: string): void {
  const { folder, inquiry, checkout, tally } = step
  const settings = settingsAt(inquiry.git, folder)
  const command = [...withoutFilters(settings), against === 'HEAD' ? 'diff-index' : 'diff-files']
  const found = differences(inquiry.git, folder, command, [...(against === 'HEAD' ? ['HEAD'] : []), '--', ...paths])
  const names = found
    .filter((each) => each.status === (onlyStatus ?? each.status) && isChanged(step, each))
    .map(({ name }) => name)
  addFiles(step, names, true)
  tally.isUnknown ||= settings.has('submodule.recurse') && exists(`${checkout.root}/.gitmodules`)
}

export function addUntracked(step: Step): void {
  const listed = step.inquiry.git(step.checkout.root, ['ls-files', '-z', '--others', '--exclude-standard'])
  addFiles(step, linesOf(listed, '\0'), false)
}

/** Adds the untracked files in whose place another commit has files of its own. */
export function addDisplaced(step: Step, source: string, paths: string[]): void {
  const { folder, inquiry, checkout, tally } = step
  const command = ['diff-tree', '-r', '--diff-filter=A']
  for (const { name, after } of differences(inquiry.git, folder, command, ['HEAD', source, '--', ...paths])) {
    const path = `${checkout.root}/${name}`
    const stats = entryAt(path)
    if (stats && (stats.isDirectory() || !hasId(path, stats, after))) surveyPath(tally, path, inquiry)
  }
}

/** How many commits git lists, and how many of them were written before the conversation. */
export function countCommits({ checkout, inquiry }: Step, revisions: string[]): { all: number; older: number } {
  const listed = inquiry.git(checkout.root, ['rev-list', '--format=%at', '--ignore-missing', ...revisions, '--'])
  const seconds = linesOf(listed).filter((line) => !line.startsWith('commit'))
  return { all: seconds.length, older: seconds.filter((each) => Number(each) * 1000 < inquiry.past.beganMs).length }
}

/** Counts the older commits that nothing else holds once a ref is gone, or points at `to`. */
export function addCommits(step: Step, ref: string, id: string, to?: string): void {
  const { tally, checkout, scene } = step
  const gone = [ref, ...scene.dropped, 'refs/stash']
  const held = [...scene.held].flatMap(([holder, rev]) => (gone.includes(holder) || rev[0] === '-' ? [] : rev))
  const others = [...gone.map((name) => `--exclude=${name}`), '--glob=refs/*', ...held, ...(to ? [to] : [])]
  const { all, older } = countCommits(step, [id, '--not', ...others])
  tally.commits += older
  if (all > 0 || (!to && ref !== 'HEAD')) tally.refs.push({ repository: commonDirOf(checkout), ref, id })
}
