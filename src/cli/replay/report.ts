import type { Decision } from '../../engine/decision.ts'
import type { LogEntry } from '../../store/log.ts'
import { addOne, type Counts, commonestFirst } from '../runner/counts.ts'
import { actionText, eventText, timeText, verdictOf } from '../runner/summary.ts'
import { paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, grouped, plain, type Text } from '../terminal/text.ts'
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

const MAX_REASONS = 10

type Summary = ReturnType<ReturnType<typeof replayReport>['summary']> & { requests: number }

const changeText = ({ from, to }: { from: string; to: string }): Text => [actionText(from), dim(' → '), actionText(to)]

function changesView({ changes, changed, kinds }: Summary): Text[] {
  if (changed === 0) return []
  const rows = changes.map((it) => [it.id, dim(timeText(it.time)), changeText(it), it.rules.join(', '), it.event])
  const totals = kinds.map((it) => [grouped(it.events), changeText(it), it.rules.join(', ')])
  return [
    [bold('Would change'), dim(changed > changes.length ? `  (the latest ${changes.length}; -n shows more)` : '')],
    ...tabulated(rows, { header: ['ID', 'TIME', 'CHANGE', 'RULE', 'EVENT'] }),
    '',
    ...(changed > changes.length
      ? [...tabulated(totals, { header: ['EVENTS', 'CHANGE', 'RULE'], right: [0] }), '']
      : []),
  ]
}

function unjudgedView({ unjudged, unjudged_reasons, unjudged_events }: Summary): Text[] {
  if (unjudged === 0) return []
  return [
    bold('Could not be judged'),
    ...unjudged_reasons.slice(0, MAX_REASONS).flatMap(({ reason, events }) => [
      ...paragraph(`${grouped(events)} × ${reason}`, 0, 2),
      ...tabulated(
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
    ...Object.entries(summary.kept_as_logged).flatMap(([rule, number]) =>
      paragraph(dim(`${rule} keeps its logged verdict on ${count(number, 'event')}: the log lacks what it now reads.`)),
    ),
    ...paragraph([bold(count(events, 'event')), `: ${parts.join(', ')}${asked}`]),
  ]
}
