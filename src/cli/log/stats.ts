import { shortPath } from '../../base/paths.ts'
import type { Decision, RequestTrace, RuleTrace } from '../../engine/decision.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import type { LogEntry } from '../../store/log.ts'
import { addOne, type Counts, commonestFirst } from '../runner/counts.ts'
import { actionText, msText, styleOf, timeText, verdictOf } from '../runner/summary.ts'
import { bar } from '../terminal/charts.ts'
import { fields, paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, grouped, percent, type Text } from '../terminal/text.ts'

type Route = 'local' | 'cache' | 'request'

function routeOf({ trace: { requests } }: Decision): Route {
  if (requests.length === 0) return 'local'
  return requests.every((request) => request.cached) ? 'cache' : 'request'
}

/** Nearest-rank percentiles. */
function latencyOf(times: number[]) {
  const sorted = Float64Array.from(times).sort()
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? 0
  return { events: sorted.length, p50_ms: at(0.5), p90_ms: at(0.9), p99_ms: at(0.99), max_ms: at(1) }
}

type RuleCounts = { rule: string; source: string } & Record<'hits' | 'shadow_hits' | 'unknown', number>
type RequestCounts = Record<'sent' | 'failed' | 'input_tokens' | 'output_tokens', number>

const keyOf = (source: string, id: string): string => `${source}\n${id}`

function countRule(rules: Map<string, RuleCounts>, { rule, source, outcome, shadow }: RuleTrace): void {
  if (outcome !== 'fired' && outcome !== 'unknown') return
  const counts = rules.get(keyOf(source, rule)) ?? { rule, source, hits: 0, shadow_hits: 0, unknown: 0 }
  if (outcome === 'unknown') counts.unknown++
  else counts[shadow ? 'shadow_hits' : 'hits']++
  rules.set(keyOf(source, rule), counts)
}

function countRequest(requests: RequestCounts, failures: Counts, request: RequestTrace): void {
  const { cached, problem, usage } = request
  if (cached) return
  requests.sent++
  requests.input_tokens += usage?.input_tokens ?? 0
  requests.output_tokens += usage?.output_tokens ?? 0
  if (!problem) return
  requests.failed++
  // Request ids and durations would make each failure a kind of its own.
  addOne(failures, String(problem.message).replace(/ \((?:request|after) [^)]*\)/g, ''))
}

/** Counts a stream of entries. `groups` are the rules now in force, to find those that never fire. */
export function statsOf(entries: Iterable<LogEntry>, groups: RuleGroup[]) {
  const verdicts: Counts = {}
  const failures: Counts = {}
  const rules = new Map<string, RuleCounts>()
  const times: Record<Route, number[]> = { local: [], cache: [], request: [] }
  const requests: RequestCounts = { sent: 0, failed: 0, input_tokens: 0, output_tokens: 0 }
  let [from, to] = ['', '']

  for (const { time, decision } of entries) {
    if (!from || time < from) from = time
    if (time > to) to = time
    addOne(verdicts, verdictOf(decision))
    times[routeOf(decision)].push(decision.trace.ms)
    for (const trace of decision.trace.rules) countRule(rules, trace)
    for (const request of decision.trace.requests) countRequest(requests, failures, request)
  }

  const hasFired = (source: string, id: string) => {
    const counts = rules.get(keyOf(source, id))
    return counts !== undefined && counts.hits + counts.shadow_hits > 0
  }
  return {
    events: times.local.length + times.cache.length + times.request.length,
    from: from || null,
    to: to || null,
    verdicts: commonestFirst(verdicts),
    decided: { local: latencyOf(times.local), cache: latencyOf(times.cache), request: latencyOf(times.request) },
    latency: latencyOf(Object.values(times).flat()),
    requests,
    failures: commonestFirst(failures),
    rules: [...rules.values()].sort((a, b) => b.hits + b.shadow_hits - a.hits - a.shadow_hits),
    never_fired: groups.flatMap(({ source, origin, rules }) =>
      rules.filter(({ id }) => !hasFired(source, id)).map(({ id }) => ({ rule: id, source, origin })),
    ),
  }
}

type Stats = ReturnType<typeof statsOf>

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
