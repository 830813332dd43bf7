import { HOME_VARIABLE } from '../../base/files.ts'
import type { Fetch } from '../fetch.ts'
import { type Address, isPrivate } from './address.ts'

/** While it waits for the server, the relay sends a space this often. */
export const HEARTBEAT_MS = 50
const MAX_SILENCE_MS = 250

export interface RelayRequest {
  identity: string
  task: 'ping' | 'warm' | 'send'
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
  const timer = setTimeout(() => silence.abort(), MAX_SILENCE_MS)
  const signal = cancel ? AbortSignal.any([cancel, silence.signal]) : silence.signal
  const body = JSON.stringify({ ...request, identity })
  const init = { method: 'POST', body, signal, unix: socket, proxy: false, verbose: false, keepalive: false }
  try {
    const chunks: Uint8Array[] = []
    for await (const chunk of (await fetch('http://localhost/', init)).body ?? []) {
      chunks.push(chunk)
      timer.refresh()
    }
    return JSON.parse(Buffer.concat(chunks).toString())
  } catch {
    return undefined
  } finally {
    clearTimeout(timer)
  }
}

let hasStarted = false

async function startRelay({ home, route, variables }: Address): Promise<void> {
  if (hasStarted) return
  hasStarted = true
  const { spawn } = await import('node:child_process')
  const env = { ...variables, [HOME_VARIABLE]: home }
  try {
    spawn(process.execPath, ['relay', JSON.stringify(route)], { env, cwd: '/', stdio: 'ignore', detached: true })
      .on('error', () => {})
      .unref()
  } catch {
    // Requests go direct.
  }
}

/** Has the connection opened, without waiting for it. */
export async function warmRelay(address: Address): Promise<void> {
  if (!(await callRelay(address, { task: 'warm' }))) await startRelay(address)
}

/** Sends through the relay. Whatever goes wrong there, `direct` gets the rest of the time. */
export function throughRelay(address: Address, direct: Fetch): Fetch {
  return async (url, init) => {
    const reply = await callRelay(address, { task: 'send', headers: init.headers, body: init.body }, init.signal)
    if (reply?.response) return new Response(reply.response.text || null, reply.response)
    const response = direct(url, init)
    if (!reply && !init.signal?.aborted) void startRelay(address)
    return response
  }
}
