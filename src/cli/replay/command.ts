import type { Rule } from '../../rules/language/rule.ts'
import { entriesOf } from '../../store/history.ts'
import { defineCommand, type Given, toggle, valued } from '../command.ts'
import { FILTER_FLAGS, filteredEntries, filterFrom, wholeNumber } from '../log/filters.ts'
import { LOG_FLAGS, logsToRead, skippedLines } from '../log/logs.ts'
import { judgePast, type PastPlace } from '../runner/past.ts'
import { MAX_REQUESTS_FLAG, rateLimitedAsk } from '../runner/rate-limited-ask.ts'
import { loadOrThrow, waitingLines } from '../runner/rules.ts'
import { print, printJson, warn } from '../terminal/text.ts'
import { replay } from './replay.ts'
import { replayReport, replayView } from './report.ts'

const FLAGS = {
  ...FILTER_FLAGS,
  'with-shadow': toggle('treat shadow rules as if they acted'),
  ask: toggle('ask the model for the answers that the log lacks'),
  ...MAX_REQUESTS_FLAG,
  limit: { ...valued('N', 'list the latest N of each kind (default 20; JSON 1000)'), short: 'n' },
  ...LOG_FLAGS,
}

/** Enough at once to keep the model's lanes busy, and few enough to hold in memory. */
const BATCH = 64

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  const passes = filterFrom(flags)
  const report = replayReport(wholeNumber('--limit', flags.limit ?? (flags.json ? '1000' : '20'), 1))
  const layers = await loadOrThrow({ config: flags.config })
  const logs = await logsToRead(flags, layers)
  const model = rateLimitedAsk(layers.place.home, flags)
  const skipped = skippedLines()
  const untrusted = new Set<string>()

  async function loadRules(where: PastPlace) {
    const { place, groups, waiting } = await loadOrThrow(where)
    for (const line of waitingLines(waiting, 'left out')) untrusted.add(line)
    const acting = (rule: Rule) => (rule.shadow && !flags['with-shadow'] ? [] : { ...rule, shadow: false })
    return { place, groups: groups.map((group) => ({ ...group, rules: group.rules.flatMap(acting) })) }
  }

  await judgePast({
    items: filteredEntries(entriesOf(logs, skipped.onSkip), passes),
    batch: flags.ask ? BATCH : 1,
    loadRules,
    locate: ({ decision: { trace }, profiles }) => ({
      cwd: trace.place.cwd,
      start: trace.place.root,
      profiles,
      config: flags.config,
      effectsAt: () => trace.effects,
    }),
    judge: async (entry, { groups }) =>
      report.judged(entry, await replay(entry, groups, flags.ask ? model.ask : undefined)),
    unjudged: report.unjudged,
  }).finally(model.end)

  for (const line of untrusted) warn(line)
  const summary = { ...report.summary(), requests: model.sent(), skipped_lines: skipped.end() }
  if (flags.json) printJson(summary)
  else print(...replayView(summary))
  return 0
}

export const command = defineCommand({
  summary: 'list the past verdicts that the current rules would change',
  usage: ['replay [filters] [options]'],
  about: `Runs the current rules over the logged events, and lists the verdicts that would
change. Effects and answers come from the log. No \`run\` program is executed.`,
  flags: FLAGS,
  agent: 'may',
  run,
})
