import { Failure, messageOf } from '../../base/failure.ts'
import { entriesOf } from '../../store/history.ts'
import type { LogEntry } from '../../store/log.ts'
import { defineCommand, type Given, toggle, valued } from '../command.ts'
import { FILTER_FLAGS, filterFrom, wholeNumber } from '../log/filters.ts'
import { LOG_FLAGS, logsToRead, skippedLines } from '../log/logs.ts'
import { MAX_REQUESTS_FLAG, rateLimitedAsk } from '../runner/rate-limited-ask.ts'
import { loadOrThrow } from '../runner/rules.ts'
import { print, printJson } from '../terminal/text.ts'
import { replay, rulesByPlace } from './replay.ts'
import { replayReport } from './report.ts'
import { replayView } from './view.ts'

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
  const rulesFor = rulesByPlace(flags.config, flags['with-shadow'] ?? false)
  const skipped = skippedLines()

  async function judge(entry: LogEntry): Promise<void> {
    try {
      report.judged(entry, await replay(entry, await rulesFor(entry), flags.ask ? model.ask : undefined))
    } catch (error) {
      report.unjudged(entry, error instanceof Failure ? error.message : `its entry may be damaged: ${messageOf(error)}`)
    }
  }

  const pending: Promise<void>[] = []
  for (const entry of entriesOf(logs, skipped.onSkip)) {
    if (passes(entry) && pending.push(judge(entry)) >= (flags.ask ? BATCH : 1)) await Promise.all(pending.splice(0))
  }
  await Promise.all(pending).finally(model.end)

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
