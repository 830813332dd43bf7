import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { type Fields, isFields } from '../../../src/base/event.ts'

/** A tool call. `input` is a string for a free-form tool. */
export interface Call {
  tool: string
  input: Fields | string
  namespace?: string
  /** More calls in the same reply, for Claude Code and Codex. */
  beside?: Call[]
}

/** What the model does with one request: says something, which ends its turn, or calls a tool. */
export type Step = string | Call

/** One model API. */
export interface Wire {
  /** The conversation in a request, or nothing if the path is not this API's. */
  read(path: string, body: Fields): { messages: { fromModel: boolean; text: string }[]; hasTools: boolean } | undefined
  /** The response: a list is sent as server-sent events, anything else as JSON. */
  reply(step: Step, id: string, body: Fields): (Fields | string)[] | Fields
}

/** In a sub-agent's task, this routes its requests to the `child` script. */
export const CHILD_TASK = 'CHILD-TASK'

/** All the strings in a value, one a line. */
export function textIn(value: unknown): string {
  if (typeof value === 'string') return value
  return typeof value === 'object' && value ? Object.values(value).map(textIn).filter(Boolean).join('\n') : ''
}

/** The objects in a JSON list. */
export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : [])

function agent() {
  return {
    steps: [] as Step[],
    /** For each request, what the host had added since the model last spoke. */
    heard: [] as string[],
    /** Holds back each reply, for a benchmark. It is told when the request came, on the `performance` clock. */
    pace: undefined as ((arrived: number) => Promise<void>) | undefined,
    /** Replaces the script, and forgets what was heard. After its last step the model says "done". */
    script(...steps: Step[]) {
      this.steps = steps
      this.heard = []
    },
    /** All that the host told the model. It holds none of the model's own words or calls. */
    told() {
      return this.heard.join('\n')
    },
  }
}

const event = (data: Fields | string): string =>
  typeof data === 'string'
    ? `data: ${data}\n\n`
    : `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`

/** A scripted model on loopback for the length of one test. Each request that offers tools takes one step. */
export async function scriptedModel(wire: Wire, ...steps: Step[]) {
  const main = agent()
  const child = agent()
  let requests = 0
  main.script(...steps)

  const server = createServer(async (request, response) => {
    const arrived = performance.now()
    const body = (await json(request).catch(() => ({}))) as Fields
    const conversation = wire.read(request.url?.split('?')[0] ?? '', body)
    if (!conversation) return void response.writeHead(404).end('{}')
    const { messages, hasTools } = conversation
    let step: Step = 'ok' // Side requests, for titles and the like, offer no tools.
    if (hasTools) {
      const firstOwn = messages.findIndex((message) => message.fromModel)
      const opening = firstOwn < 0 ? messages : messages.slice(0, firstOwn)
      const speaker = textIn(opening).includes(CHILD_TASK) ? child : main
      speaker.heard.push(textIn(messages.slice(messages.findLastIndex((message) => message.fromModel) + 1)))
      step = speaker.steps.shift() ?? 'done'
      await speaker.pace?.(arrived)
    }
    const reply = wire.reply(step, `call_${++requests}`, body)
    response.writeHead(200, { 'content-type': Array.isArray(reply) ? 'text/event-stream' : 'application/json' })
    response.end(Array.isArray(reply) ? reply.map(event).join('') : JSON.stringify(reply))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return Object.assign(main, { child, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` })
}

export type ScriptedModel = Awaited<ReturnType<typeof scriptedModel>>
