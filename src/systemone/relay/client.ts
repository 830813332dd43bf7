import { mkdirSync, rmSync, statSync } from 'node:fs'
import { attempt, claim, HOME_VARIABLE } from '../../base/files.ts'
import type { Fetch } from '../fetch.ts'
import { type Address, isPrivate } from './address.ts'

/** While it waits for the server, the relay sends a space this often. */
export const HEARTBEAT_MS = 50
const MAX_MISSED_BEATS = 5
const MAX_START_MS = 10_000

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

/** Of hooks that race, one starts the relay. If that fails, none tries again for a while. */
function claimStart({ folder, starting }: Address): boolean {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (!isPrivate(folder)) return false
  const earlier = statSync(starting, { throwIfNoEntry: false })
  if (earlier && Math.abs(Date.now() - earlier.mtimeMs) > MAX_START_MS) rmSync(starting)
  return claim(starting)
}

async function startRelay(address: Address): Promise<void> {
  if (!attempt(() => claimStart(address))) return
  const { spawn } = await import('node:child_process')
  const args = ['relay', JSON.stringify(address.route)]
  const env = { ...address.variables, [HOME_VARIABLE]: address.home }
  const relay = attempt(() => spawn(process.execPath, args, { env, cwd: '/', stdio: 'ignore', detached: true }))
  // Without it, requests go direct.
  relay?.on('error', () => {}).unref()
}

/** Has the connection opened, without waiting for it. */
export async function warmRelay(address: Address): Promise<void> {
  if (!(await callRelay(address, { task: 'warm' }))) await startRelay(address)
}

/** Sends through the relay. Once anything goes wrong there, `direct` gets the rest of the time, and any retries. */
export function throughRelay(address: Address, direct: Fetch): Fetch {
  let hasFailed = false
  return async (url, init) => {
    if (hasFailed) return direct(url, init)
    const reply = await callRelay(address, { task: 'send', headers: init.headers, body: init.body }, init.signal)
    if (reply?.response) return new Response(reply.response.text || null, reply.response)
    hasFailed = true
    const response = direct(url, init)
    if (!reply && !init.signal?.aborted) void startRelay(address)
    return response
  }
}
