import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { Failure } from '../../base/failure.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { filesOfLog, type OnSkip } from '../../store/history.ts'
import { repeated, toggle, valued } from '../command.ts'
import { layersHere } from '../runner/rules.ts'
import { count, warn } from '../terminal/text.ts'

export const LOG_FLAGS = {
  config: valued('FILE', 'use this rule file alone, and its log if it names one'),
  log: repeated('FILE', 'read this log instead'),
  json: toggle('print JSON'),
}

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
      'the log is off. To turn it on, add this line to ~/.xiangxin/hooks.yaml:\nlog: ~/.xiangxin/log.jsonl',
  )
}

const MAX_REPORTED = 5

/** Reports the first few skipped lines as they come, and counts the rest. */
export function skippedLines(): { onSkip: OnSkip; end(): number } {
  let skipped = 0
  return {
    onSkip(where, why) {
      if (++skipped <= MAX_REPORTED) warn(`${where}: skipped: ${why}`)
    },
    end() {
      if (skipped > MAX_REPORTED) warn(`skipped ${count(skipped - MAX_REPORTED, 'more line')}`)
      return skipped
    },
  }
}
