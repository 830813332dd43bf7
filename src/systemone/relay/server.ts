// Holds one connection open for many hooks. It reads no key, judges nothing, and reaches only its own endpoint.
import { mkdirSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { attempt, homeOf } from '../../base/files.ts'
import { readText } from '../client.ts'
import { directFetch, type Route } from '../fetch.ts'
import { type Address, addressOf, isPrivate, versionOf } from './address.ts'
import { callRelay, HEARTBEAT_MS, type RelayReply, type RelayRequest } from './client.ts'

const MAX_IDLE_MS = 10 * 60_000
const WATCH_MS = 500
const WARM_TIMEOUT_MS = 10_000

/** With no key and no question, so that nothing is billed. */
function warm({ route, variables }: Address): void {
  const init = { method: 'HEAD', redirect: 'manual', signal: AbortSignal.timeout(WARM_TIMEOUT_MS) } as const
  directFetch(route, variables)(`${route.endpoint}/v1/models`, init).catch(() => {})
}

async function forward({ route, variables }: Address, { headers, body }: RelayRequest, signal: AbortSignal) {
  const init = { method: 'POST', headers, body, signal, redirect: 'manual' } as const
  const response = await directFetch(route, variables)(`${route.endpoint}/v1/systemone`, init)
  return { status: response.status, headers: Object.fromEntries(response.headers), text: await readText(response) }
}

async function answer(address: Address, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const hungUp = new AbortController()
  outgoing.on('close', () => hungUp.abort())
  const heartbeat = setInterval(() => outgoing.write(' '), HEARTBEAT_MS)
  const reply: RelayReply = { pid: process.pid }
  try {
    const request = (await json(incoming)) as RelayRequest
    if (request.identity !== address.identity) return
    if (request.task === 'warm') warm(address)
    if (request.task === 'send') reply.response = await forward(address, request, hungUp.signal)
  } catch {
    // The hook goes direct, and reports what it meets there.
  } finally {
    clearInterval(heartbeat)
    outgoing.end(JSON.stringify(reply))
  }
}

/** The hidden `relay` command. It works out its own address, so it cannot pose as a relay with other settings. */
export async function runRelay(routeText = ''): Promise<void> {
  const route: Route | undefined = attempt(() => JSON.parse(routeText))
  const locate = () => (route?.endpoint ? addressOf(homeOf(process.env), route, process.env) : undefined)
  const address = locate()
  if (!address) return
  const { folder, socket, identity } = address
  // Not recursive, which would bring back a home that was just removed.
  attempt(() => mkdirSync(folder, { mode: 0o700 }))
  if (!isPrivate(folder) || (await callRelay(address, { task: 'ping' }))) return
  rmSync(socket, { force: true })

  let usedAt = Date.now()
  const server = createServer((incoming, outgoing) => {
    usedAt = Date.now()
    void answer(address, incoming, outgoing)
  })
  server.listen(socket, () => {
    const bound = versionOf(socket)
    warm(address)
    setInterval(() => {
      // The home is gone, or another relay has taken over.
      if (!bound || versionOf(socket) !== bound) process.exit()
      if (Date.now() - usedAt < MAX_IDLE_MS && locate()?.identity === identity) return
      rmSync(socket, { force: true })
      process.exit()
    }, WATCH_MS)
  })
}
