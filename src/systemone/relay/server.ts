// Holds one connection open for many hooks. It reads no key, judges nothing, and reaches only its own endpoint.
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { isPrivate, startingFile, takeAddress, WATCH_MS, watchLifetime } from '../../base/background.ts'
import { attempt, homeOf } from '../../base/files.ts'
import { directFetch, type Fetch, type Route } from '../fetch.ts'
import { bodyText } from '../http.ts'
import { type Address, addressOf } from './address.ts'
import { callRelay, HEARTBEAT_MS, type RelayReply, type RelayRequest } from './client.ts'

const MAX_IDLE_MINUTES = 10
const WARM_TIMEOUT_MS = 10_000

interface Relay extends Address {
  send: Fetch
  noteUse(): void
}

/** With no key and no question, so that nothing is billed. */
function warm({ route, send }: Relay): void {
  const init = { method: 'HEAD', redirect: 'manual', signal: AbortSignal.timeout(WARM_TIMEOUT_MS) } as const
  send(`${route.endpoint}/v1/models`, init).catch(() => {})
}

async function forward({ route, send }: Relay, { url = '', headers, body }: RelayRequest, signal: AbortSignal) {
  if (!url.startsWith(`${route.endpoint}/`)) return undefined
  const response = await send(url, { method: 'POST', headers, body, signal, redirect: 'manual' })
  return { status: response.status, headers: Object.fromEntries(response.headers), text: await bodyText(response) }
}

async function answer(relay: Relay, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const hungUp = new AbortController()
  outgoing.on('close', () => hungUp.abort())
  const heartbeat = setInterval(() => outgoing.write(' '), HEARTBEAT_MS)
  const reply: RelayReply = { pid: process.pid }
  try {
    const request = (await json(incoming)) as RelayRequest
    if (request.identity !== relay.identity || request.task === 'ping') return
    relay.noteUse()
    if (request.task === 'warm') warm(relay)
    else reply.response = await forward(relay, request, hungUp.signal)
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
  if (!address || !isPrivate(address.folder)) return
  const { socket } = address
  if (await callRelay(address, { task: 'ping' })) return rmSync(startingFile(socket), { force: true })

  try {
    const server = createServer()
    const draft = `${socket}.${process.pid}`
    await once(server.listen(draft), 'listening')
    const holdsAddress = takeAddress(draft, socket)
    const lifetime = watchLifetime(MAX_IDLE_MINUTES, () => holdsAddress() && locate()?.identity === address.identity)
    const relay = { ...address, send: directFetch(address.route, address.variables), noteUse: lifetime.accepts }
    let unanswered = 0
    server.on('request', async (incoming, outgoing) => {
      unanswered++
      await answer(relay, incoming, outgoing)
      unanswered--
    })
    warm(relay)
    await lifetime.over
    if (holdsAddress()) rmSync(socket)
    // A request that was cut off would be sent, and billed, again.
    while (unanswered > 0) await sleep(WATCH_MS)
  } finally {
    process.exit()
  }
}
