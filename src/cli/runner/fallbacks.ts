import { isAfterTool } from '../../base/event.ts'
import { withRegexes } from '../../base/regex.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import type { HostTraits } from '../../engine/outcome.ts'
import { type Fallback, fallbackFor } from '../../hook/fit.ts'
import { holds, UNKNOWN } from '../../rules/language/expression.ts'
import { namesReadBy } from '../../rules/language/references.ts'
import type { Action, Rule } from '../../rules/language/rule.ts'

const INSTEAD: Partial<Record<Fallback, string>> = {
  approval: 'becomes a deny that the user can lift once with `approve`',
  later: 'is held until an event that can carry it',
  warn: 'cannot be enforced, so it only warns',
  nothing: 'has no effect: the host prompts as it would anyway',
}

/** What a host does in place of an action that it cannot take. */
export function fallbackText(action: Action, event: string, host: HostTraits): string | undefined {
  if (!Object.hasOwn(host.can, event)) return 'never applies: the host has no such event'
  const fallback = fallbackFor(action, event, host)
  if (fallback === action) return undefined
  if (isAfterTool(event) && (fallback === 'warn' || fallback === 'later')) {
    return `cannot act on a tool result, so it ${fallback === 'warn' ? 'only warns' : INSTEAD.later}`
  }
  return INSTEAD[fallback] ?? `becomes ${fallback}`
}

/** One way in which some hosts depart from what some rules say. */
export interface Departure {
  event: string
  action: Action
  instead: string
  hosts: string[]
  rules: GroupedRule[]
}

const LIFTS_SANDBOX = 'takes the call out of the sandbox, though it is not proven read-only'

const needsReadonly = async ({ rule: { condition } }: GroupedRule): Promise<boolean> =>
  condition !== undefined &&
  (await withRegexes(() => holds(condition, (path) => (path.join('.') === 'call.readonly' ? false : UNKNOWN)))) ===
    false

/** The events on which one host departs from a rule, and how. `mayLift`: it could approve what is not read-only. */
function departuresOn(
  host: HostTraits,
  rule: Rule,
  action: Action,
  mayLift: boolean,
): [event: string, instead: string][] {
  const [passing, failing] = ['PostToolUse', 'PostToolUseFailure'].map((name) => fallbackFor(action, name, host))
  const differsOnFailure = rule.event.includes('PostToolUse') && host.can.PostToolUseFailure && passing !== failing
  const events = [
    ...rule.event.filter((name) => name !== 'Review'),
    ...(differsOnFailure ? ['PostToolUseFailure'] : []),
  ]
  return events.flatMap((event) => {
    const lifts = mayLift && event === 'PermissionRequest' && host.approvalLiftsSandbox
    const lacking = host.lacks?.find((field) => namesReadBy(rule, event).some(([name]) => name === field))
    const blind = lacking && `cannot see ${lacking}, which the host does not send`
    const instead = fallbackText(action, event, host) ?? (lifts ? LIFTS_SANDBOX : blind)
    return instead ? [[event, instead]] : []
  })
}

/** Every departure, once, with all the hosts and rules that it concerns. */
export async function hostFallbacks(rules: GroupedRule[], hosts: readonly HostTraits[]): Promise<Departure[]> {
  const found = new Map<string, Omit<Departure, 'hosts' | 'rules'> & { hosts: Set<string>; rules: Set<GroupedRule> }>()
  for (const grouped of rules) {
    const { then: action, shadow } = grouped.rule
    if (!action || shadow) continue
    const mayLift = action === 'allow' && !(await needsReadonly(grouped))
    for (const host of hosts) {
      for (const [event, instead] of departuresOn(host, grouped.rule, action, mayLift)) {
        const key = [event, action, instead].join()
        const departure = found.get(key) ?? { event, action, instead, hosts: new Set(), rules: new Set() }
        found.set(key, departure)
        departure.hosts.add(host.name)
        departure.rules.add(grouped)
      }
    }
  }
  return [...found.values()].map((it) => ({ ...it, hosts: [...it.hosts], rules: [...it.rules] }))
}
