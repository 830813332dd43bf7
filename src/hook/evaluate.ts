import { isBeforeTool, isGate, isStop, withInput } from '../base/event.ts'
import type { Effects } from '../calls/effects.ts'
import type { Decision } from '../engine/decision.ts'
import { evaluateRules, withRules } from '../engine/evaluate.ts'
import { withUncopied } from '../losses/loss.ts'
import { isRefusal } from '../rules/language/rule.ts'
import { PROBE } from '../store/log.ts'
import type { Delivery } from './delivery.ts'
import { withUnloadedRules } from './in-force.ts'
import { aside, tellAboutRules } from './notices.ts'
import type { Opened } from './open.ts'
import { awaitCheckpoint } from './turns.ts'
import { type Keeping, keepCopies } from './unsaved.ts'

export interface Evaluated {
  decision: Decision
  keeping?: Keeping
}

async function decisionOf(delivery: Delivery, { layers, groups, isPaused, context }: Opened): Promise<Decision> {
  const { event } = delivery
  const due = isStop(event.hook_event_name) ? withRules(groups, (rule) => !rule.when_done) : groups
  const decision = await evaluateRules(event, due, context)
  await aside(delivery, () => tellAboutRules(delivery, decision))
  if (!isBeforeTool(event.hook_event_name)) return decision
  return withUnloadedRules(decision, layers, context.effects(event), isPaused)
}

/** Copies what a call would lose, unless the rules refuse it. */
function keepFor(delivery: Delivery, { layers, context }: Opened, { action, input }: Decision): Keeping | undefined {
  const { event } = delivery
  if (!isGate(event.hook_event_name) || isRefusal(action)) return undefined
  const effects = context.effects(withInput(event, input))
  const assessment = context.assess(effects)
  return assessment && keepCopies(delivery, layers, effects, assessment)
}

/** What the rules decide. If somebody else's work could not be copied, they decide again with that known. */
export async function evaluateEvent(delivery: Delivery, opened: Opened): Promise<Evaluated> {
  const { event } = delivery
  const { layers, context } = opened
  // The test call of `install` and `doctor` begins no turn.
  if (isGate(event.hook_event_name) && event.tool_input?.command !== PROBE)
    await aside(delivery, () => awaitCheckpoint(delivery, layers, context.effects(event)))
  const decision = await decisionOf(delivery, opened)
  const keeping = keepFor(delivery, opened, decision)
  const uncopied = keeping?.uncopied.flatMap(({ path, isOwn }) => (isOwn ? [] : path)) ?? []
  if (uncopied.length === 0) return { decision, keeping }
  const losses = (effects: Effects) => withUncopied(context.losses(effects), uncopied)
  return { decision: await decisionOf(delivery, { ...opened, context: { ...context, losses } }), keeping }
}
