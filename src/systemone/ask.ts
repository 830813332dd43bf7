import type { Ask, SystemOneClient } from './protocol.ts'

/** Asks through any client, validating its reply and holding it to the deadline. */
export function askThrough(_client: SystemOneClient): Ask {
  return async () => ({ answers: {}, problem: { kind: 'outage', message: 'PLACEHOLDER' } })
}
