import { callOf } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { entriesOf } from '../store/history.ts'
import type { LogEntry } from '../store/log.ts'
import { stopFiles } from '../store/stops.ts'

const identityOf = ({ event, decision }: LogEntry): string => JSON.stringify(callOf(event, decision.trace.place.cwd))

/** The recent stops, newest first. Damaged lines are passed over. */
export const recentStops = (home: string): LogEntry[] =>
  stopFiles(home)
    .flatMap((file) => [...entriesOf([file], () => {})])
    .reverse()

/** The latest stop with this id or approval code. */
export function stopNamed(stops: LogEntry[], name: string): LogEntry | undefined {
  const [latest, ...earlier] = stops.filter(({ id, code }) => id === name || code === name.toUpperCase())
  // An id is a short hash, which an agent could make two calls share.
  if (latest && earlier.some((stop) => identityOf(stop) !== identityOf(latest)))
    throw new Failure(`different calls have the id "${name}". Leave it out to take the latest stop`)
  return latest
}
