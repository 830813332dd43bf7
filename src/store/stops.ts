// The calls that were stopped, as lines of the log's format. They are kept with or without a log: the machine's
// latest in `~/.xiangxin`, and each conversation's in its own folder, so that a busy night pushes none out.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../base/files.ts'
import { appendLine, isProbe, type Judged, lineFor } from './log.ts'

const MAX_RECENT_BYTES = 1 << 18
const MAX_CONVERSATION_BYTES = 1 << 21

/** Oldest first. */
export const stopFiles = (folder: string) => [join(folder, 'stops.old.jsonl'), join(folder, 'stops.jsonl')] as const

function appendTo(folder: string, line: string, maxBytes: number): void {
  const [older, newer] = stopFiles(folder)
  attempt(() => appendLine(newer, line) + line.length > maxBytes && renameSync(newer, older))
}

/** The user's prompt and the model's requests stay out. */
export function writeStop(store: string, conversationFolder: string, judged: Judged): void {
  if (isProbe(judged)) return
  const decision = { ...judged.decision, trace: { ...judged.decision.trace, requests: [] } }
  const line = lineFor({ ...judged, decision, userRequest: undefined })
  appendTo(store, line, MAX_RECENT_BYTES)
  appendTo(conversationFolder, line, MAX_CONVERSATION_BYTES)
}
