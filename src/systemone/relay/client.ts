import { isPrivate, startInBackground } from '../../base/background.ts'
import { HOME_VARIABLE } from '../../base/files.ts'
import type { Fetch } from '../fetch.ts'
import type { Address } from './address.ts'

/** While it waits for the server, the relay sends a space this often. */
export const HEARTBEAT_MS = 50
const MAX_MISSED_BEATS = 5

export interface RelayRequest {
  identity: string
  task: 'ping' | 'warm' | 'send'
  url?: string
  headers?: RequestInit['headers']
  body?: RequestInit['body']
}

export interface RelayReply {
  pid: number
  response?: { status: number; headers: Record<string, string>; text: string }
}

/** The relay's reply, or nothing if it is absent, falls silent or dies. */
export async function callRelay(
  { folder, socket, identity }: Address,
  request: Omit<RelayRequest, 'identity'>,
  cancel?: AbortSignal | null,
): Promise<RelayReply | undefined> {
  if (!isPrivate(folder)) return undefined
  const silence = new AbortController()
  // Counted, not timed: while this process is busy it hears nothing, and that is not the relay's silence.
  let missed = 0
  const timer = setInterval(() => {
    if (++missed > MAX_MISSED_BEATS) silence.abort()
  }, HEARTBEAT_MS)
  const signal = cancel ? AbortSignal.any([cancel, silence.signal]) : silence.signal
  const body = JSON.stringify({ ...request, identity })
  const init = { method: 'POST', body, signal, unix: socket, proxy: false, verbose: false, keepalive: false }
  try {
    const chunks: Uint8Array[] = []
    for await (const chunk of (await fetch('http://localhost/', init)).body ?? []) {
      chunks.push(chunk)
      missed = 0
    }
    return JSON.parse(Buffer.concat(chunks).toString())
  } catch {
    return undefined
  } finally {
    clearInterval(timer)
  }
}

const startRelay = ({ socket, route, variables, home }: Address): Promise<void> =>
  startInBackground(socket, ['relay', JSON.stringify(route)], { ...variables, [HOME_VARIABLE]: home })

/** Has the connection opened, without waiting for it. */
export async function warmRelay(address: Address): Promise<void> {
  if (!(await callRelay(address, { task: 'warm' }))) await startRelay(address)
}

/** Sends through the relay. Once anything goes wrong there, `direct` gets the rest of the time, and any retries. */
export function throughRelay(address: Address, direct: Fetch): Fetch {
  let hasFailed = false
  return async (url, init) => {
    if (hasFailed) return direct(url, init)
    const reply = await callRelay(address, { task: 'send', url, headers: init.headers, body: init.body }, init.signal)
    if (reply?.response) return new Response(reply.response.text || null, reply.response)
    hasFailed = true
    const response = direct(url, init)
    if (!reply && !init.signal?.aborted) void startRelay(address)
    return response
  }
}
