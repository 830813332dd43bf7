import type { HookEvent } from '../event.ts'
import type { Effects, Place } from './effects.ts'

/** What the event's tool call would do. Throws a `Failure` for a shell call with no command, or past a limit. */
export function analyse(_event: HookEvent, _place: Place): Effects {
  return { commands: [], reads: [], writes: [], deletes: [], opaque: true, readonly: false } // PLACEHOLDER
}
