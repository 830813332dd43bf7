import { type EventName, isAfterTool, isBeforeTool, isStop } from '../base/event.ts'
import { say, type UserLanguage } from '../base/language.ts'
import type { Decision } from '../engine/decision.ts'
import type { Capability, HostTraits, Outcome } from '../engine/outcome.ts'
import type { Action } from '../rules/language/rule.ts'

/**
 * What stands in for an action. `approval`: a deny that the user can lift once. `later`: said at the next event
 * that can carry it. `warn`: the model and the user are told. `nothing`: the host goes on as it would without us.
 */
export type Fallback = Action | 'approval' | 'later' | 'warn' | 'nothing'

export const can = (host: HostTraits, event: string, capability: Capability): boolean =>
  host.can[event as EventName]?.includes(capability) ?? false

/** What a host really does for an action: the action itself, or else the next stricter thing. */
export function fallbackFor(action: Action, event: string, host: HostTraits): Fallback {
  if (can(host, event, action)) return action
  if (action === 'allow' || (action === 'ask' && event === 'PermissionRequest')) return 'nothing'
  if (action === 'context') return 'later'
  // A deny on Stop is the opposite of halting.
  if (action === 'halt' && isStop(event)) return 'warn'
  if (can(host, event, 'deny')) return action === 'ask' ? 'approval' : 'deny'
  return isAfterTool(event) && can(host, event, 'replace') ? 'replace' : 'warn'
}

export const paragraphs = (...texts: (string | undefined | false)[]): string | undefined =>
  [...new Set(texts)].filter(Boolean).join('\n\n') || undefined

function subjectOf(event: string): string {
  if (isAfterTool(event)) return 'result'
  if (isBeforeTool(event)) return 'call'
  return event === 'UserPromptSubmit' ? 'prompt' : 'step'
}

/** A verdict that the host cannot enforce, as words to the user and the model. */
function asWarning(
  reason: string | undefined,
  context: string | undefined,
  event: string,
  host: HostTraits,
  language?: UserLanguage,
): Outcome {
  if (isStop(event)) return { notice: reason }
  const warning = `A rule objects to this ${subjectOf(event)}, which ${host.name} gives no way to hold back.`
  const notice = say(language, `${warning} ${reason}`, `有规则不允许这一步，但 ${host.name} 无法拦下它。${reason}`)
  return { context: paragraphs(context, `${warning} Do not act on it.\n${reason}`), notice }
}

/** The decision in terms that the host honours. An `ask` that needs an approval code has been dealt with before. */
export function fitVerdict(
  { action, reason, input, context, fired }: Decision,
  event: string,
  host: HostTraits,
  language?: UserLanguage,
): Outcome {
  const outcome: Outcome = { context: paragraphs(...context) }
  if (input && fallbackFor('rewrite', event, host) !== 'rewrite') {
    const rule = fired.find((it) => it.action === 'rewrite')?.rule
    const advice = `Make this call again with these arguments instead: ${JSON.stringify(input)} (xiangxin rule: ${rule})`
    return { ...outcome, action: 'deny', reason: advice }
  }
  if (input) outcome.input = input
  if (!action || action === 'rewrite') return outcome

  const fallback = fallbackFor(action, event, host)
  if (fallback === 'nothing') return outcome
  if (fallback === 'warn') return asWarning(reason, outcome.context, event, host, language)
  const fitted = (fallback === 'approval' ? 'deny' : fallback) as Outcome['action']
  const isHaltRefused = action === 'halt' && fitted !== 'halt'
  return {
    ...outcome,
    action: fitted,
    reason: isHaltRefused ? `${reason}\nStop now, and tell the user why.` : reason || '(no output)',
  }
}
