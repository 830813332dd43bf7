import { isStop } from '../base/event.ts'
import type { Decision } from '../engine/decision.ts'
import { evaluateRules, withRules } from '../engine/evaluate.ts'
import type { RuleGroup } from '../rules/language/rule.ts'
import type { Judged } from '../store/log.ts'
import { settleAsking } from './approval.ts'
import type { Delivery } from './delivery.ts'
import { fitVerdict } from './fit.ts'
import { aside, deliver, tellAboutRules } from './notices.ts'
import type { Opened } from './open.ts'
import { limitBlocks } from './stop.ts'

/** What became of a decision. */
export type Settled = Pick<Judged, 'outcome' | 'lifted' | 'code'>

/** A Stop rule may have used up its `max_blocks`, and the user may have approved the call. */
async function whatStands(
  delivery: Delivery,
  decision: Decision,
  groups: RuleGroup[],
): Promise<Pick<Judged, 'decision' | 'lifted' | 'code'>> {
  if (isStop(delivery.event.hook_event_name)) {
    const left = await limitBlocks(delivery, decision, groups)
    return { decision: left, lifted: left.action === decision.action ? undefined : 'max_blocks' }
  }
  const { isApproved, ...asked } = await settleAsking(delivery, decision, groups)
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
  const { decision, lifted, code } = await whatStands(delivery, ruled, opened.groups)
  if (isStop(event.hook_event_name) && decision.action !== 'deny')
    await aside(delivery, () => runWhenDone(delivery, opened))
  const fitted = fitVerdict(decision, event.hook_event_name, host)
  // A prompt that is blocked starts no turn and ends no profile.
  const reason = fitted.action ? undefined : opened.commitTurn?.(opened.layers)
  const final = reason ? fitVerdict({ ...decision, action: 'deny', reason }, event.hook_event_name, host) : fitted
  const outcome = (await aside(delivery, () => deliver(delivery, final))) ?? final
  return { outcome, lifted: lifted ?? (opened.isPaused ? 'paused' : undefined), code }
}
