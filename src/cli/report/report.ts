// What each conversation did, from its own state, its stops and the records for `undo`.
import { storePath } from '../../base/files.ts'
import { groupBy } from '../../base/lists.ts'
import { conversationFolders, stopsIn } from '../../exempt/stops.ts'
import { isWaiting } from '../../hook/approval-codes.ts'
import { conversationFolder, listIn, recordIn } from '../../hook/conversation.ts'
import type { LogEntry } from '../../store/log.ts'
import { type Changed, changesSince, undoCommands, withoutMarkers } from './changes.ts'
import { reportedStops } from './stops.ts'

function groupedByFolder<T>(items: Iterable<T>, home: string, sessionOf: (item: T) => string | undefined) {
  const bySession = groupBy(items, sessionOf)
  return new Map(bySession.flatMap(([session, own]) => (session ? [[conversationFolder(home, session), own]] : [])))
}

/** Nothing, if the conversation did nothing in the time. */
function conversationIn(folder: string, stops: LogEntry[], changed: Changed[], home: string, sinceMs: number) {
  const records = changed.map(({ record }) => record)
  const prompts = listIn(folder, 'prompts').filter(({ at }) => at >= sinceMs)
  const [prompt, stop, record] = [prompts.at(-1), stops.at(-1), records.at(-1)]
  if (!prompt && !stop && !record) return []
  const times = [...prompts.map(({ at }) => at), ...stops.map(({ time }) => Date.parse(time))]
  const sorted = [...times, ...records.map(({ time }) => time)].sort((a, b) => a - b)
  const turns = records.filter(({ kind }) => kind === 'turn')
  return {
    id: prompt?.session ?? record?.session ?? stop?.event.session_id,
    host: prompt?.host ?? record?.host ?? stop?.event.host,
    folder: prompt?.root ?? record?.root ?? (stop?.decision.trace.place.root as string),
    from: new Date(sorted[0] as number).toJSON(),
    to: new Date(sorted.at(-1) as number).toJSON(),
    turns: new Set(prompts.map(({ id, at }) => id ?? at)).size,
    profiles: [...new Set(prompts.flatMap(({ profiles }) => profiles))],
    prompt: withoutMarkers(turns[0]?.summary) || undefined,
    files_changed: [...new Set(changed.flatMap(({ paths }) => paths))],
    no_checkpoint: turns.findLast(({ failure }) => failure)?.failure,
    still_failing: recordIn(folder, 'failing')?.rules ?? [],
    undo: undoCommands(changed),
    stops: reportedStops(stops, folder, home),
  }
}

/** The conversations that were active since a moment, the latest last. */
export function report(home: string, since: string) {
  const sinceMs = Date.parse(since)
  const records = groupedByFolder(changesSince(home, sinceMs), home, ({ record }) => record.session)
  // An earlier release kept stops only here, and without their project.
  const earlier = stopsIn(storePath(home)).filter(({ project }) => project === undefined)
  const earlierStops = groupedByFolder(earlier, home, ({ event }) => event.session_id)
  const waitingBefore = new Set<string>()

  const folders = new Set([...conversationFolders(home), ...records.keys(), ...earlierStops.keys()])
  const conversations = [...folders].flatMap((folder) => {
    const isWanted = (line: string) => timeOfLine(line) >= since || line.includes('"code":')
    const all = [...(earlierStops.get(folder) ?? []), ...stopsIn(folder, isWanted)]
    const stops = all.filter(({ time }) => time >= since)
    for (const { code, time } of all) if (code && time < since && isWaiting(home, code)) waitingBefore.add(code)
    for (const { id } of stops) waitingBefore.delete(id)
    return conversationIn(folder, stops, records.get(folder) ?? [], home, sinceMs)
  })
  conversations.sort((a, b) => Date.parse(a.to) - Date.parse(b.to))
  return { since, conversations, waiting_from_before: waitingBefore.size }
}

/** Spares the parsing of old lines. */
const timeOfLine = (line: string): string => /"time":"([^"]*)"/.exec(line)?.[1] ?? ''

export type Report = ReturnType<typeof report>
