// The latest calls that were stopped, for `why` and `exempt`. They are lines of the log's format, kept with or without one.
import { existsSync, renameSync } from 'node:fs'
import { attempt, storePath } from '../base/files.ts'
import { appendLine, isProbe, type Judged, lineFor } from './log.ts'

const MAX_BYTES = 1 << 18

const pathsIn = (home: string) => [storePath(home, 'stops.old.jsonl'), storePath(home, 'stops.jsonl')] as const

/** Oldest first. */
export const stopFiles = (home: string): string[] => pathsIn(home).filter((path) => existsSync(path))

/** Never throws. The user's prompt and the model's requests stay out. */
export function writeStop(home: string, id: string, judged: Judged): void {
  if (isProbe(judged)) return
  const [older, newer] = pathsIn(home)
  const decision = { ...judged.decision, trace: { ...judged.decision.trace, requests: [] } }
  attempt(() => {
    const line = lineFor({ ...judged, decision, userRequest: undefined }, id)
    if (appendLine(newer, line) + line.length > MAX_BYTES) renameSync(newer, older)
  })
}
