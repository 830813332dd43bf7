// One process for many events, for a host whose plugin can keep a child. Each line is JSON, in both directions.
import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { createInterface } from 'node:readline'
import type { Fields } from '../base/event.ts'
import { attempt } from '../base/files.ts'

/** What tells this program's file from its replacement. */
function programStamp(): string | undefined {
  const started = process.versions.bun ? process.argv0 : (process.argv[1] as string)
  const stats = attempt(() => statSync(isAbsolute(started) ? started : process.execPath))
  return stats && `${stats.ino} ${stats.mtimeMs} ${stats.size}`
}

/**
 * Says `ready`, and gives each `{id, payload}` an `{id}` at once and an `{id, reply}` when it is judged. Ends with its
 * input, or at the first event after the program was replaced; what it leaves unanswered, the plugin sends to a new process.
 */
export async function serve(judge: (payload: Fields) => Promise<Fields | undefined>, send: (message: Fields) => void) {
  const stamp = programStamp()
  const pending = new Set<Promise<unknown>>()
  send({ ready: true })
  for await (const line of createInterface({ input: process.stdin })) {
    if (programStamp() !== stamp) break
    const { id, payload } = JSON.parse(line)
    send({ id })
    const answered = judge(payload).then((reply = {}) => {
      send({ id, reply })
      pending.delete(answered)
    })
    pending.add(answered)
  }
  send({ ready: false })
  await Promise.all(pending)
}
