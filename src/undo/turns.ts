// A turn's life: it begins, gets its first checkpoint, and ends by being compared with a second.

import { DeadlinePassed } from '../base/deadline.ts'
import { entryAt, exists } from '../base/disk.ts'
import { messageOf } from '../base/failure.ts'
import { attempt, claim, readIfPresent, succeeds, writeStored } from '../base/files.ts'
import { isAlive } from '../base/lock.ts'
import type { Git } from '../git/run.ts'
import { CALL_MS, settleCalls } from './calls.ts'
import { CHECKPOINT_MS, type Checkpoint, readCheckpoint, takeCheckpoint } from './checkpoint.ts'
import { type Journal, startPath } from './journal.ts'
import { type Start, turnStartOf, writeOwnFiles } from './ownership.ts'
import {
  filesAmong,
  type PathChange,
  readRecord,
  recordName,
  recordPath,
  storedChanges,
  type UndoRecord,
  withChanges,
  writeRecord,
} from './records.ts'
import { erase, type Writer, writing } from './store.ts'
import { outcomeOfTurn, type TurnOutcome } from './turn-changes.ts'

const POLL_MS = 5
const CLAIM_MS = 500
const MAX_WAIT_MS = CHECKPOINT_MS + 2000

const failureOf = (error: unknown): string =>
  error instanceof DeadlinePassed ? 'there are too many files to list in time' : messageOf(error)

export const failureOfStart = (home: string, turn: UndoRecord): string =>
  turnStartOf(home, turn)?.failure ?? 'it could not be stored'

/** Another hook may have ended a turn since its record was read. */
const isPending = (home: string, turn: UndoRecord): boolean => {
  const stored = readRecord(home, recordName(turn))
  return stored !== undefined && stored.changed === undefined
}

/** Opens a turn in a folder, and gives it, or the one that a racing hook has opened. */
export function beginTurn(journal: Journal, turn: UndoRecord): UndoRecord {
  writeRecord(journal.home, turn)
  if (journal.open(turn)) return turn
  erase(recordPath(journal.home, recordName(turn)))
  return journal.openTurn(turn.root) ?? turn
}

/** What a turn that has not ended has changed so far. */
export function previewTurn(journal: Journal, turn: UndoRecord, git: Git): TurnOutcome | undefined {
  const start = readCheckpoint(journal.home, turnStartOf(journal.home, turn)?.id)
  return (
    start &&
    writing(journal.home, (writer) => outcomeOfTurn(journal, turn, start, takeCheckpoint(writer, turn, git), git))
  )
}

function close(journal: Journal, record: UndoRecord): void {
  attempt(() => writeRecord(journal.home, record))
  journal.add('ended', { name: recordName(record) })
  journal.close(record)
}

export function storeOutcome(writer: Writer, journal: Journal, outcome: TurnOutcome): void {
  const { record, changes, own, released, vanished } = outcome
  const stored = { ...withChanges(writer, record, changes), sample: record.sample }
  writeOwnFiles(journal, record.root, own)
  if (released.length > 0) journal.add('held', { paths: released })
  if (vanished.length > 0) journal.add('vanished', { name: recordName(record), paths: vanished })
  close(journal, stored)
}

/** Ends a turn by comparing it with a checkpoint, or else with a new one. */
function finish(journal: Journal, turn: UndoRecord, git: Git, end?: Checkpoint): void {
  const { home } = journal
  const start = readCheckpoint(home, turnStartOf(home, turn)?.id)
  if (!isPending(home, turn)) return
  if (!start) {
    close(journal, { ...turn, changed: 0, failure: failureOfStart(home, turn) })
    return
  }
  const outcome = (writer: Writer) => outcomeOfTurn(journal, turn, start, end ?? takeCheckpoint(writer, turn, git), git)
  // If this fails, as on a full disk, the first checkpoint stays for `undo` or a later try.
  if (!succeeds(() => writing(home, (writer) => storeOutcome(writer, journal, outcome(writer)))))
    interruptTurn(journal, turn, Date.now())
}

