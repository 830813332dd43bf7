import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { Failure } from '../failure.ts'
import type { Layers } from '../rules/layers.ts'
import { filesOfLog, type OnSkip } from '../store/history.ts'
import { count, warn } from '../terminal/text.ts'
import { CONFIG_FLAG, layersHere } from './rules.ts'

export const LOG_FLAGS = { ...CONFIG_FLAG, log: { type: 'string', multiple: true }, json: { type: 'boolean' } } as const

export const LOG_HELP = `  --config FILE      use this rule file alone, and its log if it names one
  --log FILE         read this log instead
  --json             print JSON`

/** The logs to read: those named, or else those that the rules in force write. */
export async function logsToRead(
  { log: named, config }: { log?: string[]; config?: string },
  { logs, problems }: Layers,
): Promise<string[]> {
  const missing = named?.find((path) => !existsSync(path) && filesOfLog(path).length === 0)
  if (missing !== undefined) throw new Failure(`there is no log at "${missing}"`)
  if (named) return [...new Set(named.map((path) => resolve(path)))]
  if (logs.length > 0) return logs
  // A draft that names no log is tried on the usual one.
  if (config && problems.length === 0) return logsToRead({}, await layersHere({}))
  throw new Failure(
    problems[0]?.message ??
      'the log is off. Run `xiangxin-hook init`, or add this line to ~/.xiangxin/hooks.yaml:\nlog: ~/.xiangxin/log.jsonl',
  )
}

const MOST_REPORTED = 5

/** Reports the first few skipped lines as they come, and counts the rest. */
export function skippedLines(): { onSkip: OnSkip; end(): number } {
  let skipped = 0
  return {
    onSkip(where, why) {
      if (++skipped <= MOST_REPORTED) warn(`${where}: skipped: ${why}`)
    },
    end() {
      if (skipped > MOST_REPORTED) warn(`skipped ${count(skipped - MOST_REPORTED, 'more line')}`)
      return skipped
    },
  }
}
