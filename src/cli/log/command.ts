import { UsageError } from '../../base/failure.ts'
import { didYouMean } from '../../base/suggest.ts'
import type { RuleTrace } from '../../engine/decision.ts'
import { stopNamed } from '../../exempt/stops.ts'
import { builtInPack, PACK_NAMES } from '../../rules/load/groups.ts'
import { entriesOf, findEntry, latestEntries, type OnSkip } from '../../store/history.ts'
import { addLabel, LABELS, type Label, readLabels } from '../../store/labels.ts'
import type { LogEntry } from '../../store/log.ts'
import { assertKnown, defineCommand, type Given, valued } from '../command.ts'
import { disableView } from '../explain/disable-view.ts'
import { findRule, layersHere, loadIncludingUntrusted } from '../runner/rules.ts'
import { groupedRules } from '../runner/run-case.ts'
import { eventText, PASSED } from '../runner/summary.ts'
import { clip, print, printJson, screenWidth, warn } from '../terminal/text.ts'
import { entriesView, entryView } from './entries-view.ts'
import { FILTER_FLAGS, filteredEntries, filterFrom, wholeNumber } from './filters.ts'
import { LOG_FLAGS, logsToRead, skippedLines } from './logs.ts'
import { statsOf, statsView } from './stats.ts'

const FLAGS = {
  ...FILTER_FLAGS,
  limit: { ...valued('N', 'how many decisions to list'), short: 'n', default: '20' },
  ...LOG_FLAGS,
}

type Flags = Given<typeof FLAGS>

async function open(flags: { config?: string; log?: string[] }) {
  const layers = await layersHere({ config: flags.config })
  return { layers, home: layers.place.home, logs: await logsToRead(flags, layers) }
}

/** The log's entry or, for a stop from before the log was on, the one that `why` shows. */
function findLogged(logs: string[], onSkip: OnSkip, id: string, home: string): LogEntry {
  try {
    return findEntry(logs, onSkip, id)
  } catch (error) {
    const stop = stopNamed(home, id)
    if (stop) return stop
    throw error
  }
}

async function list(flags: Flags, onSkip: OnSkip): Promise<void> {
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

async function show(flags: Flags, onSkip: OnSkip, positionals: string[]): Promise<void> {
  if (!positionals[0]) throw new UsageError('log show needs the ID of an event')
  const { layers, home, logs } = await open(flags)
  const entry = findLogged(logs, onSkip, positionals[0], home)
  if (flags.json) return printJson(entry)
  const labels = readLabels(home, onSkip).filter((label) => label.entry.id === entry.id)
  print(...entryView(entry, labels), ...disableView(entry, layers.groups))
}

async function stats(flags: Flags, onSkip: OnSkip): Promise<void> {
  const passes = filterFrom(flags)
  const { layers, home, logs } = await open(flags)
  const counted = statsOf(filteredEntries(entriesOf(logs, onSkip), passes), layers.groups)
  if (flags.json) printJson(counted)
  else print(...statsView(counted, home))
}

const isBuiltInDenial = ({ rule, source }: RuleTrace): boolean =>
  PACK_NAMES.includes(source) && builtInPack(source).rules.some(({ id, then }) => id === rule && then === 'deny')

/** The one rule that asked the model about an event. Of a pack's `ask` and `deny` rules, the `ask` rule counts. */
function modelRuleOf({ id, decision }: LogEntry): string {
  const judged = decision.trace.rules.filter(({ answers = {} }) => Object.keys(answers).length > 0)
  const ids = new Set(judged.filter((it) => !isBuiltInDenial(it)).map(({ rule }) => rule))
  const [only, other] = ids
  if (only && !other) return only
  const why = only ? `several model rules judged ${id}: ${[...ids].join(', ')}` : `no model rule judged ${id}`
  throw new UsageError(`${why}. Name the rule with --rule`)
}

async function label(flags: Flags, onSkip: OnSkip, positionals: string[]): Promise<void> {
  const ids = positionals.slice(0, -1)
  const label = LABELS.find((known) => known === positionals.at(-1))
  if (ids.length === 0 || !label) throw new UsageError('a label reads: log label ID… hit|miss [--rule RULE]')
  const { home, logs } = await open(flags)
  const labels: Label[] = []
  for (const entry of ids.map((id) => findLogged(logs, onSkip, id, home))) {
    const rule = flags.rule ?? modelRuleOf(entry)
    const traced = entry.decision.trace.rules.find((it) => it.rule === rule)
    const source = traced?.source ?? findRule(rule, await loadIncludingUntrusted(flags.config)).group.source
    labels.push({ rule, source, label, entry })
  }
  const meaning = { hit: 'should fire on', miss: 'should not fire on', none: 'has no label for' }[label]
  for (const { rule, source, entry } of labels) {
    addLabel(home, { rule, source, label, entry })
    if (flags.json) printJson({ id: entry.id, rule, source, label })
    else print(clip([PASSED, `${rule} ${meaning} ${entry.id}: `, eventText(entry.event)], screenWidth()))
  }
}

/** The subcommands, each with the most arguments that it takes. */
const VIEWS: Record<string, [view: typeof show, operands: number]> = {
  show: [show, 1],
  stats: [stats, 0],
  label: [label, Infinity],
}

async function run(flags: Flags, [name, ...rest]: string[]): Promise<number> {
  if (name !== undefined) assertKnown('log command', name, Object.keys(VIEWS))
  const [view, operands] = VIEWS[name ?? ''] ?? [list, 0]
  if (rest.length > operands) throw new UsageError(`unexpected argument "${rest[operands]}"`)
  const skipped = skippedLines()
  await view(flags, skipped.onSkip, rest).finally(skipped.end)
  return 0
}

export const command = defineCommand({
  summary: 'show, count and label past decisions',
  usage: [
    'log [filters] [-n N]             recent decisions',
    'log show ID                      one in full',
    'log stats [filters]              hits, latency, tokens',
    'log label ID hit|miss            what it should have done',
  ],
  about: `An ID may be shortened, or be "last". \`label\` takes several.
The label "none" withdraws a label.
A label needs --rule unless just one model rule judged the event.`,
  flags: FLAGS,
  operands: Infinity,
  agent: { asks: '^label' },
  run,
})
