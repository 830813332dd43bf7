import { Failure } from '../../base/failure.ts'
import { homeOf } from '../../base/files.ts'
import { recentStops, stopNamed } from '../../exempt/stops.ts'
import { findEntry } from '../../store/history.ts'
import type { LogEntry } from '../../store/log.ts'
import { layersHere } from '../runner/rules.ts'

/** The stop with this id, approval code or log id, or else the latest; and all the recent ones. */
export async function findStop(name = 'last'): Promise<{ stop?: LogEntry; recent: LogEntry[] }> {
  const recent = recentStops(homeOf(process.env))
  const stop = name === 'last' ? recent[0] : stopNamed(recent, name)
  if (stop || name === 'last') return { stop, recent }
  const { logs } = await layersHere({})
  if (logs.length === 0) throw new Failure(`no recent stop has the id "${name}". \`xiangxin-hook why\` lists them.`)
  return { stop: findEntry(logs, () => {}, name), recent }
}
