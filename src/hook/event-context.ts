import { timeBudget } from '../base/deadline.ts'
import { isBeforeTool, isStop } from '../base/event.ts'
import { attempt } from '../base/files.ts'
import type { Place } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { Context } from '../engine/context.ts'
import type { ActiveProfile } from '../rules/language/rule.ts'
import { effectsWithoutCall, liveContext } from './context.ts'
import { requestsIn } from './conversation.ts'
import type { Delivery } from './delivery.ts'
import { once } from './once.ts'
import { turnSoFar } from './stop.ts'
import { journalOf } from './turns.ts'
import { type Assessor, assessor } from './unsaved.ts'
import { notedLines } from './watched-lines.ts'

export type EventContext = Context & { assess: Assessor }

/** The effects of the event's call or turn, and of each rewritten form of the call. Each is worked out once. */
function effectsFor(delivery: Delivery, analyse: Context['effects']): Context['effects'] {
  const { event } = delivery
  let own: Effects | undefined
  if (isBeforeTool(event.hook_event_name)) own = analyse(event)
  if (isStop(event.hook_event_name)) {
    const turn = turnSoFar(delivery)
    event.turn_tools = turn.tools
    own = turn.effects
  }

  function ownEffects(): Effects {
    own ??= attempt(() => analyse(event))
    // A call that could not be read still has a result to judge.
    own ??= { ...effectsWithoutCall(event), opaque: true, readonly: false }
    return own
  }

  const rewritten = new Map<string, Effects>()
  return (call) => {
    if (call.tool_input === event.tool_input) return ownEffects()
    const key = JSON.stringify(call.tool_input)
    if (!rewritten.has(key)) rewritten.set(key, analyse(call))
    return rewritten.get(key) as Effects
  }
}

/** The live context, held to this event's time and with what its conversation knows. */
export function eventContext(delivery: Delivery, place: Place, profiles: ActiveProfile[]): EventContext {
  const { conversation, deadline } = delivery
  const live = liveContext(place, delivery.env, delivery.ask)
  const timed = timeBudget()
  const assess = assessor(place, live.world, journalOf(delivery))
  let checks = 0
  return {
    ...live,
    profiles,
    language: delivery.language,
    facts: notedLines(conversation, delivery.event),
    deadline,
    timed,
    assess: (effects) => timed(() => assess(effects)),
    losses: (effects) => timed(() => assess(effects))?.losses ?? [],
    get userRequests() {
      return requestsIn(conversation)
    },
    effects: effectsFor(delivery, (call) => timed(() => live.effects(call))),
    run: (argv, options) => once(delivery, [checks++, argv, options.cwd], () => live.run(argv, options)),
  }
}
