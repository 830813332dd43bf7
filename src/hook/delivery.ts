import type { HookEvent } from '../base/event.ts'
import { homeOf } from '../base/files.ts'
import { languageOfLocale, type UserLanguage } from '../base/language.ts'
import type { Environment } from '../base/world.ts'
import type { HostTraits } from '../engine/outcome.ts'
import type { Ask } from '../systemone/protocol.ts'
import { storedAsk } from '../systemone/stored.ts'
import { type Conversation, openConversation } from './conversation.ts'
import { keptDirectory } from './directory.ts'

/** The timeout that `install` gives a host. We finish within nine tenths of it, since a timeout lets the tool run. */
const HOST_SECONDS = 600

/** One arrival of an event, with all that the pipeline's steps share. */
export interface Delivery {
  event: HookEvent
  host: HostTraits
  env: Environment
  cwd: string
  /** The locale's, until `open` has read the user's rule file. */
  language: UserLanguage
  conversation: Conversation
  ask: Ask
  /** On the `Date.now()` clock: when it arrived, and when the host would stop waiting. */
  arrived: number
  deadline: number
  /** For the user, and for the model, from steps other than the rules. */
  notices: string[]
  contexts: string[]
}

/** Places an event in its conversation and its folder. */
export function receive(event: HookEvent, host: HostTraits, env: Environment): Delivery {
  const reported = event.cwd || event.project_dir || process.cwd()
  const start = event.project_dir ?? reported
  const conversation = openConversation(homeOf(env), event.session_id || `${host.name} ${start}`)
  const kept = keptDirectory(event, host, conversation)
  if (kept) Object.assign(event, { cwd: kept, project_dir: start })
  // Before any text is masked, since this also teaches `mask` the user's keys.
  const ask = storedAsk(conversation.home, env)
  const arrived = Date.now()
  const deadline = arrived + (host.maxSeconds ?? HOST_SECONDS) * 1000 * 0.9
  const language = languageOfLocale(env)
  return {
    event,
    host,
    env,
    cwd: kept ?? reported,
    language,
    conversation,
    ask,
    arrived,
    deadline,
    notices: [],
    contexts: [],
  }
}

/** The turn that an event belongs to: ours if we saw its prompt, or else the host's. */
export const turnOf = ({ conversation, event }: Delivery): string =>
  conversation.turn?.id || String(event.prompt_id ?? event.turn_id ?? '')
