import { shortPath } from '../../base/paths.ts'
import { actionText, msText, styleOf, timeText } from '../runner/summary.ts'
import { bar } from '../terminal/charts.ts'
import { fields, paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, grouped, percent, type Text } from '../terminal/text.ts'
import type { Stats } from './stats.ts'

const ROUTE_NAMES = { local: 'locally', cache: 'from the cache', request: 'by request' }

/** The screen of `log stats`. */
export function statsView(stats: Stats, home: string): Text[] {
  const { events, requests } = stats
  if (events === 0) return ['No events.']
  const share = (part: number) => [grouped(part), percent(part, events)]
  const verdicts = Object.entries(stats.verdicts).map(([verdict, number]) => [
    actionText(verdict),
    ...share(number),
    bar(number / events, 30, styleOf(verdict)),
  ])
  const routes = Object.entries(stats.decided).map(([route, { events, ...times }]) => [
    ROUTE_NAMES[route as keyof typeof ROUTE_NAMES],
    ...share(events),
    ...Object.values(times).map((ms) => (events > 0 ? msText(ms) : dim('–'))),
    '',
  ])
  const rules = stats.rules.map(({ rule, source, hits, shadow_hits, unknown }) => [
    rule,
    ...[hits, shadow_hits, unknown].map((number) => (number > 0 ? grouped(number) : dim('–'))),
    dim(shortPath(source, home)),
  ])
  const own = stats.never_fired.filter(({ origin }) => origin !== 'pack').map(({ rule }) => rule)
  const inPacks = stats.never_fired.length - own.length
  const idle = [...own, ...(inPacks > 0 ? [`${count(inPacks, 'pack rule')} (--json lists them)`] : [])]
  return [
    [bold(count(events, 'event')), `, ${timeText(stats.from ?? '', true)} to ${timeText(stats.to ?? '', true)}`],
    '',
    ...tabulated(verdicts, { header: ['VERDICT', 'EVENTS', 'SHARE', ''], right: [1, 2] }),
    '',
    ...tabulated(routes, {
      header: ['DECIDED', 'EVENTS', 'SHARE', 'P50', 'P90', 'P99', 'MAX', ''],
      right: [1, 2, 3, 4, 5, 6],
    }),
    '',
    ...(rules.length > 0
      ? [...tabulated(rules, { header: ['RULE', 'HITS', 'SHADOW', 'UNKNOWN', 'FROM'], right: [1, 2, 3] }), '']
      : []),
    ...fields(
      [
        ['Never fired', idle.join(', ') || 'none'],
        ['Requests', `${grouped(requests.sent)} sent, ${grouped(requests.failed)} failed`],
        ['Tokens', `${grouped(requests.input_tokens)} in, ${grouped(requests.output_tokens)} out`],
      ],
      0,
    ),
    ...Object.entries(stats.failures)
      .slice(0, 10)
      .flatMap(([message, number], index) => [
        ...(index === 0 ? ['', dim('FAILURES')] : []),
        ...paragraph(`${grouped(number)} × ${message}`),
      ]),
  ]
}
