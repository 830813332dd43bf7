// One JSON request to a model's server, with retries. Both protocols go through it.
import { type Fields, isFields } from '../base/event.ts'
import { messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { DEFAULT_ENDPOINT } from './endpoint.ts'
import type { Fetch } from './fetch.ts'
import { noAnswers, refusal, SystemOneError, serverWords } from './problem.ts'

export interface RetryOptions {
  /** Default 2. */
  maxRetries?: number
  /** The first pause, which then doubles. Default 200. */
  backoffInitialMs?: number
}

export interface CallOptions {
  signal?: AbortSignal
  timeout?: number
  retry?: RetryOptions
  headers?: Record<string, string>
}

export interface Post extends CallOptions {
  endpoint: string
  path: string
  body: object
  /** The field that a reply must have. */
  expects: 'answers' | 'choices'
  key?: string
  fetch?: Fetch
}

const MAX_REPLY_BYTES = 4 * 2 ** 20
/** A try with less time would only hide the real cause behind a timeout. */
const MIN_TRY_MS = 100

const outage = (message: string) => new SystemOneError({ kind: 'outage', message })

export async function bodyText(response: Response): Promise<string> {
  // A body of known size is read in one step, which spares a fresh process the cost of setting up streams.
  const stated = response.headers.has('content-encoding') ? null : response.headers.get('content-length')
  if (stated && Number(stated) <= MAX_REPLY_BYTES) return response.text()
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    size += chunk.length
    if (size > MAX_REPLY_BYTES) throw outage('the reply is over the limit of 4 MB')
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString()
}

/** How long the server asks us to wait, if it says. */
function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after') || Number.NaN
  const hints = [
    Number(headers.get('retry-after-ms') || Number.NaN),
    Number(after) * 1000,
    Date.parse(`${after}`) - Date.now(),
  ]
  return hints.find((ms) => ms >= 0)
}

/** Resolves to the server's reply, or rejects with a `SystemOneError`. */
export async function post(request: Post): Promise<Fields> {
  const { endpoint, path, expects, key, fetch: send = fetch, timeout = 120_000 } = request
  const { maxRetries = 2, backoffInitialMs = 200 } = request.retry ?? {}
  const deadline = Date.now() + timeout
  const timer = AbortSignal.timeout(timeout)
  const signal = request.signal ? AbortSignal.any([request.signal, timer]) : timer
  const body = JSON.stringify(request.body)
  const headers: Record<string, string> = { ...request.headers, 'content-type': 'application/json' }
  if (key) headers.authorization = `Bearer ${key}`

  for (let retries = 0; ; retries++) {
    if (retries > 0) headers['x-xiangxin-retry-count'] = String(retries)
    let wait = backoffInitialMs * 2 ** retries * (1 - Math.random() / 4)
    let failure: SystemOneError
    try {
      const response = await send(endpoint + path, { method: 'POST', headers, body, signal, redirect: 'manual' })
      const text = await bodyText(response)
      const reply = attempt(() => JSON.parse(text)) ?? text
      const { status } = response
      if (response.ok && isFields(reply) && reply[expects] instanceof Object) return reply
      const problem = response.ok ? noAnswers(reply) : refusal(status, reply)
      const lacksRoute = [200, 404, 405, 501].includes(status)
      if (lacksRoute && expects === 'answers' && problem.kind === 'outage' && endpoint !== DEFAULT_ENDPOINT)
        problem.message += '. For a chat server, such as Ollama or DeepSeek, set `api: chat` beside base_url'
      failure = new SystemOneError(problem, status, response.headers.get('x-request-id') ?? undefined)
      const mayPass = problem.kind === 'outage' && (status === 408 || status === 429 || status >= 500)
      if (!mayPass) throw failure
      wait = retryAfterMs(response.headers) ?? wait
    } catch (error) {
      if (error instanceof SystemOneError) throw error
      if (signal.aborted) throw outage(timer.aborted ? `no answer in ${timeout} ms` : 'the request was cancelled')
      const cause = messageOf((error instanceof Error && error.cause) || error)
      failure = outage(`cannot reach ${endpoint} (${serverWords(cause)})`)
    }
    if (retries >= maxRetries || Date.now() + wait + MIN_TRY_MS >= deadline) throw failure
    const { setTimeout: sleep } = await import('node:timers/promises')
    await sleep(wait, undefined, { signal }).catch(() => {})
  }
}
