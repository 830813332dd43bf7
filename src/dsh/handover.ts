import type { HookEvent } from '../base/event.ts'
import { homeOf } from '../base/files.ts'
import type { Outcome } from '../engine/outcome.ts'
import { openConversation } from '../hook/conversation.ts'
import type { HookOptions } from '../hook/open.ts'

/** Tools that start another program's agent. `subagent` and `subagent_fork` stay in this process. */
const EXTERNAL = /^subagent_(?!fork$)/

/**
 * Such a child is a conversation of its own, which a profile reaches only by a line in its task.
 * dsh lets us change no argument, so a task without those lines is refused.
 */
export function refusalOfHandover(event: HookEvent, { env, profiles = [] }: HookOptions): Outcome | undefined {
  if (event.hook_event_name !== 'PreToolUse' || !EXTERNAL.test(event.tool_name ?? '')) return undefined
  const marked = openConversation(homeOf(env), event.session_id ?? '').turn?.profiles ?? []
  const lines = String(event.tool_input?.prompt).split(/\r?\n/)
  const markers = [...new Set([...profiles, ...marked])].map((name) => `[xiangxin: ${name}]`)
  if (markers.every((marker) => lines.includes(marker))) return undefined
  const advice = 'The rules of this step must hold in the sub-agent too. Call again, with these lines starting the task'
  return { action: 'deny', reason: `xiangxin-hook: ${advice}:\n${markers.join('\n')}` }
}
