// Keeping the store within its bounds.
import { entryAt, exists, namesIn } from '../base/disk.ts'
import { attempt, writeAtomically } from '../base/files.ts'
import { type Checkpoint, latestAt, latestPath, readCheckpoint } from './checkpoint.ts'
import { checkpointRoot, recordsOfProject, type Whereabouts } from './choose.ts'
import { openJournal, startPath } from './journal.ts'
import { turnStartOf } from './ownership.ts'
import { recordName, recordPath, recordsSince, storedChanges, type UndoRecord } from './records.ts'
import { bytesOnDisk, erase, freeBytes, MIB, objectPath, undoPath, usedBytes } from './store.ts'
import type { Version } from './versions.ts'

export const STORE_LIMITS = { days: 14, bytes: 2048 * MIB, records: 20_000 }
const DAY_MS = 86_400_000
const ABANDONED_MS = 600_000
/** Pruning makes this much room, so that it need not run again at the next copy. */
const SPARE_SHARE = 0.2

/** Something that can be dropped to make room. The lowest `worth` goes first, and then the oldest. */
interface Holding {
  path: string
  bytes: number
  worth: number
  time: number
}

/** Large copies go before small ones. Of each size, the first copy of somebody else's file goes last. */
const worthOf = (bytes: number, isFirstCopy: boolean): number => (bytes > MIB ? 0 : 2) + Number(isFirstCopy)

/** The store never takes more than half of the room that the disk would have without it. */
const limitOf = (home: string, used: number): number => Math.min(STORE_LIMITS.bytes, (used + freeBytes(home)) / 2)

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => `${folder}/${name}`)

export function eraseRecord(home: string, record: UndoRecord): void {
  erase(record.folder ?? recordPath(home, recordName(record)))
  erase(startPath(home, record))
}

/** All that the records and the latest checkpoints need, by its path in the store. */
function holdingsOf(home: string, records: UndoRecord[]): Map<string, Holding> {
  const holdings = new Map<string, Holding>()
  const firstCopies = new Map<string, string>()
  function hold(path: string, bytes: number, worth: number, time: number): void {
    const known = holdings.get(path)
    holdings.set(path, {
      path,
      bytes,
      worth: Math.max(worth, known?.worth ?? 0),
      time: Math.max(time, known?.time ?? 0),
    })
  }
  function holdList(id: string | undefined): void {
    if (id) hold(objectPath(home, id), bytesOnDisk(entryAt(objectPath(home, id))?.size ?? 0), Infinity, 0)
  }
  function holdFile(path: string, version: Version | undefined, isOwn: boolean | undefined, time: number): void {
    const { id, size = 0, checkout } = version ?? {}
    if (!id || checkout) return
    if (!isOwn && !firstCopies.has(path)) firstCopies.set(path, id)
    hold(objectPath(home, id), bytesOnDisk(size), worthOf(size, firstCopies.get(path) === id), time)
  }
  function holdCheckpoint(checkpoint: Checkpoint | undefined, time: number, isStillThere: boolean): void {
    for (const id of checkpoint ? [checkpoint.id, ...checkpoint.parts] : []) holdList(id)
    for (const { path, version, isSpare } of checkpoint?.entries.values() ?? [])
      holdFile(path, version, isStillThere || isSpare, time)
  }

  for (const record of records.toReversed()) {
    const { folder, time } = record
    if (folder) {
      // Its name ends in its size, and in whose work it holds.
      const [bytes = 0, kind] = folder.split('-').slice(-2)
      hold(folder, Number(bytes), worthOf(Number(bytes), kind !== 'own'), time)
      continue
    }
    holdList(record.changes)
    if (record.changed === undefined) holdCheckpoint(readCheckpoint(home, turnStartOf(home, record)?.id), time, false)
    for (const { path, before, isOwn } of storedChanges(home, record)) holdFile(path, before, isOwn, time)
  }
  for (const path of pathsIn(undoPath(home, 'latest'))) holdCheckpoint(latestAt(home, path), 0, true)
  return holdings
}

