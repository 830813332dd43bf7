import { isFields } from '../base/event.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { maskOwnKey } from '../secrets/mask.ts'
import { DEFAULT_ENDPOINT, endpointOf, isLoopback, keyProblem } from './endpoint.ts'
import { noAnswers, quoted, refusal, SystemOneError } from './problem.ts'
import type { Answer, SystemOneRequest, Usage } from './protocol.ts'
import { DEFAULT_MODEL } from './protocol.ts'

export interface RetryOptions {
  /** Default 2. */
  maxRetries?: number
  /** The first pause, which then doubles. Default 200. */
  backoffInitialMs?: number
}

export interface ClientOptions {
  /** Default: `XIANGXIN_API_KEY`. A server on loopback needs none. */
  apiKey?: string
  /** Default: `XIANGXIN_BASE_URL`, or else Xiangxin's API. */
  baseURL?: string
  /** Default: `XIANGXIN_DEFAULT_MODEL`, or else `xiangxin-latest`. */
  defaultModel?: string
  /** Milliseconds for a whole call, retries included. Default 120,000. */
  timeout?: number
  retry?: RetryOptions
  defaultHeaders?: Record<string, string>
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export interface CallOptions {
  signal?: AbortSignal
  timeout?: number
  retry?: RetryOptions
  headers?: Record<string, string>
}

export interface SystemOneReply {
  model: string
  answers: Record<string, Answer>
  usage?: Usage
}

const MAX_REPLY_BYTES = 4 * 2 ** 20
/** A try with less time would only hide the real cause behind a timeout. */
const MIN_TRY_MS = 100

const outage = (message: string) => new SystemOneError({ kind: 'outage', message })

export async function readText(response: Response): Promise<string> {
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

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((done) => {
    const timer = setTimeout(done, ms)
    signal.addEventListener('abort', () => done(clearTimeout(timer)))
  })
}

/** A client for any `/v1/systemone` server. */
export class XiangxinClient {
  readonly baseURL: string
  readonly defaultModel: string
  // Private, so that printing the client does not print the key.
  readonly #options: ClientOptions

  constructor(options: ClientOptions = {}) {
    const setting = (name: string) => process.env[`XIANGXIN_${name}`]?.trim() || undefined
    const apiKey = options.apiKey?.trim() ?? setting('API_KEY')
    this.baseURL = endpointOf(options.baseURL ?? setting('BASE_URL') ?? DEFAULT_ENDPOINT)
    this.defaultModel = options.defaultModel ?? setting('DEFAULT_MODEL') ?? DEFAULT_MODEL
    this.#options = { ...options, apiKey }
    if (apiKey) {
      const problem = keyProblem(apiKey)
      if (problem) throw new Failure(problem)
      maskOwnKey(apiKey)
    } else if (!isLoopback(this.baseURL)) {
      throw new Failure(`there is no key for ${this.baseURL}: pass apiKey or set XIANGXIN_API_KEY`)
    }
  }

  /** Resolves to the server's reply, or rejects with a `SystemOneError`. */
  async systemOne(
    request: Omit<SystemOneRequest, 'model'> & { model?: string },
    options: CallOptions = {},
  ): Promise<SystemOneReply> {
    const { apiKey, defaultHeaders, fetch: send = fetch } = this.#options
    const { maxRetries = 2, backoffInitialMs = 200 } = { ...this.#options.retry, ...options.retry }
    const timeout = options.timeout ?? this.#options.timeout ?? 120_000
    const deadline = Date.now() + timeout
    const timer = AbortSignal.timeout(timeout)
    const signal = options.signal ? AbortSignal.any([options.signal, timer]) : timer
    const body = JSON.stringify({ ...request, model: request.model ?? this.defaultModel })
    const headers: Record<string, string> = {
      ...defaultHeaders,
      ...options.headers,
      'content-type': 'application/json',
    }
    if (apiKey) headers.authorization = `Bearer ${apiKey}`

    for (let retries = 0; ; retries++) {
      if (retries > 0) headers['x-xiangxin-retry-count'] = String(retries)
      let wait = backoffInitialMs * 2 ** retries * (1 - Math.random() / 4)
      let failure: SystemOneError
      try {
        const response = await send(`${this.baseURL}/v1/systemone`, {
          method: 'POST',
          headers,
          body,
          signal,
          redirect: 'manual',
        })
        const text = await readText(response)
        const reply = attempt(() => JSON.parse(text)) ?? text
        const { status } = response
        if (response.ok && isFields(reply) && isFields(reply.answers)) return reply as unknown as SystemOneReply
        const problem = response.ok ? noAnswers(reply) : refusal(status, reply)
        failure = new SystemOneError(problem, status, response.headers.get('x-request-id') ?? undefined)
        const mayPass = problem.kind === 'outage' && (status === 408 || status === 429 || status >= 500)
        if (!mayPass) throw failure
        wait = retryAfterMs(response.headers) ?? wait
      } catch (error) {
        if (error instanceof SystemOneError) throw error
        if (signal.aborted) throw outage(timer.aborted ? `no answer in ${timeout} ms` : 'the request was cancelled')
        const cause = messageOf((error instanceof Error && error.cause) || error)
        failure = outage(`cannot reach ${this.baseURL} (${quoted(cause)})`)
      }
      if (retries >= maxRetries || Date.now() + wait + MIN_TRY_MS >= deadline) throw failure
      await pause(wait, signal)
    }
  }
}
