import type { Decision } from '../engine/decision.ts'
import type { LogEntry } from '../store/log.ts'
import { paragraph, table } from '../terminal/table.ts'
import { bold, count, dim, grouped, plain, type Text } from '../terminal/text.ts'
import { actionText, eventText, timeText, verdictOf } from './summary.ts'

const MOST_EVENT_CHARS = 300
const MOST_REASONS = 10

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

const about = ({ id, time, event }: LogEntry) => ({ id, time, event: plain(eventText(event, MOST_EVENT_CHARS)) })

/** Collects the outcome of a replay. */
export function replayReport(most: number) {
  type About = ReturnType<typeof about>
  const changes = latest<About & { from: string; to: string; rules: string[] }>(most)
  const doubts = latest<About & { reason: string }>(most)
  const kinds = new Map<string, { from: string; to: string; rules: string[]; events: number }>()
  const reasons = new Map<string, number>()
  const totals = { events: 0, same: 0, changed: 0, unjudged: 0 }
  return {
    judged(entry: LogEntry, now: Decision): void {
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
      reasons.set(reason, (reasons.get(reason) ?? 0) + 1)
      doubts.add({ ...about(entry), reason })
    },
    summary: () => ({
      ...totals,
      kinds: [...kinds.values()].sort((a, b) => b.events - a.events),
      changes: changes.all(),
      unjudged_reasons: [...reasons]
        .map(([reason, events]) => ({ reason, events }))
        .sort((a, b) => b.events - a.events),
      unjudged_events: doubts.all(),
    }),
  }
}

type Summary = ReturnType<ReturnType<typeof replayReport>['summary']> & { requests: number }

const changeText = ({ from, to }: { from: string; to: string }): Text => [actionText(from), dim(' → '), actionText(to)]

function changesView({ changes, changed, kinds }: Summary): Text[] {
  if (changed === 0) return []
  const rows = changes.map((it) => [it.id, dim(timeText(it.time)), changeText(it), it.rules.join(', '), it.event])
  const totals = kinds.map((it) => [grouped(it.events), changeText(it), it.rules.join(', ')])
  return [
    [bold('Would change'), dim(changed > changes.length ? `  (the latest ${changes.length}; -n shows more)` : '')],
    ...table(rows, { header: ['ID', 'TIME', 'CHANGE', 'RULE', 'EVENT'] }),
    '',
    ...(changed > changes.length ? [...table(totals, { header: ['EVENTS', 'CHANGE', 'RULE'], right: [0] }), ''] : []),
  ]
}

function unjudgedView({ unjudged, unjudged_reasons, unjudged_events }: Summary): Text[] {
  if (unjudged === 0) return []
  return [
    bold('Could not be judged'),
    ...unjudged_reasons.slice(0, MOST_REASONS).flatMap(({ reason, events }) => [
      ...paragraph(`${grouped(events)} × ${reason}`, 0, 2),
      ...table(
        unjudged_events.filter((it) => it.reason === reason).map((it) => [it.id, dim(timeText(it.time)), it.event]),
        { indent: 2 },
      ),
    ]),
    '',
  ]
}

/** The screen of `replay`. */
export function replayView(summary: Summary): Text[] {
  const { events, changed, same, unjudged, requests } = summary
  const parts = [
    `${grouped(changed)} would change`,
    `${grouped(same)} the same`,
    `${grouped(unjudged)} could not be judged`,
  ]
  const asked = requests > 0 ? `; ${count(requests, 'request')}` : ''
  return [
    ...changesView(summary),
    ...unjudgedView(summary),
    ...paragraph([bold(count(events, 'event')), `: ${parts.join(', ')}${asked}`]),
  ]
}
