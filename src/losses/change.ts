// What a call does that bears on unsaved work, in the order that it does it. Plain JSON, like the rest of its effects.

export interface FileChange {
  kind:
    | 'delete'
    | 'overwrite'
    | 'move'
    | 'mkdir'
    /** Derives the new content from the old, as `sed -i` does. */
    | 'rewrite'
    /** Loses nothing that the conversation does not hold. */
    | 'edit'
    /** Deletes only what holds nothing unsaved, such as empty folders. */
    | 'prune'
    /** A search that can find more than its `path` says. */
    | 'unbounded'
  /** Absolute. A search's findings stand as `FOLDER/**` and a name. */
  path: string
  /** With all that is beneath it. */
  recursive?: boolean
  /** The call does not name it, but gets it from a glob or a list. */
  bulk?: boolean
  /** The call may reach other paths than this. */
  uncertain?: boolean
  /** It stands in a script that the project has committed. */
  scripted?: boolean
  /** What is moved or copied to it. */
  source?: string
  /** Globs for names beneath it that are left alone. */
  except?: string[]
}

/** What a program knows better than the usual reading of a write or a delete. */
export type ChangeDetails = Partial<Omit<FileChange, 'path'>>

export type GitAction =
  /** Puts `paths`, or all tracked files, back as they are in `source` or else in the index. */
  | { does: 'discard'; paths: string[]; source?: string; movesHead?: boolean; submodules?: 'discard' | 'delete' }
  /** Gives up a merge, a rebase or the like, with the conflicts that were resolved so far. */
  | { does: 'abort'; operation: string }
  | { does: 'clean'; args: string[] }
  /** Deletes a ref or, with `to`, points it elsewhere. */
  | { does: 'drop'; ref: string; to?: string }
  /** With no `stash`, drops them all. */
  | { does: 'drop-stash'; stash?: string }
  /** With no `path`, it could be any. */
  | { does: 'remove-worktree'; path?: string; force: boolean }
  // The rest lose nothing, but change what a later command would.
  /** Makes a ref or, given a path for `ref`, a worktree. */
  | { does: 'create'; ref: string; from?: string }
  | { does: 'clone'; path: string }
  /** `-` stands for a commit that is not known. */
  | { does: 'switch' | 'merge'; rev: string }
  | { does: 'add' | 'commit'; all: boolean }
  | { does: 'stash'; all: boolean }
  | { does: 'apply-stash'; stash: string; pops: boolean }
  | { does: 'unstage' | 'other' }

export interface GitChange {
  kind: 'git'
  /** The `commandKey` of its command. */
  command: string
  folder: string
  uncertain?: boolean
  action: GitAction
}

export type Change = FileChange | GitChange

const WEIGHTY_ACTIONS = ['discard', 'abort', 'clean', 'drop', 'drop-stash', 'remove-worktree', 'apply-stash']

/** Whether a change can lose or move unsaved work, rather than only bear on what a later one would. */
export const matters = (change: Change): boolean =>
  change.kind === 'git' ? WEIGHTY_ACTIONS.includes(change.action.does) : !['mkdir', 'unbounded'].includes(change.kind)

/** Tells a call's commands apart. */
export const commandKey = ({ cwd, args }: { cwd: string; args: string[] }): string => [cwd, ...args].join('\n')

/** The `call.*` names that follow from what the changes would lose. */
export const LOSS_FACTS = ['loses', 'at_risk', 'risk', 'undoable', 'own']
