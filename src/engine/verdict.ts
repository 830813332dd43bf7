import type { Fields } from '../base/event.ts'
import { type Decision, type Fired, type RuleTrace, strictness, type Trace, type Verdict } from './decision.ts'

const UNSTATED: Record<string, string> = {
  allow: 'Approved.',
  ask: "This needs the user's confirmation.",
  deny: 'Refused.',
  halt: 'Stopped.',
}

const MAX_REASONS = 10

/** What the traced rules did, those in shadow aside. */
export const firedIn = (traces: RuleTrace[]): Fired[] =>
  traces.flatMap(({ rule, action, message = '', shadow }) => (action && !shadow ? [{ rule, action, message }] : []))

/** The decision that the fired rules add up to: the strictest verdict, and all contexts in order. */
export function decide(fired: Fired[], trace: Trace, input?: Fields): Decision {
  const context = [...new Set(fired.filter((it) => it.action === 'context' && it.message).map((it) => it.message))]
  const level = fired.reduce((most, it) => Math.max(most, strictness(it.action)), -1)
  const strictest = level < 0 ? [] : fired.filter((it) => strictness(it.action) === level)
  const [first] = strictest
  const rewrite = input && level <= strictness('ask') ? { input } : undefined
  if (!first) return { ...(rewrite && { action: 'rewrite', ...rewrite }), context, fired, trace }
  const reasons = new Set(strictest.map((it) => `${it.message || UNSTATED[it.action]} (xiangxin rule: ${it.rule})`))
  const reason = first.action === 'replace' ? first.message : [...reasons].slice(0, MAX_REASONS).join('\n')
  return { action: first.action as Verdict, reason, context, ...rewrite, fired, trace }
}

/** The same decision without some of its fired rules. */
export const without = (decision: Decision, dropped: (fired: Fired) => boolean): Decision =>
  decide(
    decision.fired.filter((it) => !dropped(it)),
    decision.trace,
    decision.input,
  )
