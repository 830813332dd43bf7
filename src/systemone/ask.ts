import { problemOf } from './problem.ts'
import type { Ask, ModelResult, SystemOneClient } from './protocol.ts'
import { readReply } from './reply.ts'

export const TIMER_SLACK_MS = 20

/** Asks through any client, validating its reply and holding it to the deadline. */
export function askThrough(client: SystemOneClient): Ask {
  return async (request, { deadline }) => {
    const timeout = Math.ceil(deadline - Date.now())
    const late: ModelResult = {
      answers: {},
      problem: { kind: 'outage', message: 'no answer within timeout_ms', timedOut: true },
    }
    if (timeout <= 0) return late
    const controller = new AbortController()
    let timer: NodeJS.Timeout | undefined
    // A race, since a client may ignore its signal.
    const expiry = new Promise<ModelResult>((expire) => {
      timer = setTimeout(() => {
        expire(late)
        controller.abort()
      }, timeout)
    })
    const call = async () => readReply(request, await client.systemOne(request, { signal: controller.signal, timeout }))
    try {
      return await Promise.race([expiry, call()])
    } catch (error) {
      const problem = problemOf(error)
      // The client's own timer may fire just before ours.
      return problem.kind === 'outage' && Date.now() >= deadline - TIMER_SLACK_MS ? late : { answers: {}, problem }
    } finally {
      clearTimeout(timer)
    }
  }
}
