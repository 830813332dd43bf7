// One process for many events, for a host whose plugin can keep a child. Each line is JSON, in both directions.
import { createInterface } from 'node:readline'
import { watchLifetime } from '../base/background.ts'
import type { Fields } from '../base/event.ts'

const MAX_IDLE_MINUTES = 30

/**
 * Says `ready`, and gives each `{id, payload}` an `{id}` at once and an `{id, reply}` when it is judged. Ends with its
 * input or its lifetime; what it leaves unanswered, the plugin sends to a new process.
 */
export async function serve(judge: (payload: Fields) => Promise<Fields | undefined>, send: (message: Fields) => void) {
  const lines = createInterface({ input: process.stdin })
  const lifetime = watchLifetime(MAX_IDLE_MINUTES, () => true)
  void lifetime.over.then(() => lines.close())
  const pending = new Set<Promise<unknown>>()
  send({ ready: true })
  for await (const line of lines) {
    if (!lifetime.accepts()) break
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
