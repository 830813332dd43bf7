import { FILTER_FLAGS, FILTER_HELP, filterFrom, wholeNumber } from '../cases/filters.ts'
import { LOG_FLAGS, LOG_HELP, logsToRead, skippedLines } from '../cases/logs.ts'
import { MAX_REQUESTS_FLAG, MAX_REQUESTS_HELP, patientModel } from '../cases/paced.ts'
import { replay, rulesByPlace } from '../cases/replay.ts'
import { replayReport } from '../cases/replay-report.ts'
import { soundLayers } from '../cases/rules.ts'
import { Failure, messageOf } from '../failure.ts'
import { entriesOf } from '../store/history.ts'
import type { LogEntry } from '../store/log.ts'
import { print, printJson } from '../terminal/text.ts'
import { replayView } from '../views/replay.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook replay [filters] [options]

Runs the current rules over the logged events, and lists the verdicts that would
change. Effects and answers come from the log. No \`run\` program is executed.

Filters, on what was logged:
${FILTER_HELP}

Options:
  --with-shadow      treat shadow rules as if they acted
  --ask              ask the model for the answers that the log lacks
${MAX_REQUESTS_HELP.replace(' N ', ' N  ')}
  -n, --limit N      list the latest N of each kind (default 20; JSON 1000)
${LOG_HELP}`

const FLAGS = {
  ...LOG_FLAGS,
  ...FILTER_FLAGS,
  ...MAX_REQUESTS_FLAG,
  ask: { type: 'boolean' },
  'with-shadow': { type: 'boolean' },
  limit: { type: 'string', short: 'n' },
} as const

/** Enough at once to keep the model's lanes busy, and few enough to hold in memory. */
const BATCH = 64

export async function run(args: string[]): Promise<number> {
  const { values: flags } = parseUsage(args, FLAGS)
  const passes = filterFrom(flags)
  const report = replayReport(wholeNumber('--limit', flags.limit ?? (flags.json ? '1000' : '20'), 1))
  const layers = await soundLayers({ config: flags.config })
  const logs = await logsToRead(flags, layers)
  const model = patientModel(layers.place.home, flags)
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
