// Which commits and stashes a git command would lose, and whose they are.
import { baseName } from '../base/paths.ts'
import { type Checkout, commonDirOf } from '../git/checkout.ts'
import { changesBetween, holdsBlob, type TreeChange } from '../git/objects.ts'
import { type Commit, commitsIn, isMerged, namesChangedBy } from '../git/refs.ts'
import { resolve } from '../git/run.ts'
import { isLockFile } from '../undo/build-output.ts'
import type { Surroundings, Tally } from './tally.ts'

/** A commit made during a turn is still somebody else's if it took in their unsaved work. */
function othersAmong(commits: Commit[], { root }: Checkout, { git, ownership }: Surroundings): Commit[] {
  const earlier = commits.filter(({ writtenMs }) => !ownership.isDuringTurn(writtenMs))
  if (earlier.length > 0 || commits.length === 0) return earlier
  return namesChangedBy(git, root, commits).some((name) => ownership.heldOthersWork(`${root}/${name}`)) ? commits : []
}

/** Whether a repository holds a commit or a stash of somebody else's that no remote has. */
export function holdsOthersCommits(checkout: Checkout, around: Surroundings): boolean {
  const unpushed = commitsIn(around.git, checkout.root, ['--all', '--not', '--remotes'])
  return othersAmong(unpushed, checkout, around).length > 0
}

/** A ref that is deleted or, with `to`, pointed elsewhere. */
export interface RefChange {
  ref: string
  id: string
  to?: string
  /** The refs that the call has deleted before, and the commits that it has given a ref. */
  gone: string[]
  held: string[]
}

/** Counts somebody else's commits that nothing holds after such a change. */
export function addCommits(tally: Tally, change: RefChange, checkout: Checkout, around: Surroundings): void {
  const { ref, id, to, held } = change
  const gone = [ref, ...change.gone, 'refs/stash']
  const others = [...gone.map((name) => `--exclude=${name}`), '--glob=refs/*', ...held, ...(to ? [to] : [])]
  const lost = commitsIn(around.git, checkout.root, [id, '--not', ...others])
  if (lost.length > 0 || (!to && ref !== 'HEAD')) tally.refs.push({ repository: commonDirOf(checkout), ref, id })
  if (lost.length === 0 || isMerged(around.git, checkout.root, id, gone)) return
  tally.dropsCommits = true
  tally.commits += othersAmong(lost, checkout, around).length
}

/** The files that a stash changes or adds. */
export function filesOfStash(id: string, { root }: Checkout, { git }: Surroundings): TreeChange[] {
  const untracked = resolve(git, root, `${id}^3`)
  const added = untracked ? changesBetween(git, root, undefined, untracked) : []
  return [...changesBetween(git, root, `${id}^1`, id), ...added].filter(({ after }) => after)
}

const isStashOfTurn = (id: string, { root }: Checkout, { git, ownership }: Surroundings): boolean =>
  commitsIn(git, root, ['-n1', id]).every(({ writtenMs }) => ownership.isDuringTurn(writtenMs))

/** Counts a stash that holds somebody else's work. With `unlessOnDisk`, a file that is as the stash has it is no loss. */
export function addStash(
  tally: Tally,
  id: string,
  checkout: Checkout,
  around: Surroundings,
  unlessOnDisk: boolean,
): void {
  const lost = filesOfStash(id, checkout, around).flatMap(({ name, after }) => {
    const path = `${checkout.root}/${name}`
    return (unlessOnDisk && after && holdsBlob(path, after.id)) || isLockFile(baseName(path)) ? [] : path
  })
  if (lost.length === 0) return
  tally.dropsCommits = true
  if (!isStashOfTurn(id, checkout, around) || lost.some((path) => around.ownership.heldOthersWork(path)))
    tally.stashes++
}
