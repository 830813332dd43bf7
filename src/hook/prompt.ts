import { existsSync } from 'node:fs'
import { messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import type { Layers } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { approvalIn, isWaiting } from './approval-codes.ts'
import { type Conversation, removeOldState, type Turn } from './conversation.ts'
import type { Delivery } from './delivery.ts'
import type { Grant } from './grant.ts'
import { once } from './once.ts'

const MAX_REQUEST_CHARS = 100_000
const MARKER = /^[ \t]*\[xiangxin[:：][ \t]*([^\]\n]{1,100})\][ \t\r]*$/gim

const markersIn = (prompt: string): string[] => [...prompt.matchAll(MARKER)].map((found) => (found[1] as string).trim())

/** Stores a turn, once its prompt is let through. Gives a reason to refuse one whose profile cannot be stored. */
export type Commit = (layers: Layers) => string | undefined

/** On a full disk the old value must still go, and its room may then hold the new one. */
function replace(conversation: Conversation, ...[name, value]: ['turn', Turn] | ['request', { text: string }]): void {
  try {
    conversation.write(name, value)
  } catch {
    conversation.remove(name)
    conversation.write(name, value)
  }
}

/** A prompt can hold secrets that masking misses, so it is kept only for a reader. */
function storeRequest(conversation: Conversation, prompt: string, { logs, groups }: Layers): void {
  // One that is there may be another installation's, and must not go stale.
  const hasReader =
    logs.length > 0 ||
    existsSync(conversation.path('request')) ||
    groups.some(({ rules }) => rules.some((rule) => rule.readsRequest))
  if (hasReader) replace(conversation, 'request', { text: mask(prompt).slice(0, MAX_REQUEST_CHARS) })
}

function beginTurn(
  { conversation, event, cwd, notices }: Delivery,
  id: string,
  profiles: string[],
  alsoStore?: (layers: Layers) => void,
): Commit {
  const earlier = conversation.turn
  const turn = { id, start: earlier?.start ?? event.project_dir ?? cwd, profiles }
  conversation.turn = turn
  return (layers) => {
    if (!earlier) removeOldState(conversation.home)
    try {
      replace(conversation, 'turn', turn)
    } catch (error) {
      if (profiles.length > 0)
        return `xiangxin-hook: the profile ${profiles.join(', ')} cannot be activated: ${messageOf(error)}`
      if (earlier?.profiles.length && conversation.read('turn'))
        notices.push(`the profile ${earlier.profiles.join(', ')} stays active: ${messageOf(error)}`)
    }
    attempt(() => alsoStore?.(layers))
    return undefined
  }
}

async function approve({ conversation, env }: Delivery, code: string, isAlways: boolean): Promise<Grant> {
  try {
    return await (await import('./grant.ts')).grant(code, isAlways, env, conversation.session)
  } catch (error) {
    return { notice: `nothing was approved: ${messageOf(error)}`, context: `Nothing was approved: ${messageOf(error)}` }
  }
}

/** Takes in a conversation's start or a prompt. A person's prompt starts a turn or approves a call; any other can only add a profile. */
export async function openTurn(delivery: Delivery): Promise<Commit | undefined> {
  const { conversation, event } = delivery
  if (event.hook_event_name === 'SessionStart') return conversation.turn ? undefined : beginTurn(delivery, '', [])
  const prompt = event.prompt ?? ''
  const echo = conversation.read('stop-reason')?.text
  if (echo && prompt.includes(echo)) event.prompt_origin ??= 'machine'
  const { id = '', profiles = [] } = conversation.turn ?? {}
  const markers = markersIn(prompt)
  if (event.prompt_origin) {
    const adds = event.prompt_origin === 'delegated' && markers.length > 0
    return adds ? beginTurn(delivery, id, [...new Set([...profiles, ...markers])]) : undefined
  }

  const turnId = Math.random().toString(36).slice(2)
  const approval = approvalIn(prompt)
  if (approval?.isExact) {
    // The work goes on, so its profiles, request and calls stay.
    const { notice, context } = await once(delivery, 'approve', () =>
      approve(delivery, approval.code, approval.isAlways),
    )
    delivery.notices.push(notice)
    delivery.contexts.push(context)
    return beginTurn(delivery, turnId, profiles)
  }
  if (approval && isWaiting(conversation.home, approval.code))
    delivery.notices.push(`nothing was approved. To approve, send only these words: approve ${approval.code}`)
  const hasStopped = conversation.read('stopped') !== undefined
  // A No ends the turn with no Stop, and the host drops the context that came with its question.
  const advice = hasStopped ? undefined : conversation.list('asked').at(-1)?.advice
  if (advice) delivery.contexts.push(advice)
  return beginTurn(delivery, turnId, markers, (layers) => {
    // After an interruption, or a prompt typed mid-turn, the calls so far still await their Stop.
    const judged = hasStopped ? (['calls', 'snapshots', 'stopped', 'blocks', 'stop-reason'] as const) : []
    for (const name of [...judged, 'asked' as const]) conversation.remove(name)
    storeRequest(conversation, prompt, layers)
  })
}
