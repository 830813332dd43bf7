// A scripted /v1/systemone server on loopback. It proves the protocol only: it judges nothing.
// It needs no test runner, so benchmarks and real-host runs use it too.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { isFields } from '../../src/base/event.ts'
import type { Question, SystemOneRequest } from '../../src/systemone/protocol.ts'

/**
 * One scripted answer. A noul takes its probability, a choice an option, a score a level; the last two also take
 * probabilities, with the rest spread over the options left out. `null` leaves the answer out of the reply.
 * Unscripted, a noul is 0, a choice its first option and a score its lowest level.
 */
export type Scripted = number | string | Record<string, number> | null | undefined

export interface Received extends SystemOneRequest {
  headers: IncomingHttpHeaders
  /** The state as JSON, to search in. */
  text: string
}

/** A reply sent as it stands. A `body` that is not a string goes as JSON. */
export interface RawReply {
  status: number
  body?: unknown
  headers?: Record<string, string>
}

export interface Script {
  /** By question id, or worked out for each question. */
  answers?: Record<string, Scripted> | ((request: Received, id: string, question: Question) => Scripted)
  /** The only key that it accepts. By default it needs none. */
  key?: string
  /** The only models that it serves. By default any. */
  models?: string[]
  delayMs?: number
  /** Answers wait for this. */
  held?: Promise<unknown>
  /** Instead of answering: this status or reply, no reply ever (`hang`), or a cut connection (`drop`). */
  fail?: Misbehaviour | ((request: Received, count: number) => Misbehaviour | undefined)
}

type Misbehaviour = number | RawReply | 'hang' | 'drop'

export interface StandIn {
  /** The base URL, for `base_url` or `XIANGXIN_BASE_URL`. */
  url: string
  requests: Received[]
  /** Every HTTP request, billed or not. Those on one connection share a `port`. */
  visits: { method?: string; port?: number; key?: string }[]
  /** Change its fields at any time. */
  script: Script
  /** Afterwards it is down: connections are refused. */
  close(): Promise<void>
}

const LIMITS = { options: 255, levels: 10, requestTokens: 64_000, stateAndQuestionTokens: 32_000, bytes: 2 ** 20 }

const DETAILS: Record<number, string> = {
  401: 'invalid_api_key',
  402: 'insufficient_balance',
  404: 'model_not_found',
  413: 'request_too_large',
  429: 'rate_limited',
  529: 'overloaded',
}

const refusal = (status: number, detail: unknown = DETAILS[status] ?? 'failed'): RawReply => ({
  status,
  body: { detail },
})

/** An estimate: four bytes a token. */
const tokens = (value: unknown): number => Math.ceil(Buffer.byteLength(JSON.stringify(value)) / 4)

const wellFormed = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.isWellFormed()
    : Object.entries(value ?? {})
        .flat()
        .every(wellFormed)

const optionsOf = (question: Question): string[] => Object.keys(question.criteria ?? {})

function questionProblem(question: Question): string | undefined {
  if (!isFields(question)) return 'must be an object'
  const extra = Object.keys(question).find((key) => !['type', 'instructions', 'criteria'].includes(key))
  if (extra) return `unknown field "${extra}"`
  const options = optionsOf(question)
  switch (question.type) {
    case 'noul':
      return options.every((key) => key === 'true' || key === 'false') ? undefined : 'criteria are "true" and "false"'
    case 'choice':
      if (isFields(question.criteria) && options.length >= 1 && options.length <= LIMITS.options) return undefined
      return `needs 1 to ${LIMITS.options} options`
    case 'score':
      if (Object.values(question.criteria ?? {}).includes(null)) return 'each level needs a description'
      if (Array.isArray(question.criteria) && options.length >= 2 && options.length <= LIMITS.levels) return undefined
      return `needs 2 to ${LIMITS.levels} levels`
    default:
      return 'unknown type'
  }
}

function requestProblem({ model, state, questions }: SystemOneRequest): [string, string] | undefined {
  if (typeof model !== 'string' || !model) return ['model', 'is required']
  if (!state || !['string', 'object'].includes(typeof state)) return ['state', 'must be a string, object or array']
  if (!isFields(questions) || Object.keys(questions).length === 0) return ['questions', 'is required']
  for (const [id, question] of Object.entries(questions)) {
    const problem = questionProblem(question)
    if (problem) return [`questions.${id}`, problem]
  }
  if (!wellFormed([state, questions])) return ['state', 'holds half of a surrogate pair']
  const longest = Math.max(...Object.values(questions).map(tokens))
  if (tokens(state) + longest > LIMITS.stateAndQuestionTokens || tokens([state, questions]) > LIMITS.requestTokens)
    return ['state', 'too many tokens']
  return undefined
}

