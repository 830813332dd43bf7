// Unsaved work within a conversation: what a call would lose, and the copies kept before it runs.
import { lazily } from '../base/cache.ts'
import { say } from '../base/language.ts'
import { absolute } from '../base/paths.ts'
import { truncateMiddle } from '../base/printable.ts'
import { among } from '../base/table.ts'
import type { Place, World } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import { gitWith } from '../git/run.ts'
import { type Assessment, assess } from '../losses/assess.ts'
import type { Change } from '../losses/change.ts'
import { isAtRisk, someOf } from '../losses/loss.ts'
import { type LostFile, OWNS_NOTHING } from '../losses/tally.ts'
import { globScope, inSet } from '../match/path-glob.ts'
import type { Layers } from '../rules/load/layers.ts'
import { keepCall } from '../undo/calls.ts'
import { plainIndexesAt } from '../undo/checkpoint.ts'
import type { CallNote, Journal } from '../undo/journal.ts'
import { ownershipOf } from '../undo/ownership.ts'
import { eraseRecord, pruneIfDue } from '../undo/prune.ts'
import { newRecord, recordName, storedChanges, type UndoRecord, writeRecord } from '../undo/records.ts'
import { shortRef } from '../undo/refs.ts'
import type { Delivery } from './delivery.ts'
import { callSummary } from './summary.ts'
import { rootOf } from './turns.ts'

const SUMMARY_CHARS = 200

/** What a call would lose, if it changes anything. Each call is looked at once. */
export type Assessor = (effects: Effects) => Assessment | undefined

export function assessor(place: Place, world: World, journal?: Journal): Assessor {
  const assessed = new WeakMap<Change[], Assessment>()
  return ({ changes }) => {
    if (!changes) return undefined
    if (assessed.has(changes)) return assessed.get(changes)
    const scope = globScope(place, world)
    const { cwd, root, home } = scope
    const isTemporary = (path: string) => inSet('temp', path, scope)
    const git = gitWith(world.env)
    const ownership = journal ? ownershipOf(journal, git) : OWNS_NOTHING
    const plainIndexes = lazily(() => journal && plainIndexesAt(journal.home, root))
    const assessment = assess(changes, { cwd, root, home, isTemporary, ownership, git, plainIndexes })
    assessed.set(changes, assessment)
    return assessment
  }
}

/** The copies made for a call that may yet be refused. */
export interface Keeping {
  effects: Effects
  assessment: Assessment
  record?: UndoRecord
  uncopied: Pick<LostFile, 'path' | 'isOwn'>[]
}

const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path)

export function keepCopies(delivery: Delivery, layers: Layers, effects: Effects, assessment: Assessment): Keeping {
  const { event, env, host, conversation } = delivery
  const { files, refs, worktrees } = assessment
  if (!layers.keepsCopies || files.length + refs.length + worktrees.length === 0)
    return { effects, assessment, uncopied: files.filter(({ isOwn }) => !isOwn) }
  const root = rootOf(layers) ?? absolute(layers.place.root, '/')
  const summary = truncateMiddle(callSummary(event, someOf(pathsOf(files), root)), SUMMARY_CHARS, SUMMARY_CHARS / 2)
  const record = newRecord({ kind: 'call', root, summary, session: conversation.session, host: host.name })
  return { effects, assessment, ...keepCall(conversation.home, record, assessment, gitWith(env)) }
}

/** The files and refs that the user hears of. A file that is written again and again is named once. */
function worthTelling({ conversation }: Delivery, { effects, assessment, uncopied }: Keeping): string[] {
  const { files, refs, losses, isGitDiscard, dropsCommits } = assessment
  const isUncopied = new Set(pathsOf(uncopied))
  const savesFirst = effects.changes?.some((it) => it.kind === 'git' && among('stash commit', it.action.does))
  const isTold = ({ path, isOwn }: LostFile) => !isOwn || (isGitDiscard && !savesFirst && !path.endsWith('/.git'))
  const paths = pathsOf(files.filter((file) => !isUncopied.has(file.path) && isTold(file)))
  const names = [...paths, ...new Set(dropsCommits ? refs.map(({ ref }) => shortRef(ref)) : [])]
  const isPlainOverwrite = effects.deletes.length === 0 && !isGitDiscard && !dropsCommits && !losses.some(isAtRisk)
  return names.length > 0 && isPlainOverwrite && !conversation.isFirst(`overwritten ${paths}`) ? [] : names
}

/** Settles the copies once it is known whether the call may run. Gives what to tell the user, and what to remember. */
export function settleCopies(delivery: Delivery, keeping: Keeping, verdict: 'refused' | 'asked' | 'passed') {
  const { language, conversation, cwd } = delivery
  const { record, assessment, uncopied } = keeping
  const { home } = conversation
  const notices: string[] = []
  const note: CallNote = assessment.moves.length > 0 ? { moves: assessment.moves } : {}
  if (verdict === 'refused') {
    if (record) eraseRecord(home, record)
    return { notices, note }
  }
  const own = someOf(pathsOf(uncopied.filter(({ isOwn }) => isOwn)), record?.root ?? cwd, delivery.language)
  if (own)
    notices.push(
      say(
        language,
        `no copy could be kept of ${own}, which this conversation made`,
        `未能为本次对话生成的 ${own} 留下副本`,
      ),
    )
  if (!record) return { notices, note }

  if (verdict === 'asked') writeRecord(home, { ...record, isAsked: true })
  const names = someOf(worthTelling(delivery, keeping), record.root, delivery.language)
  const command = `xiangxin-hook undo ${record.id}`
  if (names)
    notices.push(
      say(
        language,
        `kept a copy of ${names}. To bring it back: ${command}`,
        `已为 ${names} 留下副本。要恢复，请运行：${command}`,
      ),
    )
  pruneIfDue(home, () => storedChanges(home, record).flatMap(({ before }) => before?.id ?? []))
  const shown = pathsOf(assessment.files.filter(({ isOwn }) => !isOwn))
  return { notices, note: { ...note, shown, call: recordName(record) } }
}
