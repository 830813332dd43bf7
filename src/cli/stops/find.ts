import { realpath } from '../../base/disk.ts'
import { Failure } from '../../base/failure.ts'
import { homeOf } from '../../base/files.ts'
import { say } from '../../base/language.ts'
import { projectStops, stopNamed } from '../../exempt/stops.ts'
import { findEntry } from '../../store/history.ts'
import type { LogEntry } from '../../store/log.ts'
import { layersHere } from '../runner/rules.ts'

/** This project's recent stops, newest first. */
export const stopsHere = (): LogEntry[] => projectStops(realpath(homeOf(process.env)), process.cwd())

export const recentStopIds = (): string[] => stopsHere().map(({ id }) => id)

/** The stop or the logged event with this id, or else this project's latest stop. */
export async function findStop(name = 'last'): Promise<LogEntry | undefined> {
  if (name === 'last') return stopsHere()[0]
  const stop = stopNamed(homeOf(process.env), name)
  if (stop) return stop
  const { logs, language } = await layersHere({})
  const english = `no recent stop has the id "${name}". \`xiangxin-hook report\` lists them.`
  if (logs.length === 0)
    throw new Failure(say(language, english, `最近没有编号为“${name}”的拦截。可以用 xiangxin-hook report 查看全部。`))
  return findEntry(logs, () => {}, name)
}
