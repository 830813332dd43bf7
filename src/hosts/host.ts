import type { Fields, HookEvent } from '../base/event.ts'
import type { Environment } from '../base/world.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'

/** A host that calls the binary: JSON in, JSON out. */
export interface Host extends HostTraits {
  /** The event in a payload, or nothing for one that we have no use for. Throws a `Failure` for a malformed one. */
  read(payload: Fields, env: Environment): HookEvent | undefined
  /** What to print, if anything. After malformed input, `payload` may be empty. */
  reply(outcome: Outcome, event: HookEvent, payload: Fields): Fields | undefined
}
