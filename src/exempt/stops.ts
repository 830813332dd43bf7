// Finding a stop that was kept.

import { existsSync } from 'node:fs'
import { namesIn } from '../base/disk.ts'
import { callOf } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { storePath } from '../base/files.ts'
import { isAtOrInside } from '../base/paths.ts'
import { checkoutAround } from '../git/checkout.ts'
import { projectOf } from '../rules/load/project.ts'
import { entriesOfFile } from '../store/history.ts'
import type { LogEntry } from '../store/log.ts'
import { stopFiles } from '../store/stops.ts'

/** The stops in one folder, oldest first. Damaged lines are passed over. */
export const stopsIn = (folder: string, wanted?: (line: string) => boolean): LogEntry[] =>
  stopFiles(folder).flatMap((file) => (existsSync(file) ? [...entriesOfFile(file, () => {}, wanted)] : []))

export const conversationFolders = (home: string): string[] =>
  namesIn(storePath(home, 'conversations')).map((name) => storePath(home, 'conversations', name))

/** The recent stops of the project around a folder, its other worktrees included. Newest first, and each once. */
export function projectStops(home: string, folder: string): LogEntry[] {
  const here = projectOf(folder, home)
  // Without a checkout, only a conversation's start says where the project begins.
  const holdsHere = (project: string) => project !== home && isAtOrInside(here, project) && !checkoutAround(here)
  const isHere = ({ project, decision }: LogEntry) => {
    const own = project ?? projectOf(decision.trace.place.root, home)
    return own === here || holdsHere(own)
  }
  const stops = stopsIn(storePath(home)).reverse()
  return stops.filter((stop, index) => stops.findIndex(({ id }) => id === stop.id) === index && isHere(stop))
}

const identityOf = ({ event, decision }: LogEntry): string => JSON.stringify(callOf(event, decision.trace.place.cwd))

/** The latest stop with this id, in any project. In stops of earlier releases the approval code differs from the id. */
export function stopNamed(home: string, name: string): LogEntry | undefined {
  const spellings = [name.toUpperCase(), name.toLowerCase()]
  const namedIn = (folder: string) =>
    stopsIn(folder, (line) => spellings.some((it) => line.includes(`"${it}"`))).filter(
      ({ id, code = '' }) => spellings.includes(id) || spellings.includes(code),
    )
  const recent = namedIn(storePath(home))
  const [latest, ...earlier] = (recent.length > 0 ? recent : conversationFolders(home).flatMap(namedIn)).reverse()
  if (latest && earlier.some((stop) => identityOf(stop) !== identityOf(latest)))
    throw new Failure(`different calls have the id "${name}". Leave it out to take the latest stop`)
  return latest
}
