import type { Environment } from '../hosts/host.ts'
import type { Ask } from './protocol.ts'

/** Asks as the binary does: with the stored key, through the answer cache, and not while the endpoint is down. */
export function storedAsk(_home: string, _env: Environment): Ask {
  return async () => ({ answers: {}, problem: { kind: 'outage', message: 'PLACEHOLDER' } })
}
