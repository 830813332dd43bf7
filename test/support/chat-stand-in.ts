// A scripted chat server on loopback. It proves the protocol only: it judges nothing.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import type { RawReply } from './stand-in.ts'

export interface ChatRequest {
  path?: string
  key?: string
  messages: { role: string; content: string }[]
  logprobs?: boolean
  /** The last message, which holds the state. */
  asked: string
}

/** A completion whose first token has these probabilities. Plain text gives one with no logprobs. */
export function completion(first: Record<string, number> | string, prompt_tokens = 100): RawReply {
  const top_logprobs = Object.entries(first).map(([token, p]) => ({ token, logprob: Math.log(p) }))
  const choice =
    typeof first === 'string'
      ? { message: { content: first }, logprobs: null }
      : { message: { content: top_logprobs[0]?.token }, logprobs: { content: [{ top_logprobs }] } }
  return { status: 200, body: { choices: [choice], usage: { prompt_tokens } } }
}

/** It closes when the test ends. */
export async function chatStandIn(reply: (request: ChatRequest) => RawReply) {
  const requests: ChatRequest[] = []
  const server = createServer(async (incoming, outgoing) => {
    if (!incoming.url?.endsWith('/chat/completions')) return void outgoing.writeHead(404).end('404 page not found')
    const sent = (await json(incoming)) as ChatRequest
    const asked = sent.messages.at(-1)?.content ?? ''
    const request = { ...sent, asked, path: incoming.url, key: incoming.headers.authorization }
    requests.push(request)
    const { status, body } = reply(request)
    outgoing.writeHead(status).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}
