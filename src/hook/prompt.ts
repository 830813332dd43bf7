import { existsSync } from 'node:fs'
import { messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { say } from '../base/language.ts'
import { didYouMean } from '../base/suggest.ts'
import { KEPT_REQUESTS } from '../engine/context.ts'
import { PROFILE_PACKS } from '../packs/compiled.ts'
import { type Layers, userLanguage } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { type Approval, approvalIn, isWaiting } from './approval-codes.ts'
import { type Conversation, removeOldState, requestsIn, type Turn } from './conversation.ts'
import type { Delivery } from './delivery.ts'
import { can } from './fit.ts'
import type { Grant } from './grant.ts'
import { once } from './once.ts'
import { AWAY, isKnownProfile, markersIn, nearMarkersIn } from './profiles.ts'

const MAX_REQUEST_CHARS = 100_000
const MAX_NEAR_MARKERS = 3

/** Stores a turn, once its prompt is let through. Gives a reason to refuse one whose profile cannot be activated. */
export type StoreTurn = (layers: Layers) => string | undefined

/** On a full disk the old value must still go, and its room may then hold the new one. */
function replace(
  conversation: Conversation,
  ...[name, value]: ['turn', Turn] | ['request', { text: string; earlier: string[] }]
): void {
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
    groups.some(({ rules, settings }) => settings.send_prompts || rules.some((rule) => rule.readsRequest))
  if (!hasReader) return
  const earlier = requestsIn(conversation).slice(1 - KEPT_REQUESTS)
  replace(conversation, 'request', { text: mask(prompt).slice(0, MAX_REQUEST_CHARS), earlier })
}

function beginTurn(
  delivery: Delivery,
  id: string,
  profiles: string[],
  alsoStore?: (layers: Layers) => void,
): StoreTurn {
  const { conversation, event, cwd, notices } = delivery
  const earlier = conversation.turn
  const turn = { id, start: earlier?.start ?? event.project_dir ?? cwd, profiles }
  conversation.turn = turn
  return (layers) => {
    const refusal = unknownProfile(delivery, markersIn(event.prompt ?? ''), layers)
    if (refusal) return refusal
    if (!earlier) removeOldState(conversation.home)
    try {
      replace(conversation, 'turn', turn)
    } catch (error) {
      if (profiles.length > 0)
        return `xiangxin-hook: the profile ${profiles.join(', ')} cannot be activated: ${messageOf(error)}`
      if (earlier?.profiles.length && conversation.read('turn'))
        notices.push(
          say(
            delivery.language,
            `the profile ${earlier.profiles.join(', ')} stays active: ${messageOf(error)}`,
            `${earlier.profiles.join('、')} 模式仍然生效：${messageOf(error)}`,
          ),
        )
    }
    attempt(() => alsoStore?.(layers))
    return undefined
  }
}

/** A prompt that asks for a profile must not run without it. Where a host cannot refuse prompts, the user gets a notice. */
function unknownProfile({ host, language }: Delivery, markers: string[], { groups }: Layers): string | undefined {
  const name = markers.find((it) => !isKnownProfile(groups, it))
  if (name === undefined || !can(host, 'UserPromptSubmit', 'deny')) return undefined
  const known = [AWAY, ...PROFILE_PACKS, ...groups.flatMap(({ rules }) => rules.flatMap((rule) => rule.profile ?? []))]
  const refusal = say(
    language,
    `no rule in force has the profile "${name}", so this prompt was not sent.`,
    `生效的规则中没有“${name}”模式，因此这条消息没有发送。`,
  )
  return `xiangxin-hook: ${refusal}${didYouMean(name, known)}`
}

function tellAboutNearMarkers(delivery: Delivery, prompt: string): void {
  for (const name of nearMarkersIn(prompt).slice(0, MAX_NEAR_MARKERS)) {
    const marker = `[xiangxin: ${name}]`
    const english = `the profile "${name}" is not active. To activate it, put this, with plain square brackets, on a line of its own: ${marker}`
    delivery.notices.push(
      say(delivery.language, english, `“${name}”模式未启用。要启用，请用半角方括号单独写一行：${marker}`),
    )
  }
}

async function approve({ conversation, env }: Delivery, approval: Approval): Promise<Grant> {
  const language = await userLanguage(env)
  try {
    return await (await import('./grant.ts')).grant(approval, env, language, conversation.session)
  } catch (error) {
    const notice = say(language, 'nothing was approved: ', '没有批准任何调用：') + messageOf(error)
    return { notice, context: `Nothing was approved: ${messageOf(error)}` }
  }
}

function tellHowToApprove({ conversation, notices, language }: Delivery, { code }: Approval): void {
  if (!isWaiting(conversation.home, code)) return
  const english = `nothing was approved. To approve, send only these words: approve ${code}`
  notices.push(say(language, english, `没有批准任何调用。要批准，请只发送：批准 ${code}`))
}

/** Takes in a conversation's start or a prompt. A person's prompt starts a turn or approves a call; any other can only add a profile. */
export async function openTurn(delivery: Delivery): Promise<StoreTurn | undefined> {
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
    const { notice, context } = await once(delivery, 'approve', () => approve(delivery, approval))
    delivery.notices.push(notice)
    delivery.contexts.push(context)
    return beginTurn(delivery, turnId, profiles)
  }
  const hasStopped = conversation.read('stopped') !== undefined
  // A No ends the turn with no Stop, and the host drops the context that came with its question.
  const advice = hasStopped ? undefined : conversation.list('asked').at(-1)?.advice
  if (advice) delivery.contexts.push(advice)
  return beginTurn(delivery, turnId, markers, (layers) => {
    tellAboutNearMarkers(delivery, prompt)
    if (approval) tellHowToApprove(delivery, approval)
    // After an interruption, or a prompt typed mid-turn, the calls so far still await their Stop.
    const judged = hasStopped ? (['calls', 'stopped', 'blocks', 'stop-reason'] as const) : []
    for (const name of [...judged, 'asked' as const]) conversation.remove(name)
    storeRequest(conversation, prompt, layers)
  })
}