function interruptTurn(journal: Journal, turn: UndoRecord, activeUntil: number): void {
  if (!isPending(journal.home, turn)) return
  attempt(() => writeRecord(journal.home, { ...turn, activeUntil: turn.activeUntil ?? activeUntil }))
  if (turn.activeUntil === undefined) journal.interrupt(turn)
}

function takeStart(journal: Journal, turn: UndoRecord, git: Git): Start {
  const path = startPath(journal.home, turn)
  try {
    return writing(journal.home, (writer) => {
      const checkpoint = takeCheckpoint(writer, turn, git)
      // If a call gave up waiting and ran meanwhile, this checkpoint may not show the turn's start.
      if (readIfPresent(path) !== String(process.pid)) return turnStartOf(journal.home, turn) ?? {}
      for (const earlier of journal.interruptedTurns())
        if (earlier.root === turn.root) finish(journal, earlier, git, checkpoint)
      writeStored(path, { id: checkpoint.id })
      return { id: checkpoint.id }
    })
  } catch (error) {
    return failStart(journal.home, turn, failureOf(error))
  }
}

function failStart(home: string, turn: UndoRecord, failure: string): Start {
  erase(startPath(home, turn))
  if (isPending(home, turn)) attempt(() => writeStored(startPath(home, turn), { failure }))
  return { failure }
}

/** Gives a turn's first checkpoint. Whoever asks first takes it, and the others wait unless that process dies. */
export async function awaitStart(journal: Journal, turn: UndoRecord, git: Git): Promise<Start> {
  const path = startPath(journal.home, turn)
  for (const end = Date.now() + MAX_WAIT_MS; Date.now() < end; ) {
    if (!exists(path) && claim(path, String(process.pid))) return takeStart(journal, turn, git)
    const start = turnStartOf(journal.home, turn)
    if (start) return start
    const taker = Number(readIfPresent(path))
    // On a full disk the file stays empty.
    const isAbandoned = taker
      ? taker === process.pid || !isAlive(taker)
      : Date.now() - (entryAt(path)?.mtimeMs ?? Infinity) > CLAIM_MS
    if (isAbandoned) erase(path)
    else await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
  return failStart(journal.home, turn, 'it took too long')
}

/** For Stop rules: the files that have changed since a prompt last followed a Stop, and where that could be told. */
export function changesToJudge(journal: Journal, git: Git): { changes: PathChange[]; compared: string[] } {
  const ended = journal.list('ended').flatMap(({ name }) => readRecord(journal.home, name) ?? [])
  const busy = journal.openTurns().filter(({ root }) => journal.busyUntil(root) !== undefined)
  const outcomes = [
    ...ended.map((record) => ({ record, changes: storedChanges(journal.home, record) })),
    ...[...journal.interruptedTurns(), ...busy].map((turn) => attempt(() => previewTurn(journal, turn, git))),
  ]
  const isWhole = outcomes.every((outcome) => outcome && !outcome.record.failure)
  return {
    changes: filesAmong(outcomes.flatMap((outcome) => outcome?.changes ?? [])),
    compared: isWhole ? outcomes.flatMap((outcome) => outcome?.record.compared ?? []) : [],
  }
}

type Ending = 'stop' | 'prompt' | 'resume'

/** Ends what is open. With no Stop, the comparison is left to the next checkpoint, so that a prompt need not wait. */
export function endTurns(journal: Journal, ending: Ending, git: Git): void {
  const now = Date.now()
  // A conversation that is resumed may have been killed as soon as its last call began.
  const activeUntil = (busyUntil: number) => Math.min(now, ending === 'resume' ? busyUntil - CALL_MS : busyUntil)
  const lastBusy = journal.lastBusy()
  // Stop rules have already judged the turns before the last Stop, so those are forgotten.
  if (ending === 'prompt' && journal.list('spans').at(-1)?.isStop) journal.take('ended')
  journal.add('spans', { isStop: ending === 'stop', to: ending === 'stop' ? now : activeUntil(lastBusy) })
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
