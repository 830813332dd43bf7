import { type HookEvent, isBeforeTool, isGate, isStop } from '../base/event.ts'
import { causeOf } from '../base/failure.ts'
import { say, type UserLanguage } from '../base/language.ts'
import { printable } from '../base/printable.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'
import { RESIDENT_VARIABLE } from '../install/hook-arguments.ts'
import { isRefusal } from '../rules/language/rule.ts'
import type { Layers } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { CARRY_ON } from './approval.ts'
import { type Delivery, receive } from './delivery.ts'
import { evaluateEvent } from './evaluate.ts'
import { can } from './fit.ts'
import { hookNeededEvents } from './needed-events.ts'
import { aside, withLateNotices } from './notices.ts'
import { type HookOptions, layersAhead, open } from './open.ts'
import { activeProfiles, isAway } from './profiles.ts'
import { record } from './record.ts'
import { remember } from './remember.ts'
import { tendResident } from './resident.ts'
import { settle } from './settle.ts'
import { markCall, stopSkipping } from './skip-marker.ts'

async function judge(delivery: Delivery, options: HookOptions): Promise<Outcome> {
  const opened = await open(delivery, options)
  const { decision, keeping } = await evaluateEvent(delivery, opened)
  const settled = await settle(delivery, opened, decision)
  const kept = await aside(delivery, () => remember(delivery, opened, settled.outcome, keeping))
  const unrecorded = await aside(delivery, () => record(delivery, opened, decision, settled))
  const isRefused = isRefusal(settled.outcome.action)
  const ahead: [Layers, ...Layers[]] = isRefused ? [opened.layers] : await layersAhead(delivery, opened)
  await aside(delivery, () => hookNeededEvents(delivery, options.named ?? delivery.host.name, ahead))
  // No side step: if this fails, the rules after the call might be skipped.
  if (!isRefused) markCall(delivery, ahead, Boolean(opened.config))
  if (options.env[RESIDENT_VARIABLE]) await aside(delivery, () => tendResident(delivery, opened, options))
  return withLateNotices(delivery, settled.outcome, [...(kept ?? []), ...(unrecorded ?? [])])
}

/** One event from start to end. Never rejects. */
export async function handle(given: HookEvent, host: HostTraits, options: HookOptions): Promise<Outcome> {
  const event = { ...given, host: host.name }
  let delivery: Delivery | undefined
  try {
    delivery = receive(event, host, options.env)
    return await judge(delivery, options)
  } catch (error) {
    if (delivery) stopSkipping(delivery)
    const outcome = unjudged(event, host, error, delivery?.language)
    const profiles = activeProfiles(options.env, options.profiles, delivery?.conversation.turn?.profiles)
    const cannotWait = outcome.action === 'ask' && isAway(profiles)
    return cannotWait ? { action: 'deny', reason: `${outcome.reason}\n${CARRY_ON}` } : outcome
  }
}

/** The outcome for an event that could not be judged: it asks or refuses before a tool call, and elsewhere only warns. */
export function unjudged(event: HookEvent, host: HostTraits, error: unknown, language?: UserLanguage): Outcome {
  const name = event.hook_event_name
  const [subject, inChinese] = isBeforeTool(name) ? ['call', '这次调用'] : ['event', '这个事件']
  const lead = say(language, `could not judge this ${subject}: `, `无法判断${inChinese}：`)
  const text = printable(mask(`xiangxin-hook ${lead}${causeOf(error)}`))
  if (isGate(name)) return { action: can(host, name, 'ask') ? 'ask' : 'deny', reason: text }
  const warnsModel = can(host, name, 'context') && !isStop(name)
  return { notice: can(host, name, 'notice') ? text : undefined, context: warnsModel ? text : undefined }
}
