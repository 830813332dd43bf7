// A conversation's stops, and how each ended.
import { attempt } from '../../base/files.ts'
import { isWaiting } from '../../hook/approval-codes.ts'
import { type Ending, listIn } from '../../hook/conversation.ts'
import { transcripts } from '../../hosts/claude-code/transcript.ts'
import type { TranscriptLine } from '../../hosts/transcript.ts'
import { readJsonLines } from '../../store/jsonl.ts'
import type { LogEntry } from '../../store/log.ts'
import { eventText } from '../runner/summary.ts'
import { plain } from '../terminal/text.ts'

const MAX_CALL_CHARS = 500

/** `asked`: the host prompted, and does not tell what the user answered. */
export type StopEnding = Ending | 'denied' | 'waiting' | 'unanswered' | 'declined' | 'asked'

export interface ReportedStop {
  id: string
  /** Of the latest time that it was stopped. */
  time: string
  times: number
  call: string
  rules: string[]
  ending: StopEnding
  /** The command that lets a waiting call run. */
  approve?: string
}

/** The user's answers to some prompts, by call. Only Claude Code's transcript records them. */
function answersTo(prompted: LogEntry[]): Map<unknown, boolean | undefined> {
  const path = prompted.find(({ event }) => event.host === 'claude-code')?.event.transcript_path
  if (typeof path !== 'string') return new Map()
  const isWanted = (line: string) => prompted.some(({ event }) => line.includes(`"${event.tool_use_id}"`))
  const lines = attempt(() => [...readJsonLines(path, isWanted)].filter(({ value }) => value)) ?? []
  // With nobody to ask, the host itself refuses, which is no answer.
  const answered = [...transcripts.callsIn(lines as TranscriptLine[])].filter((it) => it.wasPrompted || it.wasAccepted)
  return new Map(answered.map(({ id, wasAccepted }) => [id, wasAccepted]))
}

/** Each call once, in the order in which they were first stopped. */
export function reportedStops(stops: LogEntry[], folder: string, home: string): ReportedStop[] {
  if (stops.length === 0) return []
  const endings = new Map(listIn(folder, 'endings').map((it) => [it.id, it]))
  const latest = new Map(stops.map((stop) => [stop.id, stop]))
  const answers = answersTo([...latest.values()].filter(({ outcome }) => outcome.action === 'ask'))
  // Each installation of the hook records the same call.
  const attempts = new Map(stops.map(({ id }) => [id, new Set<string>()]))
  for (const { id, time, event } of stops) attempts.get(id)?.add(event.tool_use_id ?? time)

  function endingOf({ id, code, time, event, outcome }: LogEntry): StopEnding {
    const seen = endings.get(id) ?? endings.get(code ?? '')
    const isAccepted = answers.get(event.tool_use_id)
    if (isAccepted) return 'ran'
    if (seen && seen.at >= Date.parse(time)) return seen.ending
    if (isAccepted === false) return 'declined'
    if (code) return isWaiting(home, code) ? 'waiting' : 'unanswered'
    if (outcome.action !== 'ask') return 'denied'
    return event.unattended ? 'unanswered' : 'asked'
  }

  return Array.from(latest.values(), (stop) => {
    const { id, code, time, event, decision } = stop
    const ending = endingOf(stop)
    const fired = decision.fired.filter(({ action }) => action === decision.action)
    return {
      id,
      time,
      times: attempts.get(id)?.size ?? 1,
      call: plain(eventText(event, MAX_CALL_CHARS)),
      rules: [...new Set(fired.map(({ rule }) => rule))],
      ending,
      approve: ending === 'waiting' ? `xiangxin-hook approve ${code}` : undefined,
    }
  })
}
