import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../../base/files.ts'
import { storedAccess } from '../../systemone/access.ts'
import { isLoopback } from '../../systemone/endpoint.ts'
import { type Ask, type AskOptions, type ModelResult, unanswered } from '../../systemone/protocol.ts'
import { storedAsk } from '../../systemone/stored.ts'
import { valued } from '../command.ts'
import { wholeNumber } from '../log/filters.ts'
import { progress } from '../terminal/charts.ts'

// Four lanes of four requests a second stay under the API's 1,200 a minute. A server on this machine has no such limit.
const LANES = 4
const LANE_MS = 250
// No agent is waiting, so there is time to honour a `Retry-After`.
const PATIENCE_MS = 65_000
const MAX_FAILURES = 3

export const MAX_REQUESTS_FLAG = { 'max-requests': { ...valued('N', 'the most requests to make'), default: '500' } }

/** Asks for many cases: a few at a time, each question once, up to `--max-requests`, and no more once the server is down. */
export function rateLimitedAsk(home: string, flags: { 'max-requests': string }) {
  const most = wholeNumber('--max-requests', flags['max-requests'], 0)
  const ask = storedAsk(home, process.env)
  const isLocal = ({ baseUrl, api }: AskOptions) =>
    attempt(() => isLoopback(storedAccess(home, process.env, baseUrl, api).endpoint))
  const shown = progress('Asking the model')
  const lanes = Array.from({ length: LANES }, () => ({ free: Promise.resolve() as Promise<unknown>, readyAt: 0 }))
  const asked = new Map<string, Promise<ModelResult>>()
  let failures: ModelResult[] = []
  let sent = 0

  const pacedAsk: Ask = (request, options) => {
    const key = JSON.stringify([options.baseUrl, options.shown, request])
    const lane = lanes[asked.size % LANES] as (typeof lanes)[number]

    async function inTurn(): Promise<ModelResult> {
      await lane.free
      if (failures.length >= MAX_FAILURES) return failures[0] as ModelResult
      if (sent >= most) return unanswered(`the limit of ${most} requests was reached. Raise it with --max-requests`)
      sent++
      if (lane.readyAt > Date.now()) await sleep(lane.readyAt - Date.now())
      const started = Date.now()
      const result = await ask(request, { ...options, deadline: started + PATIENCE_MS })
      if (result.cached) sent--
      else if (!isLocal(options)) lane.readyAt = started + LANE_MS
      if (!result.cached) failures = result.problem?.kind === 'outage' ? [...failures, result] : []
      return result
    }

    if (!asked.has(key)) {
      const result = inTurn().finally(() => shown.step(asked.size))
      lane.free = result
      asked.set(key, result)
    }
    return asked.get(key) as Promise<ModelResult>
  }
  return { ask: pacedAsk, end: shown.end, sent: () => sent }
}
