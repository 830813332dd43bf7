// Whether content is older than the conversation. File times tell most of it, and the conversation's notes the rest.
import type { Stats } from 'node:fs'
import { isInside } from '../base/paths.ts'

/** What a call has done that file times will not show. */
export interface Note {
  /** Files that hold older work, although the call gives them a new date or a disposable place. */
  older?: string[]
  /** Files whose older work has been committed since. */
  saved?: string[]
  /** Folders that get new files with old dates. */
  unpacked?: string[]
}

/** What is known of a conversation so far. */
export interface Past {
  beganMs: number
  older: Set<string>
  unpacked: string[]
}

export function pastOf(beganMs: number, notes: Note[]): Past {
  const older = new Set<string>()
  for (const note of notes) {
    for (const path of note.saved ?? []) older.delete(path)
    for (const path of note.older ?? []) older.add(path)
  }
  return { beganMs, older, unpacked: notes.flatMap((note) => note.unpacked ?? []) }
}

/** Whether a file that is noted as older is at or beneath a path. */
export const holdsNoted = ({ older }: Past, path: string): boolean =>
  older.size > 0 && (older.has(path) || [...older].some((noted) => isInside(noted, path)))

/** Whether some of a file's unsaved content was there before the conversation. A move changes neither time used here. */
export function isOlder(path: string, { mtimeMs, birthtimeMs }: Stats, isTracked: boolean, past: Past): boolean {
  if (past.older.has(path)) return true
  const isBornSince = birthtimeMs >= past.beganMs
  if (mtimeMs < past.beganMs) return !(isBornSince && past.unpacked.some((folder) => isInside(`${path}/.`, folder)))
  // A database that a running program has just written to still holds all its earlier rows.
  return !isTracked && birthtimeMs > 0 && !isBornSince
}
