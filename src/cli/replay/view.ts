import { actionText, timeText } from '../runner/summary.ts'
import { paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, grouped, type Text } from '../terminal/text.ts'
import type { replayReport } from './report.ts'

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
