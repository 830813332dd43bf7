// Copies made just before a call, of what it is about to lose, and what became of those files.
import { walk } from '../base/disk.ts'
import { attempt, readStart } from '../base/files.ts'
import { checkoutAt, isLinkedWorktree } from '../git/checkout.ts'
import type { GitBlob } from '../git/objects.ts'
import { type Git, resolve } from '../git/run.ts'
import { committedChanges } from './compare.ts'
import {
  filesAmong,
  type KeptRef,
  type PathChange,
  sampleOf,
  storedChanges,
  type UndoRecord,
  withChanges,
  writeRecord,
} from './records.ts'
import { changedRefs } from './refs.ts'
import { MIB, type Writer, writing } from './store.ts'
import { unsavedAt } from './unsaved.ts'
import {
  committedVersion,
  copyInto,
  foldersAround,
  hasContent,
  JOURNAL_ENDINGS,
  matches,
  type Version,
  versionAt,
  withId,
} from './versions.ts'

const CALL_LIMITS = { bytes: 512 * MIB, ownBytes: 64 * MIB, ms: 8000 }
/** Where a turn has no Stop, a call is taken to be over after this long. */
export const CALL_MS = 60_000
const SQLITE_HEADER = 'SQLite format 3'

/** What a call would lose. */
interface Endangered {
  files: { path: string; isOwn: boolean; staged?: GitBlob }[]
  folders: string[]
  refs: KeptRef[]
  worktrees: string[]
}

/** The rest of a checkout whose `.git` goes: the files that git holds, and the folder that makes a worktree one. */
function restOfCheckout(root: string, git: Git): PathChange[] {
  const checkout = checkoutAt(root)
  if (!checkout) return []
  const paths = checkout.gitDir === `${root}/.git` ? [] : [`${root}/.git`]
  if (isLinkedWorktree(checkout)) walk(checkout.gitDir, (path) => (paths.push(path) ? 'enter' : 'stop'))
  const committed = committedChanges(git, checkout, undefined, resolve(git, root, 'HEAD')) ?? []
  return [
    ...committed.map(({ name, after }) => ({ path: `${root}/${name}`, before: committedVersion(after, checkout) })),
    ...paths.map((path) => ({ path, before: versionAt(path) })),
  ]
}

function journalsOf(path: string): PathChange[] {
  if (readStart(path, SQLITE_HEADER.length) !== SQLITE_HEADER) return []
  return JOURNAL_ENDINGS.map((ending) => {
    const before = versionAt(path + ending)
    return { path: path + ending, before, isCompanion: !before }
  })
}

function changesFor({ files, folders, worktrees }: Endangered, git: Git): PathChange[] {
  const checkouts = files.flatMap(({ path }) => /^(.*)\/\.git(\/HEAD)?$/.exec(path)?.[1] ?? [])
  const named = files.map(({ path, isOwn }) => ({ path, before: versionAt(path), isOwn })).filter((it) => it.before)
  // Only a file that fills whole pages can be a database, so no other is opened.
  const databases = named.filter(({ before }) => before?.size && before.size % 512 === 0)
  const all = [
    ...[...new Set([...checkouts, ...worktrees])].flatMap((root) => restOfCheckout(root, git)),
    ...databases.flatMap(({ path }) => journalsOf(path)),
    ...named,
  ]
  const around = [...folders, ...foldersAround([...folders, ...all.map(({ path }) => path)])]
  const asFolders = around
    .map((path) => ({ path, before: versionAt(path) }))
    .filter(({ before }) => before && !before.link)
  return [...new Map([...asFolders, ...all].map((change) => [change.path, change])).values()]
}

