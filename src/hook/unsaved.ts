// Unsaved work within a conversation: what a call would lose, and the copies kept before it runs.

import { entryAt } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { truncateMiddle } from '../base/printable.ts'
import type { Place, World } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import { gitWith } from '../git/run.ts'
import { type Assessment, assess } from '../losses/assess.ts'
import type { Change } from '../losses/change.ts'
import { isAtRisk, someOf, withUncopied } from '../losses/loss.ts'
import { OWNS_NOTHING, type Ownership } from '../losses/tally.ts'
import { globScope, inSet } from '../match/path-glob.ts'
import { isOlder, pastOf } from '../unsaved/age.ts'
import { forget, keep, type StoredCall } from '../unsaved/copies.ts'
import { shortRef } from '../unsaved/restore.ts'
import type { Conversation } from './conversation.ts'
import type { Delivery } from './delivery.ts'
import { callSummary } from './summary.ts'

const SUMMARY_CHARS = 200

/** What a call would lose, if it changes anything. Each call is looked at once. */
export type Assessor = (effects: Effects) => Assessment | undefined

/** When the conversation began: it is noted the first time that this is called. */
export function beganMs(conversation: Conversation): number {
  const stored = conversation.read('began')?.at
  const at = stored ?? Date.now()
  if (stored === undefined) attempt(() => conversation.write('began', { at }))
  return at
}

function ownershipIn(conversation: Conversation): Ownership {
  const past = pastOf(beganMs(conversation), [])
  const isOwn: Ownership['isOwn'] = (path, committed) => {
    const stats = entryAt(path)
    return stats !== undefined && !isOlder(path, stats, committed !== undefined, past)
  }
  return { isOwn, heldOthersWork: (path) => !isOwn(path), isDuringTurn: (ms) => ms >= past.beganMs }
}

export function assessor(place: Place, world: World, conversation?: Conversation): Assessor {
  const assessed = new WeakMap<Change[], Assessment>()
  return ({ changes }) => {
    if (!changes) return undefined
    if (assessed.has(changes)) return assessed.get(changes)
    const scope = globScope(place, world)
    const { cwd, root, home } = scope
    const isTemporary = (path: string) => inSet('temp', path, scope)
    const assessment = assess(changes, {
      cwd,
      root,
      home,
      isTemporary,
      ownership: conversation ? ownershipIn(conversation) : OWNS_NOTHING,
      git: gitWith(world.env),
    })
    assessed.set(changes, assessment)
    return assessment
  }
}

/** The copies made for a call that may yet be refused. */
export interface Keeping {
  effects: Effects
  assessment: Assessment
  call?: StoredCall
  /** Some older work has no copy, and the losses now say so. */
  isIncomplete: boolean
}

const olderPaths = ({ files }: Assessment): Set<string> =>
  new Set(files.filter(({ isOwn }) => !isOwn).map(({ path }) => path))

function summaryOf({ event }: Delivery, { files }: Assessment, root: string): string {
  const paths = files.map(({ path }) => path)
  return truncateMiddle(callSummary(event, someOf(paths, root)), SUMMARY_CHARS, SUMMARY_CHARS / 2)
}

/** Copies what a call would lose. Older work that cannot be copied is then at risk, however it is named. */
export function keepCopies(delivery: Delivery, root: string, effects: Effects, assessment: Assessment): Keeping {
  const { files, refs, losses } = assessment
  if (files.length + refs.length === 0) return { effects, assessment, isIncomplete: false }
  const call = keep(delivery.conversation.home, {
    project: root,
    summary: summaryOf(delivery, assessment, root),
    files: files.map((file) => ({ ...file, isOlder: !file.isOwn })),
    refs,
  })
  const uncopied = olderPaths(assessment)
  for (const { path } of call?.files ?? []) uncopied.delete(path)
  assessment.losses = withUncopied(losses, uncopied)
  return { effects, assessment, call, isIncomplete: uncopied.size > 0 }
}

/** One line on how to undo the loss of older work. A file that is written again and again gets it once. */
function undoNotice({ conversation }: Delivery, assessment: Assessment, call: StoredCall, effects: Effects): string[] {
  const { losses } = assessment
  const older = olderPaths(assessment)
  const paths = call.files.map(({ path }) => path).filter((path) => older.has(path))
  const refs = losses.some(({ commits, stashes }) => commits + stashes > 0) ? call.refs : []
  if (paths.length + refs.length === 0) return []
  const isPlainOverwrite = effects.deletes.length === 0 && !losses.some(isAtRisk)
  if (isPlainOverwrite && !conversation.isFirst(`overwritten ${paths}`)) return []
  const names = [...paths, ...new Set(refs.map(({ ref }) => shortRef(ref)))]
  return [`kept a copy of ${someOf(names, call.project)}. To bring it back: xiangxin-hook undo ${call.id}`]
}

/** Settles the copies once it is known whether the call may run. Gives what to tell the user. */
export function settleCopies(delivery: Delivery, { effects, assessment, call }: Keeping, isRefused: boolean): string[] {
  if (isRefused) {
    if (call) forget(call)
    return []
  }
  return call ? undoNotice(delivery, assessment, call, effects) : []
}
