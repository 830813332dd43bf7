import { storePath } from '../base/files.ts'
import { TIMER_SLACK_MS } from './ask.ts'
import { diskCache } from './disk-cache.ts'
import type { Ask } from './protocol.ts'

const FAILURES_TO_OPEN = 3
const REST_MS = 30_000
const REMEMBERED_MS = 10 * 60_000

interface Failed {
  at: number
  /** The event's deadline: its parallel requests count as one failure. */
  deadline: number
  message: string
  /** If it used up most of its time: how long we waited, and on how much text. */
  waited?: { ms: number; chars: number }
}

const outages = (home: string) => diskCache<Failed[]>(storePath(home, 'outages'), REMEMBERED_MS)

/** Forgets past failures, once something shows that the endpoint works. */
export const closeBreaker = (home: string, endpoint: string, model: string): void =>
  outages(home).set(`${endpoint} ${model}`, [])

/** Stops asking an endpoint and model for a short while, once several events in a row have found it down. */
export function withBreaker(ask: Ask, home: string, endpoint: string): Ask {
  return async (request, options) => {
    const target = `${endpoint} ${request.model}`
    const past = (): Failed[] => [outages(home).get(target) ?? []].flat()
    const { deadline } = options
    const [ms, chars] = [deadline - Date.now(), JSON.stringify(request).length]

    // A timeout says nothing about a request with more time or far less text. Otherwise a repository's tiny
    // timeout_ms, or an agent's huge input, could switch off everyone's model rules.
    const earlier = past()
    const telling = earlier.filter(({ waited }) => !waited || (ms < waited.ms * 1.5 && chars * 4 > waited.chars))
    const last = telling.at(-1)
    if (last && telling.length >= FAILURES_TO_OPEN && Math.abs(Date.now() - last.at) < REST_MS)
      return { answers: {}, problem: { kind: 'outage', message: last.message, timedOut: last.waited !== undefined } }

    const result = await ask(request, options)
    if (result.usage || result.problem?.kind !== 'outage') {
      if (earlier.length > 0) closeBreaker(home, endpoint, request.model)
      return result
    }
    const failures = past()
    if (!failures.some((failed) => failed.deadline === deadline)) {
      const at = Date.now()
      const waited = deadline - at < ms / 2 + TIMER_SLACK_MS ? { ms, chars } : undefined
      outages(home).set(target, [...failures.slice(-9), { at, deadline, message: result.problem.message, waited }])
    }
    return result
  }
}
