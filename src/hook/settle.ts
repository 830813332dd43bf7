import { isStop } from '../base/event.ts'
import type { Decision } from '../engine/decision.ts'
import { evaluateRules, withRules } from '../engine/evaluate.ts'
import type { Judged } from '../store/log.ts'
import { settleAsking } from './approval.ts'
import type { Delivery } from './delivery.ts'
import { fitVerdict } from './fit.ts'
import { aside, deliver, tellAboutRules } from './notices.ts'
import type { Opened } from './open.ts'
import { limitBlocks } from './stop.ts'

/** What became of a decision. */
export type Settled = Pick<Judged, 'outcome' | 'lifted' | 'id' | 'code'>

/** A Stop rule may have used up its `max_blocks`, and the user may have approved the call. */
async function whatStands(
  delivery: Delivery,
  decision: Decision,
  opened: Opened,
): Promise<Pick<Judged, 'decision' | 'lifted' | 'id' | 'code'>> {
  if (isStop(delivery.event.hook_event_name)) {
    const left = await limitBlocks(delivery, decision, opened.groups)
    return { decision: left, lifted: left.action === decision.action ? undefined : 'max_blocks' }
  }
  const { isApproved, ...asked } = (await aside(delivery, () => settleAsking(delivery, decision, opened))) ?? {
    decision,
  }
  return { ...asked, lifted: isApproved ? 'approved' : undefined }
}

/** Runs the `when_done` rules, now that nothing sends the agent back. */
async function runWhenDone(delivery: Delivery, { groups, context }: Opened): Promise<void> {
  const due = withRules(groups, (rule) => rule.when_done === true)
  if (due.some(({ rules }) => rules.length > 0))
    tellAboutRules(delivery, await evaluateRules(delivery.event, due, context))
}

/** Turns the rules' decision into what this host is told. */
export async function settle(delivery: Delivery, opened: Opened, ruled: Decision): Promise<Settled> {
  const { event, host } = delivery
  const { decision, lifted, id, code } = await whatStands(delivery, ruled, opened)
  if (isStop(event.hook_event_name) && decision.action !== 'deny')
    await aside(delivery, () => runWhenDone(delivery, opened))
  const fitted = fitVerdict(decision, event.hook_event_name, host, delivery.language)
  // A prompt that is blocked starts no turn and ends no profile.
  const reason = fitted.action ? undefined : opened.commitTurn?.(opened.layers)
  const final = reason ? fitVerdict({ ...decision, action: 'deny', reason }, event.hook_event_name, host) : fitted
  const outcome = (await aside(delivery, () => deliver(delivery, final))) ?? final
  const wasSpared = ruled.trace.rules.some((it) => it.action && it.shadow && opened.pausedRules.includes(it.rule))
  return { outcome, lifted: lifted ?? (opened.isPaused || wasSpared ? 'paused' : undefined), id, code }
}
