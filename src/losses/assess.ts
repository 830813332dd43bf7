// What a call would lose, change by change.
import { attempt, succeeds } from '../base/files.ts'
import { among } from '../base/table.ts'
import { type Change, matters } from './change.ts'
import { addFileLosses, fileTracker } from './files.ts'
import { gitTracker } from './git.ts'
import { listingOf } from './listing.ts'
import type { Loss } from './loss.ts'
import { type LostFile, newTally, type Surroundings, type Tally } from './tally.ts'

export interface Assessment extends Pick<Tally, 'files' | 'folders' | 'refs' | 'worktrees' | 'moves'> {
  losses: Loss[]
  /** Some of the files go by a git command. */
  isGitDiscard: boolean
  /** Some of the refs are all that holds a commit or a stash. */
  dropsCommits: boolean
}

function lossOf(change: Change, { files, commits, stashes, unseen, isOwn, isBulk, isUnknown }: Tally): Loss {
  const pathsOf = (some: LostFile[]) => [...new Set(some.map(({ path }) => path))]
  return {
    of: change.kind === 'git' ? change.command : change.path,
    unsaved: pathsOf(files),
    atRisk: isBulk ? pathsOf(files.filter((file) => !file.isOwn && !file.isMinor)) : [],
    commits,
    stashes,
    unseen: unseen.length > 0 ? unseen : undefined,
    isOwn: (isOwn && files.every((file) => file.isOwn)) || undefined,
    isUnknown,
  }
}

/** Follows a call's changes in order. Where it cannot finish with one, what it has found until then still counts. */
export function assess(changes: Change[], around: Surroundings): Assessment {
  const [trackFiles, addGitLosses] = [fileTracker(), gitTracker(around)]
  const steps = changes.map((change) => (change.kind === 'git' ? undefined : attempt(() => trackFiles(change))))
  const tops = steps.flatMap((step) => step?.targets.map(({ top }) => top) ?? [])
  const listing = attempt(() => listingOf(tops, around))

  const tallies = changes.map((change, at) => {
    const [tally, step] = [newTally(), steps[at]]
    if (change.kind === 'git') tally.isUnknown = !succeeds(() => addGitLosses(tally, change)) || tally.isUnknown
    else if (!step || !listing || !succeeds(() => addFileLosses(tally, step, listing, around)))
      // The time has run out, and silence needs proof.
      tally.unseen = among('delete overwrite', change.kind) ? [change.path] : []
    return { change, tally }
  })

  const files = new Map<string, LostFile>()
  for (const file of tallies.flatMap(({ tally }) => tally.files)) {
    const { isOwn = true, staged } = files.get(file.path) ?? {}
    files.set(file.path, { ...file, isOwn: isOwn && file.isOwn, staged: staged ?? file.staged })
  }
  const canLose = (change: Change) =>
    change.kind === 'unbounded' || (!among('move edit', change.kind) && matters(change))
  return {
    losses: tallies.flatMap(({ change, tally }) => (canLose(change) ? lossOf(change, tally) : [])),
    files: [...files.values()],
    folders: tallies.flatMap(({ tally }) => tally.folders),
    refs: tallies.flatMap(({ tally }) => tally.refs),
    worktrees: tallies.flatMap(({ tally }) => tally.worktrees),
    moves: tallies.flatMap(({ tally }) => tally.moves),
    dropsCommits: tallies.some(({ tally }) => tally.dropsCommits),
    isGitDiscard: tallies.some(({ change, tally }) => change.kind === 'git' && tally.files.length > 0),
  }
}
