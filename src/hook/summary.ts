import { callInput, type HookEvent } from '../base/event.ts'
import { mask } from '../secrets/mask.ts'

/** A call as the user is shown it, masked: a shell's command, or else the tool and its `subject` or its arguments. */
export function callSummary(event: HookEvent, subject = event.tool_input?.patch): string {
  const command = callInput(event)
  if (typeof command === 'string') return mask(command)
  const about =
    typeof subject === 'string' ? mask(subject) : JSON.stringify(mask(event.native_input ?? event.tool_input))
  return `${event.tool_name} ${about}`
}
