import { isBeforeTool, isStop } from '../base/event.ts'
import { listensTo } from '../engine/candidates.ts'
import type { Decision } from '../engine/decision.ts'
import { restricts } from '../rules/language/rule.ts'
import { someRule } from '../rules/load/layers.ts'
import { writeLog } from '../store/log.ts'
import { writeStop } from '../store/stops.ts'
import { stopId } from './approval.ts'
import type { Delivery } from './delivery.ts'

import type { Opened } from './open.ts'
import type { Settled } from './settle.ts'

/** Keeps a stop and writes the logs. Gives what went wrong with those. */
export function record(delivery: Delivery, opened: Opened, decision: Decision, settled: Settled): string[] {
  const { event, conversation } = delivery
  const { layers, profiles, context, config } = opened
  const name = event.hook_event_name
  const judged = { event, decision, ...settled, profiles, config }
  if (isBeforeTool(name) && restricts(settled.outcome.action)) writeStop(conversation.home, stopId(delivery), judged)
  if (layers.logs.length === 0 || !someRule(layers, (rule) => listensTo(rule, name))) return []
  // With these, `replay` can try rules that do not exist yet.
  if (event.tool_name || isStop(name)) decision.trace.effects ??= context.effects(event)
  return writeLog(layers.logs, { ...judged, userRequest: context.userRequest })
}
