import { type Fields, isFields } from '../base/event.ts'
import { messageOf } from '../base/failure.ts'
import { printable } from '../base/printable.ts'
import { mask } from '../secrets/mask.ts'
import type { ModelProblem } from './protocol.ts'

/** A request that got no usable reply. The message names the cause, and never holds the key. */
export class SystemOneError extends Error {
  override name = 'SystemOneError'
  kind: ModelProblem['kind']
  /** The HTTP status, if the server refused. */
  status?: number
  requestId?: string

  constructor({ kind, message }: ModelProblem, status?: number, requestId?: string) {
    super(message)
    this.kind = kind
    this.status = status
    this.requestId = requestId
  }
}

export const LOGIN_ADVICE = '; run `xiangxin-hook login`'

const CAUSES: Record<number, string> = {
  400: 'the server rejected the request',
  401: `the key was refused${LOGIN_ADVICE}`,
  402: 'the account has no balance left',
  403: 'access was refused',
  404: 'unknown model, or a wrong base_url',
  408: 'the server timed out',
  413: 'the request is too large',
  422: 'the server rejected the request',
  429: 'the rate limit was reached',
  529: 'the server is overloaded',
}

/** How llama.cpp and other local servers word a 500 for input that does not fit. */
const TOO_LARGE =
  /too (?:large|many tokens)|is too long|exceeds? .{0,40}(?:context|batch|token)|context (?:size|length|window)/i

/** The explanation in an error body, wherever this kind of server puts it. */
function detailOf(body: unknown): string {
  if (typeof body === 'string') return body
  if (Array.isArray(body)) return body.map(detailOf).join('; ')
  if (!isFields(body)) return ''
  const where = Array.isArray(body.loc) ? `${body.loc.join('.')}: ` : ''
  return where + detailOf(body.detail ?? body.error ?? body.message ?? body.msg ?? body.errorMessage ?? body.errorCode)
}

/** A server's words, fit for one line of a notice. */
export const serverWords = (text: string): string => printable(mask(text).slice(0, 200).replace(/\s+/g, ' ').trim())

/** What an HTTP refusal means. */
export function refusal(status: number, body: unknown): ModelProblem {
  const detail = detailOf(body)
  const isPage = detail.trimStart().startsWith('<')
  // A firewall answers text that looks like an attack with a page, where the API would send JSON.
  const firewalled = isPage && status === 403
  if ([200, 500].includes(status) && !isPage && TOO_LARGE.test(detail))
    return { kind: 'content', message: `${CAUSES[413]} (HTTP ${status}: ${serverWords(detail)})` }
  if (detail.includes('not a decision model'))
    return { kind: 'outage', message: 'the model is a chat model; set `api: chat` beside base_url' }
  const general = status >= 300 && status < 400 ? 'the server redirects, which we never follow' : 'the server failed'
  const cause = firewalled ? "the server's firewall rejected the request" : (CAUSES[status] ?? general)
  return {
    kind: firewalled || [400, 406, 413, 422, 451].includes(status) ? 'content' : 'outage',
    message: `${cause} (HTTP ${status}${detail && !isPage ? `: ${serverWords(detail)}` : ''})`,
  }
}

/** What a 200 without answers means. Some servers send their errors that way. */
export function noAnswers(reply: unknown): ModelProblem {
  if (isFields(reply) && detailOf(reply)) return refusal(200, reply)
  return { kind: 'outage', message: 'the reply holds no answers; is base_url right?' }
}

/** What any client's error means. The vendors' SDKs give `status`, with `body` or `detail`. */
export function problemOf(error: unknown): ModelProblem {
  if (error instanceof SystemOneError) return { kind: error.kind, message: error.message }
  const { status, body, detail }: Fields = isFields(error) ? error : {}
  if (typeof status === 'number') return refusal(status, body ?? detail)
  return { kind: 'outage', message: serverWords(messageOf(error)) }
}
