import type { Decision } from '../../engine/decision.ts'
import type { LogEntry } from '../../store/log.ts'
import { addOne, type Counts, commonestFirst } from '../runner/counts.ts'
import { eventText, verdictOf } from '../runner/summary.ts'
import { plain } from '../terminal/text.ts'
import type { Replayed } from './replay.ts'

const MAX_EVENT_CHARS = 300

/** Keeps only the latest `most` items, so that memory does not grow with the log. */
function latest<T extends { time: string }>(most: number) {
  let items: T[] = []
  const all = () => items.sort((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time))).slice(-most)
  return {
    all,
    add(item: T): void {
      if (items.push(item) >= 2 * most) items = all()
    },
  }
}

const rulesBehind = (decision: Decision): string[] => [
  ...new Set(decision.fired.filter(({ action }) => action === verdictOf(decision)).map(({ rule }) => rule)),
]

const about = ({ id, time, event }: LogEntry) => ({ id, time, event: plain(eventText(event, MAX_EVENT_CHARS)) })

/** Collects the outcome of a replay. */
export function replayReport(most: number) {
  type About = ReturnType<typeof about>
  const changes = latest<About & { from: string; to: string; rules: string[] }>(most)
  const doubts = latest<About & { reason: string }>(most)
  const kinds = new Map<string, { from: string; to: string; rules: string[]; events: number }>()
  const reasons: Counts = {}
  const kept: Counts = {}
  const totals = { events: 0, same: 0, changed: 0, unjudged: 0 }
  return {
    judged(entry: LogEntry, { decision: now, asLogged }: Replayed): void {
      for (const rule of asLogged) addOne(kept, rule)
      const [from, to] = [verdictOf(entry.decision), verdictOf(now)]
      totals.events++
      totals[from === to ? 'same' : 'changed']++
      if (from === to) return
      const [before, after] = [rulesBehind(entry.decision), rulesBehind(now)]
      const stopped = before.filter((rule) => !now.fired.some((it) => it.rule === rule))
      const change = { from, to, rules: [...new Set([...after, ...stopped])] }
      const key = JSON.stringify(change)
      kinds.set(key, { ...change, events: (kinds.get(key)?.events ?? 0) + 1 })
      changes.add({ ...about(entry), ...change })
    },
    unjudged(entry: LogEntry, reason: string): void {
      totals.events++
      totals.unjudged++
      addOne(reasons, reason)
      doubts.add({ ...about(entry), reason })
    },
    summary: () => ({
      ...totals,
      kept_as_logged: kept,
      kinds: [...kinds.values()].sort((a, b) => b.events - a.events),
      changes: changes.all(),
      unjudged_reasons: Object.entries(commonestFirst(reasons)).map(([reason, events]) => ({ reason, events })),
      unjudged_events: doubts.all(),
    }),
  }
}
