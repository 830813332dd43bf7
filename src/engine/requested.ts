// Under `send_prompts`, before judge-shell stops a call, the model is asked whether the user wanted it.
import type { Fields } from '../base/event.ts'
import { unrequestedRule } from '../packs/compiled-questions.ts'
import type { Rule } from '../rules/language/rule.ts'
import { tunedRules } from '../rules/language/thresholds.ts'
import type { TimedContext } from './context.ts'
import type { RequestTrace } from './decision.ts'
import { inquire } from './inquire.ts'
import { awaitsAnswers, openTrial, type Trial, weigh } from './trial.ts'

/** If the user asked for the call, `deny` becomes `ask`, and `ask` is dropped. Without an answer, the stop stands. */
export async function softenIfRequested(
  stopping: Trial[],
  context: TimedContext,
  facts: Fields,
  started: number,
): Promise<RequestTrace[]> {
  const [{ group, event, effects, selection, command }] = stopping as [Trial]
  const { thresholds, timeout_ms } = group.settings
  const [rule] = tunedRules({ source: 'judge-outward', rules: [unrequestedRule()] }, thresholds) as [Rule]
  const unrequested = openTrial({ rule, group, event, effects, selection, command }, context, facts)
  await weigh([unrequested])
  if (!awaitsAnswers(unrequested)) return []
  const deadline = Math.min(context.deadline ?? Infinity, started + timeout_ms)
  const requests = await inquire([[unrequested]], { ...context, deadline })
  for (const trial of stopping) {
    trial.answers = { ...trial.answers, ...unrequested.answers }
    if (unrequested.truth !== false) continue
    if (trial.rule.then === 'deny') trial.rule = { ...trial.rule, then: 'ask' }
    else trial.skipped = 'the model found that the user asked for this'
  }
  return requests
}