const round = (value: number): number => Math.round(value * 100) / 100

function answerTo(question: Question, scripted: Scripted): object {
  if (question.type === 'noul') return { type: 'noul', noul: scripted ?? 0 }
  const options = optionsOf(question)
  const given = isFields(scripted) ? scripted : { [String(scripted ?? options[0])]: 1 }
  const stray = Object.keys(given).find((option) => !options.includes(option))
  if (stray !== undefined) throw new Error(`the script answers "${stray}", which is not one of ${options}`)
  const rest = (1 - Object.values(given).reduce((a, b) => a + b, 0)) / (options.length - Object.keys(given).length)
  const values = options.map((option) => round(given[option] ?? Math.max(0, rest)))
  const probabilities = Object.fromEntries(options.map((option, i) => [option, values[i]]))
  const most = Math.max(...values)
  if (question.type === 'score') {
    const score = round(values.reduce((sum, p, level) => sum + p * level, 0))
    return { type: 'score', score, legend: { ...question.criteria }, probabilities, confidence: most }
  }
  const confidence = options.length > 1 ? round((options.length * most - 1) / (options.length - 1)) : 1
  return { type: 'choice', choice: options[values.indexOf(most)], probabilities, confidence }
}

function replyTo(request: Received, { key, models, answers: script }: Script): RawReply {
  if (key !== undefined && request.headers.authorization !== `Bearer ${key}`) return refusal(401)
  const problem = requestProblem(request)
  if (problem) return refusal(422, [{ loc: ['body', problem[0]], msg: problem[1] }])
  if (models && !models.includes(request.model)) return refusal(404)
  const answers = Object.entries(request.questions).flatMap(([id, question]) => {
    const scripted = typeof script === 'function' ? script(request, id, question) : script?.[id]
    return scripted === null ? [] : [[id, answerTo(question, scripted)]]
  })
  const usage = { input_tokens: tokens([request.state, request.questions]), output_tokens: answers.length }
  return { status: 200, body: { model: request.model, answers: Object.fromEntries(answers), usage } }
}

/** Starts a stand-in on a free loopback port, with TLS if given a certificate. */
export async function startStandIn(script: Script = {}, tls?: Certificate): Promise<StandIn> {
  const requests: Received[] = []
  const visits: StandIn['visits'] = []

  async function respond(incoming: IncomingMessage): Promise<Misbehaviour> {
    visits.push({ method: incoming.method, port: incoming.socket.remotePort, key: incoming.headers.authorization })
    const body = await text(incoming)
    if (incoming.method !== 'POST' || incoming.url !== '/v1/systemone') return refusal(404, 'Not Found')
    if (Buffer.byteLength(body) > LIMITS.bytes) return 413
    const sent = JSON.parse(body)
    const request: Received = { ...sent, headers: incoming.headers, text: JSON.stringify(sent.state) }
    const count = requests.push(request)
    if (script.held) await script.held
    if (script.delayMs) await sleep(script.delayMs, undefined, { ref: false })
    return (typeof script.fail === 'function' ? script.fail(request, count) : script.fail) ?? replyTo(request, script)
  }

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const outcome = await respond(incoming).catch((error) => refusal(400, String(error)))
    if (outcome === 'hang') return
    if (outcome === 'drop') return void outgoing.destroy()
    const { status, body = '', headers } = typeof outcome === 'number' ? refusal(outcome) : outcome
    outgoing.statusCode = status
    const type = typeof body === 'string' ? 'text/plain' : 'application/json'
    const all = { 'content-type': type, 'x-request-id': `req-${requests.length}`, ...headers }
    for (const [name, value] of Object.entries(all)) outgoing.setHeader(name, value)
    outgoing.end(typeof body === 'string' ? body : JSON.stringify(body))
  }

  const server = tls ? createTlsServer(tls, serve) : createServer(serve)
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening))
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    visits,
    script,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed())
        server.closeAllConnections()
      }),
  }
}

export interface Certificate {
  key: string
  cert: string
  /** The certificate's file, for a client to trust. */
  path: string
}

/** A self-signed certificate for 127.0.0.1, written into `folder` by `openssl`. */
export function selfSigned(folder: string): Certificate {
  const [keyPath, path] = [join(folder, 'stand-in.key'), join(folder, 'stand-in.pem')]
  const flags = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=stand-in'
  const names = 'subjectAltName=IP:127.0.0.1,IP:::ffff:127.0.0.1'
  const args = [...flags.split(' '), '-addext', names, '-keyout', keyPath, '-out', path]
  execFileSync('openssl', args, { stdio: 'ignore' })
  return { key: readFileSync(keyPath, 'utf8'), cert: readFileSync(path, 'utf8'), path }
}
