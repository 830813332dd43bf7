import type { HookEvent } from '../../base/event.ts'
import { Failure } from '../../base/failure.ts'
import type { Context } from '../../engine/context.ts'
import type { Decision, GroupedRule, RuleTrace } from '../../engine/decision.ts'
import { evaluateRules } from '../../engine/evaluate.ts'
import { diskContext } from '../../hook/context.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import type { Ask } from '../../systemone/protocol.ts'

/** One event to judge away from any host, with as much of its surroundings as is known. */
export interface Case {
  event: HookEvent
  /** What it leaves out comes from this machine, except that no program runs unless `run` is given. */
  context(ask: Ask | undefined): Partial<Context> & Pick<Context, 'place'>
  /** Why a decision reached on this case cannot be relied on, if it cannot. */
  doubt?(decision: Decision, groups: RuleGroup[]): string | undefined
}

/** Judges a case. Throws a `Failure` that says why if it cannot. */
export async function runCase(it: Case, groups: RuleGroup[], ask?: Ask): Promise<Decision> {
  const known = it.context(ask)
  const context = { ...diskContext(known.place, process.env, ask), run: undefined, ...known }
  const decision = await evaluateRules(it.event, groups, context)
  const doubt = it.doubt?.(decision, groups)
  if (doubt) throw new Failure(doubt)
  return decision
}

/** The message of a `Failure`. Any other error is a bug, and goes on up. */
export function reasonOf(error: unknown): string {
  if (error instanceof Failure) return error.message
  throw error
}

/** How one rule took one case. `fires` is absent if it could not be judged. */
export interface CaseResult {
  fires?: boolean
  why?: string
  trace?: RuleTrace
  decision?: Decision
}

/** Tries one rule alone, as if it were active, out of shadow and fitted to its model. */
export async function tryRule(it: Case, { rule, group }: GroupedRule, ask?: Ask): Promise<CaseResult> {
  const rules = [{ ...rule, shadow: undefined, profile: undefined }]
  try {
    const context: Case['context'] = (model) => ({ ...it.context(model), isFitted: () => true })
    const decision = await runCase({ ...it, context }, [{ ...group, rules, exemptions: undefined }], ask)
    const traces = decision.trace.rules
    const trace = traces.find(({ outcome }) => outcome === 'fired') ?? traces[0]
    const fires = trace?.outcome === 'unknown' ? undefined : trace?.outcome === 'fired'
    return { fires, why: trace ? trace.note : 'its event, tools or selectors do not match', trace, decision }
  } catch (error) {
    return { why: reasonOf(error) }
  }
}

/** Each rule with its group. */
export const groupedRules = (groups: RuleGroup[]): GroupedRule[] =>
  groups.flatMap((group) => group.rules.map((rule) => ({ rule, group })))

/** The rule behind a line of a trace. */
export const ruleOf = ({ rule, source }: RuleTrace, groups: RuleGroup[]) =>
  groups.find((group) => group.source === source)?.rules.find(({ id }) => id === rule)

/** Whether a group has rules, and all of them only log. */
export const isInShadow = ({ rules }: RuleGroup): boolean => rules.length > 0 && rules.every((rule) => rule.shadow)