/** Drops what is too old or no longer needed, and then what is worth least until the rest fits. */
export function prune(home: string, spared: string[] = []): void {
  const now = Date.now()
  const oldest = now - STORE_LIMITS.days * DAY_MS
  const timeIn = (path: string) => Number(/(\d{13})-[^/]*$/.exec(path)?.[1] ?? 0)
  const drafts = [
    ...pathsIn(undoPath(home, 'drafts')),
    ...pathsIn(undoPath(home)).filter((it) => /\/draft-[^/]+$/.test(it)),
  ]
  for (const path of drafts) if (now - timeIn(path) > ABANDONED_MS) erase(path)
  // What a running writer has added is in no record yet. File times come from a coarser clock.
  const settledBefore = Math.min(now + 1, ...drafts.filter(exists).map((path) => timeIn(path) - 20))

  const all = [...recordsSince(home)]
  const records = all.filter(({ time }, at) => time >= oldest && at < STORE_LIMITS.records)
  const kept = new Set(records)
  for (const record of all) if (!kept.has(record)) eraseRecord(home, record)
  for (const path of [...pathsIn(undoPath(home, 'latest')), ...pathsIn(undoPath(home, 'records'))])
    if ((entryAt(path)?.mtimeMs ?? now) < oldest) erase(path)

  const holdings = holdingsOf(home, records)
  const present = new Set(pathsIn(undoPath(home, 'objects')).flatMap(pathsIn))
  let used = 0
  for (const path of present) {
    const stats = holdings.has(path) ? undefined : entryAt(path)
    if (stats && stats.mtimeMs < settledBefore) erase(path)
    else used += bytesOnDisk(stats?.size ?? 0)
  }
  const held = [...holdings.values()].filter(({ path }) => present.has(path) || exists(path))
  used += held.reduce((sum, { bytes }) => sum + bytes, 0)

  const limit = limitOf(home, used)
  const isSpared = new Set(spared.map((id) => objectPath(home, id)))
  const droppable = used > limit ? held.filter(({ path, worth }) => worth < Infinity && !isSpared.has(path)) : []
  for (const { path, bytes, worth } of droppable.sort((a, b) => a.worth - b.worth || a.time - b.time)) {
    if (used <= limit * (worth === 0 ? 1 - SPARE_SHARE : 1)) break
    erase(path)
    used -= bytes
  }
  // The next checkpoint must not count on a copy that has gone.
  if (droppable.length > 0) erase(undoPath(home, 'latest'))
  attempt(() => writeAtomically(undoPath(home, 'size'), String(used)))
  attempt(() => writeAtomically(undoPath(home, 'pruned'), ''))
}

/** Prunes once a day, and whenever the store has outgrown its limit. */
export function pruneIfDue(home: string, spared: () => string[] = () => []): void {
  if (!exists(undoPath(home))) return
  const used = usedBytes(home)
  const isStale = Date.now() - (entryAt(undoPath(home, 'pruned'))?.mtimeMs ?? 0) > DAY_MS
  if (isStale || used > limitOf(home, used)) prune(home, spared())
}

/** Forgets the copies of a repository and its worktrees. Gives how many bytes that frees. */
export function purge(where: Whereabouts): number {
  const { home, cwd } = where
  if (!exists(undoPath(home))) return 0
  prune(home)
  const before = usedBytes(home)
  const records = [...recordsOfProject(where, true)]
  for (const record of records) {
    // A turn that is under way then takes a new checkpoint at its next call.
    if (record.kind === 'turn') openJournal(home, record.session ?? '').close(record)
    eraseRecord(home, record)
  }
  for (const root of new Set([checkpointRoot(cwd, home) ?? cwd, ...records.map(({ root }) => root)]))
    erase(latestPath(home, root))
  prune(home)
  return before - usedBytes(home)
}
