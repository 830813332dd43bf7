import { isGate, withInput } from '../base/event.ts'
import type { Outcome } from '../engine/outcome.ts'
import { isRefusal } from '../rules/language/rule.ts'
import { someRule } from '../rules/load/layers.ts'
import type { Delivery } from './delivery.ts'
import { noteDirectory } from './directory.ts'
import type { Opened } from './open.ts'
import { noteCall, watchesCalls } from './stop.ts'
import { followTurn } from './turns.ts'
import { type Keeping, settleCopies } from './unsaved.ts'
import { noteWatchedLines, watchesLines } from './watched-lines.ts'

async function noteMadeCall(delivery: Delivery, { layers, context }: Opened, { input }: Outcome): Promise<void> {
  const { event, conversation } = delivery
  const call = withInput(event, input)
  const effects = () => context.effects(call)
  if (someRule(layers, watchesCalls)) noteCall(delivery, effects())
  if (!isGate(event.hook_event_name)) return
  if (someRule(layers, watchesLines)) await noteWatchedLines(conversation, call, layers.groups, context)
  noteDirectory(delivery, effects)
}

/** Keeps what later events, and `undo`, need of a call that goes ahead. Gives what to tell the user. */
export async function remember(
  delivery: Delivery,
  opened: Opened,
  outcome: Outcome,
  keeping?: Keeping,
): Promise<string[]> {
  const name = delivery.event.hook_event_name
  const isRefused = isRefusal(outcome.action)
  if (name === 'PostToolUse' || (isGate(name) && !isRefused)) await noteMadeCall(delivery, opened, outcome)
  const verdict = isRefused ? 'refused' : outcome.action === 'ask' ? 'asked' : 'passed'
  const { notices = [], note } = keeping ? settleCopies(delivery, keeping, verdict) : { note: undefined }
  return [...notices, ...(await followTurn(delivery, opened, outcome, note))]
}
