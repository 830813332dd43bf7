import { fewPaths, pathWithin } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Note } from './age.ts'
import { type Change, matters } from './change.ts'
import type { KeptRef } from './copies.ts'
import { type FileScene, followFileChange } from './file-losses.ts'
import { followGitChange } from './git-losses.ts'
import type { GitScene } from './git-step.ts'
import type { Inquiry, Survey, UnsavedFile } from './survey.ts'

/** What one change has been found to lose so far. */
export interface Tally extends Survey {
  refs: KeptRef[]
  /** How many older commits nothing else holds, and how many stashes. */
  commits: number
  stashes: number
  isBulk?: boolean
  isUnknown?: boolean
}

/** What one change would lose, as rules see it and the log keeps it. */
export interface Loss {
  /** The path that it changes, or the `commandKey` of its git command. */
  of: string
  unsaved: string[]
  /** Those of `unsaved` that hold older work, and go in bulk or with no copy. */
  atRisk: string[]
  commits: number
  stashes: number
  /** No copy could be kept of some older work. */
  isUncopied?: boolean
  /** It may lose more than this. */
  isUnknown?: boolean
}

export interface Assessment {
  losses: Loss[]
  files: UnsavedFile[]
  refs: KeptRef[]
  /** What the conversation must remember if the call goes ahead. */
  note: Required<Note>
}

const createdRefs = (changes: Change[]): string[] =>
  changes.flatMap((change) => (change.kind === 'git' && change.action.does === 'create' ? change.action.ref : []))

function lossOf(change: Change, { files, commits, stashes, isBulk, isUnknown }: Tally): Loss {
  const atRisk = isBulk ? files.filter((file) => file.isOlder) : []
  return {
    of: change.kind === 'git' ? change.command : change.path,
    unsaved: files.map(({ path }) => path),
    atRisk: atRisk.map(({ path }) => path),
    commits,
    stashes,
    isUnknown,
  }
}

/** Follows a call's changes in order. Where it cannot finish with one, what it has found until then still counts. */
export function assess(changes: Change[], given: Omit<Inquiry, 'note'>): Assessment {
  const note = { older: [], saved: [], unpacked: [] }
  const inquiry = { ...given, note }
  const fileScene: FileScene = { moved: new Map(), madeFolders: new Set() }
  const gitScenes = new Map<string, GitScene>()
  const created = new Set(createdRefs(changes))
  const files = new Map<string, UnsavedFile>()
  const refs: KeptRef[] = []
  const losses: Loss[] = []
  for (const change of changes) {
    const tally: Tally = { files: [], visited: 0, refs, commits: 0, stashes: 0 }
    try {
      if (change.kind === 'git') followGitChange(tally, change, gitScenes, created, inquiry)
      else followFileChange(tally, change, fileScene, inquiry)
    } catch {
      tally.isUnknown = true
    }
    for (const file of tally.files) if (!files.get(file.path)?.isOlder) files.set(file.path, file)
    if (change.kind === 'git' ? matters(change) : !among('edit move unpack mkdir unseen', change.kind))
      losses.push(lossOf(change, tally))
  }
  return { losses, files: [...files.values()], refs, note }
}

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`

/** A few paths by name, as seen from a folder. */
export const someOf = (paths: string[], folder: string): string => fewPaths(paths, (path) => pathWithin(path, folder))

/** Whether a loss is known to be worth a question. */
export const isAtRisk = ({ atRisk, commits, stashes }: Loss): boolean => atRisk.length + commits + stashes > 0

/** What is worth a question among some losses, in words. */
export function riskOf(losses: Loss[], root: string): string {
  // A repository's own files say least to a reader.
  const isInGit = (path: string) => Number(path.includes('/.git/'))
  const files = [...new Set(losses.flatMap((loss) => loss.atRisk))].sort((a, b) => isInGit(a) - isInGit(b))
  const total = (key: 'commits' | 'stashes') => losses.reduce((sum, loss) => sum + loss[key], 0)
  const least = losses.some((loss) => loss.isUnknown && loss.atRisk.length > 0) ? 'at least ' : ''
  const parts = [
    files.length > 0 &&
      `${least}${counted(files.length, 'file')} with unsaved work from before this conversation (${someOf(files, root)})`,
    total('commits') > 0 && `${counted(total('commits'), 'commit')} that no other branch or tag holds`,
    total('stashes') > 0 && `${counted(total('stashes'), 'stash', 'stashes')} whose changes are nowhere else`,
  ].filter(Boolean)
  const warning = losses.some((loss) => loss.isUncopied) ? ' No copy can be kept to undo that.' : ''
  return parts.length > 0 ? `It would lose ${parts.join(', and ')}.${warning}` : 'What it would lose cannot be told.'
}
