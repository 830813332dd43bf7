// A turn's life: it begins, gets its first checkpoint, and ends by being compared with a second.
import { exists } from '../base/disk.ts'
import { DeadlinePassed } from '../base/deadline.ts'
import { messageOf } from '../base/failure.ts'
import { attempt, claim, readIfPresent, writeStored } from '../base/files.ts'
import { isAlive } from '../base/lock.ts'
import type { Git } from '../git/run.ts'
import { CALL_MS, settleCalls } from './calls.ts'
import { CHECKPOINT_MS, type Checkpoint, readCheckpoint, takeCheckpoint, unseenIn } from './checkpoint.ts'
import { type Journal, startPath } from './journal.ts'
import { type Start, startOf, writeOwnFiles } from './ownership.ts'
import { filesAmong, readRecord, recordName, recordPath, storedChanges, type UndoRecord, withChanges, writeRecord } from './records.ts'
import { erase, type Writer, writing } from './store.ts'
import { outcomeOfTurn, type TurnOutcome } from './turn-changes.ts'

const POLL_MS = 5
const MAX_WAIT_MS = CHECKPOINT_MS + 2000

const failureOf = (error: unknown): string =>
  error instanceof DeadlinePassed ? 'there are too many files to list in time' : messageOf(error)

/** Opens a turn in a folder, and gives it, or the one that a racing hook has opened. */
export function beginTurn(journal: Journal, turn: UndoRecord): UndoRecord {
  writeRecord(journal.home, turn)
  if (journal.open(turn)) return turn
  erase(recordPath(journal.home, recordName(turn)))
  return journal.openTurn(turn.root) ?? turn
}

/** Compares a turn with the folder as `end` has it. Gives nothing if its first checkpoint is missing. */
function outcomeAt(journal: Journal, turn: UndoRecord, end: Checkpoint, git: Git): TurnOutcome | undefined {
  const start = readCheckpoint(journal.home, startOf(journal.home, turn)?.id)
  return start && outcomeOfTurn(journal, turn, start, end, git)
}

/** What a turn that has not ended has changed so far, and the checkpoint that shows it. */
export function previewTurn(journal: Journal, turn: UndoRecord, git: Git) {
  if (!startOf(journal.home, turn)?.id) return undefined
  const end = writing(journal.home, (writer) => takeCheckpoint(writer, turn, git))
  const outcome = outcomeAt(journal, turn, end, git)
  return outcome && { ...outcome, end }
}

function close(journal: Journal, record: UndoRecord, vanished: string[] = []): void {
  attempt(() => writeRecord(journal.home, record))
  journal.add('ended', { name: recordName(record), vanished })
  journal.close(record)
}

export function storeOutcome(writer: Writer, journal: Journal, outcome: TurnOutcome): UndoRecord {
  const { record, changes, own, released, vanished } = outcome
  const stored = { ...withChanges(writer, record, changes), sample: record.sample }
  writeOwnFiles(journal, record.root, own)
  if (released.length > 0) journal.add('held', { paths: released })
  close(journal, stored, vanished)
  return stored
}

/** Ends a turn that made calls which could change something. If that fails, its record says why. */
function finish(journal: Journal, turn: UndoRecord, git: Git, end?: Checkpoint): void {
  let failure = startOf(journal.home, turn)?.failure
  try {
    const isStored = !failure && writing(journal.home, (writer) => {
      const outcome = outcomeAt(journal, turn, end ?? takeCheckpoint(writer, turn, git), git)
      return outcome && storeOutcome(writer, journal, outcome)
    })
    if (isStored) return
  } catch (error) {
    // Its first checkpoint stays, and `undo` or the next one can still be compared with that.
    if (!end) return interruptTurn(journal, turn, Date.now())
    failure = failureOf(error)
  }
  close(journal, { ...turn, changed: 0, failure: failure ?? 'its checkpoint is missing' })
}

function interruptTurn(journal: Journal, turn: UndoRecord, activeUntil: number): void {
  attempt(() => writeRecord(journal.home, { ...turn, activeUntil: turn.activeUntil ?? activeUntil }))
  if (turn.activeUntil === undefined) journal.interrupt(turn)
}

