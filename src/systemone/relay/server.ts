// Holds one connection open for many hooks. It reads no key, judges nothing, and reaches only its own endpoint.
import { once } from 'node:events'
import { renameSync, rmSync, statSync, utimesSync } from 'node:fs'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt, homeOf } from '../../base/files.ts'
import { readText } from '../client.ts'
import { directFetch, type Fetch, type Route } from '../fetch.ts'
import { type Address, addressOf, isPrivate } from './address.ts'
import { callRelay, HEARTBEAT_MS, type RelayReply, type RelayRequest } from './client.ts'

const MAX_IDLE_MS = 10 * 60_000
const WATCH_MS = 500
const WARM_TIMEOUT_MS = 10_000

interface Relay extends Address {
  send: Fetch
}

/** With no key and no question, so that nothing is billed. */
function warm({ route, send }: Relay): void {
  const init = { method: 'HEAD', redirect: 'manual', signal: AbortSignal.timeout(WARM_TIMEOUT_MS) } as const
  send(`${route.endpoint}/v1/models`, init).catch(() => {})
}

async function forward({ route, send }: Relay, { headers, body }: RelayRequest, signal: AbortSignal) {
  const response = await send(`${route.endpoint}/v1/systemone`, {
    method: 'POST',
    headers,
    body,
    signal,
    redirect: 'manual',
  })
  return { status: response.status, headers: Object.fromEntries(response.headers), text: await readText(response) }
}

/** The socket's time is that of its last use. */
const noteUse = ({ socket }: Address) => attempt(() => utimesSync(socket, new Date(), new Date()))

async function answer(relay: Relay, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const hungUp = new AbortController()
  outgoing.on('close', () => hungUp.abort())
  const heartbeat = setInterval(() => outgoing.write(' '), HEARTBEAT_MS)
  const reply: RelayReply = { pid: process.pid }
  try {
    const request = (await json(incoming)) as RelayRequest
    if (request.identity !== relay.identity || request.task === 'ping') return
    noteUse(relay)
    if (request.task === 'warm') warm(relay)
    else reply.response = await forward(relay, request, hungUp.signal)
  } catch {
    // The hook goes direct, and reports what it meets there.
  } finally {
    clearInterval(heartbeat)
    outgoing.end(JSON.stringify(reply))
  }
}

/** Takes the socket's name in one step, from any relay that has died or hangs. Gives the inode that marks it as ours. */
async function listen(server: Server, { socket, starting }: Address): Promise<number> {
  const draft = `${socket}.${process.pid}`
  await once(server.listen(draft), 'listening')
  const { ino } = statSync(draft)
  renameSync(draft, socket)
  rmSync(starting, { force: true })
  return ino
}

/** Waits until the home is gone, another relay has taken over, or this one is idle or out of date. */
async function untilUnwanted(socket: string, inode: number, isCurrent: () => boolean): Promise<void> {
  for (;;) {
    await sleep(WATCH_MS)
    const stats = attempt(() => statSync(socket))
    if (stats?.ino !== inode) return
    if (Math.abs(Date.now() - stats.mtimeMs) > MAX_IDLE_MS || !isCurrent()) return attempt(() => rmSync(socket))
  }
}

/** The hidden `relay` command. It works out its own address, so it cannot pose as a relay with other settings. */
export async function runRelay(routeText = ''): Promise<void> {
  const route: Route | undefined = attempt(() => JSON.parse(routeText))
  const locate = () => (route?.endpoint ? addressOf(homeOf(process.env), route, process.env) : undefined)
  const address = locate()
  if (!address || !isPrivate(address.folder)) return
  if (await callRelay(address, { task: 'ping' })) return rmSync(address.starting, { force: true })

  const relay = { ...address, send: directFetch(address.route, address.variables) }
  let unanswered = 0
  const server = createServer(async (incoming, outgoing) => {
    unanswered++
    await answer(relay, incoming, outgoing)
    unanswered--
  })
  try {
    const inode = await listen(server, address)
    warm(relay)
    await untilUnwanted(address.socket, inode, () => locate()?.identity === address.identity)
    // A request that was cut off would be sent, and billed, again.
    while (unanswered > 0) await sleep(WATCH_MS)
  } finally {
    process.exit()
  }
}
