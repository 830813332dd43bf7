import { Failure } from '../base/failure.ts'
import { maskOwnKey } from '../secrets/mask.ts'
import { DEFAULT_ENDPOINT, endpointOf, isLoopback, keyProblem } from './endpoint.ts'
import { type CallOptions, post, type RetryOptions } from './http.ts'
import { type Answer, DEFAULT_MODEL, type SystemOneRequest, type Usage } from './protocol.ts'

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

export interface SystemOneReply {
  model: string
  answers: Record<string, Answer>
  usage?: Usage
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
    const { apiKey, defaultHeaders, fetch, retry, timeout } = this.#options
    const reply = await post({
      endpoint: this.baseURL,
      path: '/v1/systemone',
      expects: 'answers',
      body: { ...request, model: request.model ?? this.defaultModel },
      key: apiKey,
      fetch,
      signal: options.signal,
      timeout: options.timeout ?? timeout,
      retry: { ...retry, ...options.retry },
      headers: { ...defaultHeaders, ...options.headers },
    })
    return reply as unknown as SystemOneReply
  }
}
