import type { HookEvent } from '../base/event.ts'
import type { Environment } from '../base/world.ts'
import type { HostTraits } from '../engine/outcome.ts'
import type { Ask } from '../systemone/protocol.ts'
import type { Conversation } from './conversation.ts'

/** One arrival of an event, with all that the pipeline's steps share. */
export interface Delivery {
  event: HookEvent
  host: HostTraits
  env: Environment
  cwd: string
  conversation: Conversation
  ask: Ask
  /** On the `Date.now()` clock: when it arrived, and when the host would stop waiting. */
  arrived: number
  deadline: number
  /** For the user, and for the model, from steps other than the rules. */
  notices: string[]
  contexts: string[]
}

/** The turn that an event belongs to: ours if we saw its prompt, or else the host's. */
export const turnOf = ({ conversation, event }: Delivery): string =>
  conversation.turn?.id || String(event.prompt_id ?? event.turn_id ?? '')
