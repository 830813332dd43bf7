export type Question =
  | { type: 'noul'; instructions?: unknown; criteria?: { true?: unknown; false?: unknown } }
  | { type: 'choice'; instructions?: unknown; criteria: Record<string, unknown> }
  | { type: 'score'; instructions?: unknown; criteria: unknown[] }

export type Answer =
  | { type: 'noul'; noul: number }
  | { type: 'choice'; choice: string; probabilities?: Record<string, number>; confidence?: number }
  | { type: 'score'; score: number; probabilities?: Record<string, number>; confidence?: number }

export interface SystemOneRequest {
  model: string
  state: unknown
  questions: Record<string, Question>
}

export interface Usage {
  input_tokens: number
  output_tokens: number
  /** A chat server gave only its answer's label, so each probability is 0 or 1. */
  lacks_logprobs?: boolean
}

/** Why there is no usable answer. */
export interface ModelProblem {
  /** `content`: this request was rejected for what it holds, which the agent can cause. `outage`: all else. */
  kind: 'outage' | 'content'
  /** Names the cause, for the user. Never holds the key. */
  message: string
  /** The time ran out, which much text can cause as well as an outage. */
  timedOut?: boolean
}

export const contentProblem = (message: string): ModelProblem => ({ kind: 'content', message })

/** The result of a request that could not be made. */
export const unanswered = (message: string): ModelResult => ({ answers: {}, problem: { kind: 'outage', message } })

/** Validated answers. A question without one is missing from `answers`, and `problem` says why. */
export interface ModelResult {
  answers: Record<string, Answer>
  problem?: ModelProblem
  usage?: Usage
  cached?: boolean
}

export const APIS = ['systemone', 'chat'] as const
export type Api = (typeof APIS)[number]

/** A state with its right answer, which a chat model sees before the real one. A noul's answer is `true` or `false`. */
export interface Shown {
  state: unknown
  answer: string
}

export interface AskOptions {
  baseUrl?: string
  api?: Api
  /** By question. */
  shown?: Record<string, Shown[]>
  relay?: boolean
  deadline: number
}

/** How the engine reaches a model. It never rejects, and settles by `deadline` (on the `Date.now()` clock). */
export type Ask = (request: SystemOneRequest, options: AskOptions) => Promise<ModelResult>

/** Wide enough to cover each vendor's own request type, so that their SDKs fit without a cast. */
interface AnyRequest {
  model?: string
  state: unknown
  questions: Record<string, { type: string; instructions?: unknown; criteria?: unknown }>
}

/** Our client, or a vendor's SDK. */
export interface SystemOneClient {
  systemOne(request: AnyRequest, options: { signal: AbortSignal; timeout?: number }): PromiseLike<unknown>
}

export const DEFAULT_MODEL = 'xiangxin-latest'
