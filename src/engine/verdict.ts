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
  traces.flatMap(({ rule, action, message = '', advice, builtIn, shadow }) =>
    action && !shadow ? [{ rule, action, message, ...(advice && { advice }), ...(builtIn && { builtIn }) }] : [],
  )

const statementOf = ({ message, action }: Fired): string => message || (UNSTATED[action] as string)

function ruleLabel({ rule }: Fired, others: Fired[] = []): string {
  const also = [...new Set(others.map((it) => it.rule))].filter((id) => id !== rule).slice(0, MAX_REASONS)
  return `(xiangxin rule: ${rule}${also.length > 0 ? `; also ${also.join(', ')}` : ''})`
}

/** Each of the user's rules is quoted. Built-in rules overlap, so the first is quoted and the others are named. */
function reasonFor(fired: Fired[]): string {
  const [speaker, ...silent] = fired.filter((it) => it.builtIn)
  const lines = fired
    .filter((it) => !it.builtIn || it === speaker)
    .map((it) => [statementOf(it), it.advice, ruleLabel(it, it === speaker ? silent : [])].filter(Boolean).join(' '))
  return [...new Set(lines)].slice(0, MAX_REASONS).join('\n')
}

/** An `ask` for a person to read: one rule says what would happen, and the others are only named. */
export function questionFor({ fired }: Decision): string {
  const askers = fired.filter(({ action }) => action === 'ask')
  return askers[0] ? `${statementOf(askers[0])} ${ruleLabel(askers[0], askers)}` : ''
}

/** The decision that the fired rules add up to: the strictest verdict, and all contexts in order. */
export function decide(fired: Fired[], trace: Trace, input?: Fields): Decision {
  const context = [...new Set(fired.filter((it) => it.action === 'context' && it.message).map((it) => it.message))]
  const level = fired.reduce((most, it) => Math.max(most, strictness(it.action)), -1)
  const strictest = level < 0 ? [] : fired.filter((it) => strictness(it.action) === level)
  const [first] = strictest
  const rewrite = input && level <= strictness('ask') ? { input } : undefined
  if (!first) return { ...(rewrite && { action: 'rewrite', ...rewrite }), context, fired, trace }
  const reason = first.action === 'replace' ? first.message : reasonFor(strictest)
  return { action: first.action as Verdict, reason, context, ...rewrite, fired, trace }
}

/** The same decision without some of its fired rules. */
export function without({ fired, trace, input }: Decision, dropped: (fired: Fired) => boolean): Decision {
  const kept = fired.filter((it) => !dropped(it))
  return decide(kept, trace, input)
}
