import { disablesFor } from '../cases/disable.ts'
import { FILTER_FLAGS, FILTER_HELP, filterFrom, wholeNumber } from '../cases/filters.ts'
import { loggedCase } from '../cases/logged.ts'
import { LOG_FLAGS, LOG_HELP, logsToRead, skippedLines } from '../cases/logs.ts'
import { findRule, layersHere, layersOnTrial } from '../cases/rules.ts'
import { groupedRules } from '../cases/run.ts'
import { statsOf } from '../cases/stats.ts'
import { UsageError } from '../failure.ts'
import { didYouMean } from '../rules/suggest.ts'
import { entriesOf, findEntry, latestEntries, type OnSkip } from '../store/history.ts'
import { addLabel, LABELS, readLabels } from '../store/labels.ts'
import type { LogEntry } from '../store/log.ts'
import { clip, print, printJson, screenWidth, warn } from '../terminal/text.ts'
import { disableView } from '../views/disable.ts'
import { entriesView, entryView } from '../views/entries.ts'
import { statsView } from '../views/stats.ts'
import { eventText, PASSED } from '../views/summary.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook log [filters] [-n N]             recent decisions
       xiangxin-hook log show ID                      one in full
       xiangxin-hook log stats [filters]              hits, latency, tokens
       xiangxin-hook log label ID hit|miss --rule ID  what it should have done

An ID may be shortened, or be "last". The label "none" withdraws a label.

Filters:
${FILTER_HELP}

Options:
  -n, --limit N      how many decisions to list (default 20)
${LOG_HELP}`

const LIST_FLAGS = { ...LOG_FLAGS, ...FILTER_FLAGS, limit: { type: 'string', short: 'n', default: '20' } } as const

async function open(flags: { config?: string; log?: string[] }) {
  const layers = await layersHere({ config: flags.config })
  return { layers, home: layers.place.home, logs: await logsToRead(flags, layers) }
}

async function list(args: string[], onSkip: OnSkip): Promise<void> {
  const { values: flags } = parseUsage(args, LIST_FLAGS)
  const [passes, most] = [filterFrom(flags), wholeNumber('--limit', flags.limit, 1)]
  const { logs, layers } = await open(flags)
  const entries = latestEntries(logs, onSkip, passes, most)
  const ids = groupedRules(layers.groups).map(({ rule }) => rule.id)
  if (entries.length === 0 && flags.rule && !ids.includes(flags.rule)) {
    warn(`no rule in force has the id "${flags.rule}".${didYouMean(flags.rule, ids)}`)
  }
  if (flags.json) printJson(entries)
  else print(...(entries.length > 0 ? entriesView(entries, flags.rule) : [`No such events in ${logs.join(' or ')}.`]))
}

async function show(args: string[], onSkip: OnSkip): Promise<void> {
  const { values: flags, positionals } = parseUsage(args, LOG_FLAGS, 1)
  if (!positionals[0]) throw new UsageError('log show needs the ID of an event')
  const { layers, home, logs } = await open(flags)
  const entry = findEntry(logs, onSkip, positionals[0])
  if (flags.json) return printJson(entry)
  const labels = readLabels(home, onSkip).filter((label) => label.entry.id === entry.id)
  print(
    ...entryView(entry, labels),
    ...disableView(await disablesFor(loggedCase(entry), entry.decision, layers.groups)),
  )
}

async function stats(args: string[], onSkip: OnSkip): Promise<void> {
  const { values: flags } = parseUsage(args, { ...LOG_FLAGS, ...FILTER_FLAGS })
  const passes = filterFrom(flags)
  const { layers, home, logs } = await open(flags)
  function* chosen(): Generator<LogEntry> {
    for (const entry of entriesOf(logs, onSkip)) if (passes(entry)) yield entry
  }
  const counted = statsOf(chosen(), layers.groups)
  if (flags.json) printJson(counted)
  else print(...statsView(counted, home))
}

async function label(args: string[], onSkip: OnSkip): Promise<void> {
  const { values: flags, positionals } = parseUsage(args, { ...LOG_FLAGS, rule: { type: 'string' } }, 2)
  const [id, word] = positionals
  const label = LABELS.find((known) => known === word)
  const { rule } = flags
  if (!id || !label || !rule) throw new UsageError('a label reads: log label ID hit|miss --rule RULE')
  const { home, logs } = await open(flags)
  const entry = findEntry(logs, onSkip, id)
  const traced = entry.decision.trace.rules.find((it) => it.rule === rule)
  const source = traced?.source ?? findRule(rule, await layersOnTrial(flags.config)).group.source
  addLabel(home, { rule, source, label, entry })
  if (flags.json) return printJson({ id: entry.id, rule, source, label })
  const meaning = { hit: 'should fire on', miss: 'should not fire on', none: 'has no label for' }[label]
  print(clip([PASSED, `${rule} ${meaning} ${entry.id}: `, eventText(entry.event)], screenWidth()))
}

const VIEWS = new Map(Object.entries({ show, stats, label }))

export async function run(args: string[]): Promise<number> {
  const [name] = parseUsage(args, LIST_FLAGS, 3).positionals
  const view = name === undefined ? list : VIEWS.get(name)
  if (!view) throw new UsageError(`unknown log command "${name}".${didYouMean(String(name), [...VIEWS.keys()])}`)
  const skipped = skippedLines()
  await view(name === undefined ? args : args.toSpliced(args.indexOf(name), 1), skipped.onSkip).finally(skipped.end)
  return 0
}
