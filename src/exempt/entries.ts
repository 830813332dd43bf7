import { relative } from 'node:path'
import { realpath } from '../base/disk.ts'
import { type HookEvent, isBeforeTool } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { shortPath } from '../base/paths.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import { exactCall } from '../engine/exact-call.ts'
import { type CallExemption, type Rule, type RuleGroup, restricts } from '../rules/language/rule.ts'
import { GUARD_PACK } from '../rules/load/groups.ts'

const MAX_CALL_CHARS = 4000

/** A call and what the rules made of it. `shortened` names what a log has cut. */
export interface Stop {
  event: HookEvent
  decision: Decision
  shortened?: string[]
}

export const stoppersOf = ({ trace }: Decision): RuleTrace[] =>
  trace.rules.filter(({ action, shadow }) => restricts(action) && !shadow)

function groupOf({ rule, source }: RuleTrace, groups: RuleGroup[]): RuleGroup | undefined {
  // The company's groups come last.
  return groups.findLast((group) => group.source === source && group.rules.some(({ id }) => id === rule))
}

/** Why no exemption can let a stopped call through, if none can. */
export function obstacleTo({ event, decision }: Stop, groups: RuleGroup[]): string | undefined {
  const stoppers = stoppersOf(decision)
  const unruled = decision.fired.find(
    ({ rule, action }) => restricts(action) && !stoppers.some((it) => it.rule === rule),
  )
  if (unruled) return `it could not be judged: ${unruled.message}`
  if (stoppers.length === 0 || !isBeforeTool(event.hook_event_name)) return 'no rule stopped a call here'
  if (decision.input) return 'a rule rewrote it before it was stopped'
  for (const trace of stoppers) {
    const group = groupOf(trace, groups)
    if (trace.source === GUARD_PACK) return `${trace.rule} is self-protection, which no exemption lifts`
    if (!group) return `${trace.rule} is no longer in force there`
    if (group.isCompany) return `${trace.rule} is a company rule, which only an administrator can change`
  }
  return undefined
}

/** The `disable` entries for exactly this call, as the user's file or the project's would spell them. */
export function exemptionsFor(stop: Stop, groups: RuleGroup[], isForProject = false): CallExemption[] {
  const obstacle = obstacleTo(stop, groups)
  if (obstacle) throw new Failure(`this call cannot be exempted: ${obstacle}`)
  const { place, effects } = stop.decision.trace
  const folder = isForProject ? relative(place.root, realpath(place.cwd)) || '.' : shortPath(place.cwd, place.home)
  const entries = stoppersOf(stop.decision).map((trace) => {
    const group = groupOf(trace, groups) as RuleGroup
    if (isForProject && group.isUsers)
      throw new Failure(`${trace.rule} is your own rule, which no project can lift. Leave out --project`)
    const rule = group.rules.find(({ id }) => id === trace.rule) as Rule
    const exact = exactCall({ event: stop.event, rule, selection: trace.selection, effects }, place)
    if (exact.call.length > MAX_CALL_CHARS || (stop.shortened && exact.call.includes('…')))
      throw new Failure(`this call cannot be exempted: it is past the limit of ${MAX_CALL_CHARS} characters`)
    return { id: rule.id, ...exact, in: folder.replaceAll('\\', '/') }
  })
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()]
}