/** Somebody else's work comes first. Gives the changes that have their content. */
export function withCopies(writer: Writer, changes: PathChange[]): PathChange[] {
  const limits = { bytes: CALL_LIMITS.bytes, end: performance.now() + CALL_LIMITS.ms }
  const filesOf = (isOwn: boolean) =>
    changes.flatMap((it): [string, Version][] => (it.before && !!it.isOwn === isOwn ? [[it.path, it.before]] : []))
  copyInto(writer, filesOf(false), limits)
  copyInto(writer, filesOf(true), { ...limits, bytes: Math.min(limits.bytes, CALL_LIMITS.ownBytes) })
  return changes.filter(({ before }) => !before || hasContent(before))
}

/** Keeps what it can. Gives the record, if anything was kept, and the files of which it holds no copy. */
export function keepCall(home: string, given: UndoRecord, lost: Endangered, git: Git) {
  const staged = lost.files.flatMap(({ path, staged }) => (staged ? { path, ...staged } : []))
  const kept = attempt(() =>
    writing(home, (writer) => {
      const changes = withCopies(writer, changesFor(lost, git))
      if (filesAmong(changes).length + lost.refs.length + staged.length === 0) return undefined
      const record = withChanges(writer, { ...given, refs: lost.refs, staged }, changes)
      writeRecord(home, record)
      return { record, paths: new Set(changes.map(({ path }) => path)) }
    }),
  )
  const uncopied = lost.files.filter(({ path }) => !kept || (!kept.paths.has(path) && versionAt(path)))
  return { record: kept?.record, uncopied }
}

/** The files that hold unsaved work from after a call was over, or from after a question that may have got a No. */
function laterWork(call: UndoRecord, changes: PathChange[], git: Git): Set<string> {
  const isLate = ({ after }: PathChange) =>
    after?.size && (call.isAsked || (after.changedMs ?? 0) > call.time + CALL_MS)
  const paths = changes.filter(isLate).map(({ path }) => path)
  return new Set(paths.length > 0 ? unsavedAt(paths, { git }).files.map(({ path }) => path) : [])
}

/**
 * What a call has changed, judged by the disk as it is now and by what the `later` calls of its turn found there.
 * No host says when a call is over, or whether the user agreed to it. So unless the agent is known to have gone on
 * working, a change that came late is taken to be somebody else's.
 */
export function outcomeOf(
  call: UndoRecord,
  kept: PathChange[],
  later: Map<string, Version[]>,
  busyUntil: number,
  git: Git,
) {
  const all = kept
    .map((change) => ({
      ...change,
      after: withId(change.path, versionAt(change.path), change.before),
      between: later.get(change.path),
    }))
    .filter(({ before, after }) => !(before?.checkout && after))
  const isChanged = ({ path, before, after, between: [next] = [] }: PathChange) =>
    next?.id && before?.id ? next.id !== before.id : !matches(path, before, after)
  const differing = filesAmong(all.filter(isChanged))
  const wentOn = busyUntil > (call.isAsked ? call.time + CALL_MS : Date.now())
  const foreign = wentOn ? new Set() : laterWork(call, differing, git)
  const files = differing.filter(({ path }) => !foreign.has(path)).map(({ path }) => path)
  const record = { ...call, changed: files.length + changedRefs(call.refs ?? [], git).length, sample: sampleOf(files) }
  return { record, changes: all.map((change) => ({ ...change, isShared: foreign.has(change.path) || undefined })) }
}

/** Records what the calls of a turn have changed, so that an undo can tell that from what anybody changes later. */
export function settleCalls(home: string, calls: UndoRecord[], busyUntil: number, git: Git): void {
  const later = new Map<string, Version[]>()
  writing(home, (writer) => {
    for (const call of calls.toReversed().filter(({ changed }) => changed === undefined)) {
      const kept = storedChanges(home, call)
      const { record, changes } = outcomeOf(call, kept, later, busyUntil, git)
      writeRecord(home, { ...withChanges(writer, record, changes), sample: record.sample })
      for (const { path, before } of filesAmong(kept)) if (before) later.set(path, [before, ...(later.get(path) ?? [])])
    }
  })
}
