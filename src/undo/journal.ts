// What a conversation has done so far: its open turns, when it was at work, and which files its calls named.
import { renameSync, utimesSync } from 'node:fs'
import { startingFile } from '../base/background.ts'
import { entryAt, namesIn } from '../base/disk.ts'
import { append, attempt, claim, entriesIn, readIfPresent, shortHash, storePath, succeeds } from '../base/files.ts'
import { readRecord, recordName, recordPath, type UndoRecord } from './records.ts'
import { erase } from './store.ts'

const HOUR_MS = 3_600_000
const MAX_NAMED = 1000
export const NAMED_FOLDER = 'cache/named'

/** What one call of a turn was seen to do. */
export interface CallNote {
  named?: string[]
  /** The files whose loss the user has been told of. */
  shown?: string[]
  /** With an empty `from`, the file comes out of somebody else's stash. */
  moves?: { from: string; to: string }[]
  /** The name of the record that holds its copies. */
  call?: string
}

interface Lists {
  /** When the conversation began and ceased to work. */
  spans: { from?: number; to?: number; isStop?: boolean }
  /** The records of calls whose outcome has not been looked at yet. */
  calls: { name: string }
  /** Files with somebody else's work that no checkpoint shows: outside the checkout, or committed or stashed since. */
  held: { paths: string[]; isOutside?: boolean }
  /** The records of the turns that have ended, for Stop rules. */
  ended: { name: string }
  /** The work that vanished in a turn, until the user is told. */
  vanished: { name: string; paths: string[] }
  /** What the user has undone, until the agent is told. */
  undone: { paths: string[] }
  [turn: `notes-${string}`]: CallNote
}

/** The line break comes first, so that a line cut short by a kill spoils no other. */
const addEntry = (file: string, entry: object): void =>
  void attempt(() => append(file, () => `\n${JSON.stringify(entry)}`))

export type Journal = ReturnType<typeof openJournal>

/** A root of `''` stands for a place that gets no checkpoints. */
export function openJournal(home: string, session: string) {
  const folder = storePath(home, 'conversations', shortHash(session), 'turns')
  const path = (name: string) => `${folder}/${name}`
  const filesOf = (kind: string) => namesIn(folder).flatMap((name) => (name.startsWith(`${kind}-`) ? path(name) : []))
  const turnIn = (file: string) => readRecord(home, readIfPresent(file) ?? '-')
  const openFile = (root: string) => path(`open-${shortHash(root)}`)
  const busyFile = (root: string) => path(`busy-${shortHash(root)}`)

  return {
    home,
    session,
    path,
    add: <Name extends keyof Lists>(name: Name, entry: Lists[Name]) => addEntry(path(name), entry),
    list: <Name extends keyof Lists>(name: Name) => entriesIn<Lists[Name]>(path(name)),
    take<Name extends keyof Lists>(name: Name): Lists[Name][] {
      const entries = entriesIn<Lists[Name]>(path(name))
      if (entries.length > 0) erase(path(name))
      return entries
    },

    openTurn: (root: string) => turnIn(openFile(root)),
    openTurns: () => filesOf('open').flatMap((file) => turnIn(file) ?? []),
    /** Of racing hooks, one opens the turn. One whose record has been purged is replaced. */
    open(turn: UndoRecord): boolean {
      if (readIfPresent(openFile(turn.root)) && !turnIn(openFile(turn.root))) erase(openFile(turn.root))
      return claim(openFile(turn.root), recordName(turn))
    },
    /** Leaves the turn to be compared with the next checkpoint. */
    interrupt: (turn: UndoRecord) => attempt(() => renameSync(openFile(turn.root), path(`interrupted-${turn.id}`))),
    interruptedTurns: () => filesOf('interrupted').flatMap((file) => turnIn(file) ?? []),
    close(turn: UndoRecord): void {
      const isOpen = readIfPresent(openFile(turn.root)) === recordName(turn)
      if (isOpen) for (const file of [openFile(turn.root), busyFile(turn.root)]) erase(file)
      for (const name of [`interrupted-${turn.id}`, `notes-${turn.id}`]) erase(path(name))
      for (const file of [startPath(home, turn), startingFile(startPath(home, turn))]) erase(file)
    },

    /** Until when the calls that could change a folder may be running. Nothing if the turn has made none. */
    busyUntil: (root: string) => entryAt(busyFile(root))?.mtimeMs,
    lastBusy: () => Math.max(0, ...filesOf('busy').map((file) => entryAt(file)?.mtimeMs ?? 0)),
    markBusy(root: string, untilMs: number): void {
      const touch = () => utimesSync(busyFile(root), untilMs / 1000, untilMs / 1000)
      if (!succeeds(touch) && succeeds(() => claim(busyFile(root)))) attempt(touch)
    },
    clearBusy: () => filesOf('busy').forEach(erase),
  }
}

/** Holds the process id of whoever is taking a turn's first checkpoint, and then the outcome. */
export const startPath = (home: string, turn: UndoRecord): string => `${recordPath(home, recordName(turn))}.start`

interface Naming {
  session: string
  at: number
  paths: string[]
}

/** Tells every other conversation that this one is about to write some files. There is one list for each hour. */
export function announce(home: string, session: string, paths: string[], most = MAX_NAMED): void {
  const at = Date.now()
  const naming: Naming = { session, at, paths: paths.slice(0, most) }
  addEntry(storePath(home, NAMED_FOLDER, String(Math.floor(at / HOUR_MS))), naming)
}

export function namedByOthers({ home, session }: Journal, sinceMs: number): string[] {
  return namesIn(storePath(home, NAMED_FOLDER))
    .filter((hour) => Number(hour) >= Math.floor(sinceMs / HOUR_MS))
    .flatMap((hour) => entriesIn<Naming>(storePath(home, NAMED_FOLDER, hour)))
    .flatMap((naming) => (naming.session !== session && naming.at >= sinceMs ? naming.paths : []))
}
