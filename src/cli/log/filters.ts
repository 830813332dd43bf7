import { UsageError } from '../../base/failure.ts'
import type { LogEntry } from '../../store/log.ts'
import { assertKnown, type Given, repeated, toggle, valued } from '../command.ts'
import { hostNamed } from '../hosts.ts'
import { shadowsOf, VERDICT_WORDS, verdictOf } from '../runner/summary.ts'

/** The flags that choose logged events. */
export const FILTER_FLAGS = {
  rule: valued('ID', 'only events on which that rule fired, also in shadow'),
  judged: toggle('with --rule: also those that it judged and let pass'),
  action: repeated('WORD,…', `only ${VERDICT_WORDS.join(', ')}`),
  shadow: toggle('only events on which a shadow rule would have acted'),
  host: valued('NAME', 'only events from one host'),
  conversation: valued('ID', 'only one conversation, by the start of its id'),
  since: valued('TIME', '30m, 2h, 7d, 2027-01-31 or "2027-01-31 09:00" (local time)'),
  until: valued('TIME', 'the same; a date alone includes that day'),
}

type Filters = Given<typeof FILTER_FLAGS>

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 }

/** A moment in the form of the log's own times, which then compare as text. */
export function momentOf(flag: string, text: string, timeOfDay: string): string {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? []
  const [, day, time = timeOfDay] = /^(\d{4}-\d\d-\d\d)(?:[ T](.+))?$/.exec(text) ?? []
  const isRealDay = day && new Date(day).toJSON()?.startsWith(day)
  const ago = Date.now() - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000
  const moment = new Date(isRealDay ? `${day}T${time}` : ago).toJSON()
  if (!moment)
    throw new UsageError(`${flag} takes an age such as 2h or 7d, or a date such as 2027-01-31, not "${text}"`)
  return moment
}

/** The test for entries that the flags describe. */
export function filterFrom(flags: Filters): (entry: LogEntry) => boolean {
  const { rule, judged, shadow, host, conversation } = flags
  const actions = flags.action?.flatMap((words) => words.split(',')).map((word) => word.trim())
  for (const word of actions ?? []) assertKnown('action', word, VERDICT_WORDS)
  const isWanted = (action = '') => actions?.includes(action)
  if (host !== undefined) hostNamed(host)
  if (judged && !rule) throw new UsageError('--judged needs --rule')
  const since = flags.since && momentOf('--since', flags.since, '00:00')
  const until = flags.until && momentOf('--until', flags.until, '23:59:59.999')
  return ({ time, event, decision, outcome }) =>
    (!since || time >= since) &&
    (!until || time <= until) &&
    (!host || event.host === host) &&
    (!conversation || String(event.session_id).startsWith(conversation)) &&
    (!shadow || shadowsOf(decision).length > 0) &&
    (!rule || decision.trace.rules.some((it) => it.rule === rule && (judged || it.action || it.outcome === 'fired'))) &&
    (!actions ||
      [verdictOf(decision), outcome.action].some(isWanted) ||
      (shadow === true && shadowsOf(decision).some((it) => isWanted(it.action))))
}

export function* filteredEntries(
  entries: Iterable<LogEntry>,
  passes: (entry: LogEntry) => boolean,
): Generator<LogEntry> {
  for (const entry of entries) if (passes(entry)) yield entry
}

/** The value of a flag that counts something. */
export function wholeNumber(flag: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
  throw new UsageError(`${flag} takes a whole number from ${least} up, not "${text}"`)
}
