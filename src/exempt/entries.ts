import { relative } from 'node:path'
import { realpath } from '../base/disk.ts'
import { isBeforeTool } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { say, type UserLanguage } from '../base/language.ts'
import { shortPath } from '../base/paths.ts'
import type { Context } from '../engine/context.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import { exactCall } from '../engine/exact-call.ts'
import { type CallExemption, type Rule, type RuleGroup, restricts } from '../rules/language/rule.ts'
import { GUARD_PACK } from '../rules/load/groups.ts'
import { mainFolder } from '../rules/load/project.ts'
import type { LogEntry } from '../store/log.ts'

const MAX_CALL_CHARS = 4000

/** A call and what the rules made of it. */
export type Stop = Pick<LogEntry, 'event' | 'decision' | 'exactCalls' | 'shortened'>

export const stoppersOf = ({ trace }: Decision): RuleTrace[] =>
  trace.rules.filter(({ action, shadow }) => restricts(action) && !shadow)

function groupOf({ rule, source }: RuleTrace, groups: RuleGroup[]): RuleGroup | undefined {
  // The company's groups come last.
  return groups.findLast((group) => group.source === source && group.rules.some(({ id }) => id === rule))
}

function ruleObstacle(trace: RuleTrace, groups: RuleGroup[]): [english: string, chinese: string] | undefined {
  const { rule, source, problem } = trace
  const group = groupOf(trace, groups)
  if (source === GUARD_PACK) return [`${rule} is self-protection, which no exemption lifts`, `${rule} 是自我保护规则`]
  if (!group) return [`${rule} is no longer in force there`, `${rule} 在那里已不再生效`]
  if (group.isCompany)
    return [`${rule} is a company rule, which only an administrator can change`, `${rule} 是公司规则，只有管理员能修改`]
  if (problem?.kind === 'outage')
    return [`${rule} stopped it only because its model did not answer`, `${rule} 只是因为模型没有响应才拦下它`]
  return undefined
}

/** Why no exemption can let a stopped call through, if none can. */
export function obstacleTo({ event, decision }: Stop, groups: RuleGroup[], language?: UserLanguage) {
  const stoppers = stoppersOf(decision)
  const unruled = decision.fired.find(
    ({ rule, action }) => restricts(action) && !stoppers.some((it) => it.rule === rule),
  )
  if (unruled) return say(language, 'it could not be judged: ', '这次调用无法判断：') + unruled.message
  if (stoppers.length === 0 || !isBeforeTool(event.hook_event_name))
    return say(language, 'no rule stopped a call here', '这里没有规则拦下调用')
  if (decision.input) return say(language, 'a rule rewrote it before it was stopped', '它在被拦下之前已被规则改写')
  const obstacle = stoppers.map((trace) => ruleObstacle(trace, groups)).find(Boolean)
  return obstacle && say(language, ...obstacle)
}

/** What each rule that stopped a call found in it, if the call can be exempted. */
export function exactCallsOf(stop: Stop, groups: RuleGroup[], context: Context): CallExemption[] | undefined {
  if (obstacleTo(stop, groups)) return undefined
  const { event, decision } = stop
  const effects = () => decision.trace.effects ?? context.effects(event)
  const known = { ...context, facts: decision.trace.facts }
  return stoppersOf(decision).map((trace) => {
    const group = groupOf(trace, groups) as RuleGroup
    const rule = group.rules.find(({ id }) => id === trace.rule) as Rule
    const { call, matched } = exactCall({ event, rule, group, selection: trace.selection, effects }, known)
    return { id: rule.id, call: call.slice(0, MAX_CALL_CHARS + 1), ...(matched && { matched }) }
  })
}

/** The `disable` entries for exactly this call, as the user's file or the project's would spell them. */
export function exemptionsFor(stop: Stop, groups: RuleGroup[], context: Context, isForProject = false) {
  const refusal = (why: string) => new Failure(`this call cannot be exempted: ${why}`)
  const obstacle = obstacleTo(stop, groups)
  if (obstacle) throw refusal(obstacle)
  const usersOwn = isForProject && stoppersOf(stop.decision).find((trace) => groupOf(trace, groups)?.isUsers)
  if (usersOwn) throw new Failure(`${usersOwn.rule} is your own rule, which no project can lift. Leave out --project`)

  const calls = stop.exactCalls ?? exactCallsOf(stop, groups, context) ?? []
  if (calls.some(({ call }) => call.length > MAX_CALL_CHARS))
    throw refusal(`it is past the limit of ${MAX_CALL_CHARS} characters`)
  const isWhole = stop.exactCalls
    ? !stop.shortened?.some((path) => path.startsWith('exactCalls'))
    : !calls.some(({ call }) => call.includes('[REDACTED:') || (stop.shortened && call.includes('…')))
  if (!isWhole) throw refusal('only part of it was kept')

  const { cwd, root, home } = stop.decision.trace.place
  const folder = isForProject ? relative(root, realpath(cwd)) || '.' : shortPath(mainFolder(cwd), home)
  const entries = calls.map((call): CallExemption => ({ ...call, in: folder.replaceAll('\\', '/') }))
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()]
}