function takeStart(journal: Journal, turn: UndoRecord, git: Git): Start {
  const path = startPath(journal.home, turn)
  try {
    return writing(journal.home, (writer) => {
      const checkpoint = takeCheckpoint(writer, turn, git)
      // A call that gave up waiting has run meanwhile.
      if (readIfPresent(path) !== String(process.pid)) return startOf(journal.home, turn) ?? {}
      for (const earlier of journal.interruptedTurns()) if (earlier.root === turn.root) finish(journal, earlier, git, checkpoint)
      writeStored(path, { id: checkpoint.id })
      return { id: checkpoint.id }
    })
  } catch (error) {
    return failStart(path, failureOf(error))
  }
}

function failStart(path: string, failure: string): Start {
  erase(path)
  attempt(() => writeStored(path, { failure }))
  return { failure }
}

/** Gives a turn's first checkpoint. Whoever asks first takes it, and the others wait unless that process dies. */
export async function awaitStart(journal: Journal, turn: UndoRecord, git: Git): Promise<Start> {
  const path = startPath(journal.home, turn)
  for (const end = Date.now() + MAX_WAIT_MS; Date.now() < end; ) {
    if (!exists(path) && claim(path, String(process.pid))) return takeStart(journal, turn, git)
    const start = startOf(journal.home, turn)
    if (start) return start
    const taker = Number(readIfPresent(path))
    if (taker && (taker === process.pid || !isAlive(taker))) erase(path)
    else await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
  return failStart(path, 'it took too long')
}

/** The files that have changed since the last Stop, and where that could be told. For Stop rules. */
export function changesSinceStop(journal: Journal, git: Git) {
  const ended = journal.list('ended').flatMap(({ name }) => readRecord(journal.home, name) ?? [])
  const busy = journal.openTurns().filter(({ root }) => journal.busyUntil(root) !== undefined)
  const previews = [...journal.interruptedTurns(), ...busy].map((turn) => attempt(() => previewTurn(journal, turn, git)))
  const earlier = ended.flatMap((turn) => storedChanges(journal.home, turn))
  const isWhole = !ended.some(({ failure }) => failure) && !previews.includes(undefined)
  const ends = isWhole ? previews.flatMap((preview) => preview?.end ?? []) : []
  return {
    changes: filesAmong([...earlier, ...previews.flatMap((preview) => preview?.changes ?? [])]),
    roots: [...ends, ...(isWhole ? ended.filter(({ activeUntil }) => activeUntil) : [])].map(({ root }) => root),
    unseen: ends.flatMap(unseenIn),
  }
}

type Ending = 'stop' | 'prompt' | 'resume'

/** Ends what is open. With no Stop, the comparison is left to the next checkpoint, so that a prompt need not wait. */
export function endTurns(journal: Journal, ending: Ending, git: Git): void {
  const now = Date.now()
  // Before a resume, nothing says that the agent got any further than the start of its last call.
  const activeUntil = (busyUntil: number) => Math.min(now, ending === 'resume' ? busyUntil - CALL_MS : busyUntil)
  const lastBusy = journal.lastBusy()
  journal.add('spans', { to: ending === 'stop' ? now : activeUntil(lastBusy) })
  const calls = journal.take('calls').flatMap(({ name }) => readRecord(journal.home, name) ?? [])
  if (calls.length > 0) attempt(() => settleCalls(journal.home, calls, ending === 'stop' ? Infinity : lastBusy, git))
  if (ending === 'stop') for (const turn of journal.interruptedTurns()) finish(journal, turn, git)
  for (const turn of journal.openTurns()) {
    const busyUntil = journal.busyUntil(turn.root)
    if (busyUntil === undefined) close(journal, { ...turn, changed: 0 })
    else if (ending === 'stop') finish(journal, turn, git)
    else interruptTurn(journal, turn, activeUntil(busyUntil))
  }
  journal.clearBusy()
}
