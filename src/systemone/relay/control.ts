import { attempt } from '../../base/files.ts'
import type { Environment } from '../../base/world.ts'
import { storedAccess } from '../access.ts'
import { addressOf } from './address.ts'
import { callRelay, warmRelay } from './client.ts'

const addressFor = (home: string, env: Environment, baseUrl?: string) =>
  attempt(() => addressOf(home, storedAccess(home, env, baseUrl), env))

/** Opens the connection that the coming turn's model rules will use. */
export async function warmConnection(home: string, env: Environment, baseUrl?: string): Promise<void> {
  const address = addressFor(home, env, baseUrl)
  if (address) await warmRelay(address)
}

/** For `doctor`. It starts nothing. */
export async function describeRelay(home: string, env: Environment, baseUrl?: string): Promise<string> {
  const address = addressFor(home, env, baseUrl)
  if (!address) return 'no relay is used here'
  const reply = await callRelay(address, { task: 'ping' })
  return reply ? `the relay is running as process ${reply.pid}` : 'the relay starts when needed'
}
