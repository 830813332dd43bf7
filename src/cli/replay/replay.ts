import { existsSync } from 'node:fs'
import { isBeforeTool } from '../../base/event.ts'
import { Failure } from '../../base/failure.ts'
import type { Place } from '../../base/world.ts'
import { type Decision, strictness } from '../../engine/decision.ts'
import { decide } from '../../engine/verdict.ts'
import { type Action, type ActiveProfile, isRefusal, type Rule, type RuleGroup } from '../../rules/language/rule.ts'
import { type Reached, reachedBy } from '../../rules/load/reach.ts'
import type { LogEntry } from '../../store/log.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { loggedCase } from '../runner/logged.ts'
import { loadOrThrow, warnOfUntrusted } from '../runner/rules.ts'
import { ruleOf, runCase } from '../runner/run-case.ts'
import { verdictOf } from '../runner/summary.ts'
import { shortlister } from './shortlist.ts'

/** The rules now in force where each event happened, since one log may serve many projects. */
export function rulesByPlace(config: string | undefined, withShadow: boolean) {
  type Rules = { groups: RuleGroup[]; shortlist: ReturnType<typeof shortlister> }
  const byPlace = new Map<string, Promise<Rules>>()
  const byFiles = new Map<string, Rules>()
  const acting = (rule: Rule) => (rule.shadow && withShadow ? { ...rule, shadow: false } : rule)

  async function load({ cwd, root }: Place, profiles: ActiveProfile[], reached: Reached[]): Promise<Rules> {
    const layers = await loadOrThrow({ config, cwd, start: root, profiles, reached })
    const sources = layers.groups.map(({ source, confinedTo, outerRoots }) => [source, confinedTo, outerRoots])
    const key = JSON.stringify([sources, reached])
    if (!byFiles.has(key)) {
      warnOfUntrusted(layers)
      const groups = layers.groups.map((group) => ({
        ...group,
        rules: group.rules.map(acting).filter(({ shadow }) => !shadow),
      }))
      byFiles.set(key, { groups, shortlist: shortlister(groups) })
    }
    return byFiles.get(key) as Rules
  }

  return async ({ event, decision, profiles = [], shortened }: LogEntry): Promise<RuleGroup[]> => {
    const { place, effects } = decision.trace
    const names = profiles.map(({ name }) => name)
    const reached = effects && !config ? reachedBy(effects, place) : []
    const key = JSON.stringify(config ? names : [place.cwd, place.root, names, reached])
    if (!byPlace.has(key)) byPlace.set(key, load(place, profiles, reached))
    const { groups, shortlist } = await (byPlace.get(key) as Promise<Rules>)
    return effects && isBeforeTool(event.hook_event_name) && !shortened ? shortlist(effects, place) : groups
  }
}

function couldAlter(action: Action | undefined, decision: Decision): boolean {
  if (action === 'context') return verdictOf(decision) === 'pass'
  if (action === 'rewrite') return !isRefusal(decision.action)
  return strictness(action) > strictness(decision.action)
}

/** The decision, if no rule that stayed unknown could have altered its verdict. */
function certain(decision: Decision, groups: RuleGroup[]): Decision {
  const { trace, fired, input } = decision
  const open = trace.rules.filter(({ outcome }) => outcome === 'unknown')
  if (open.length === 0) return decision
  const known = decide(
    fired.filter((it) => !open.some(({ rule }) => rule === it.rule)),
    trace,
    input,
  )
  const decisive = open.find((unknown) => couldAlter(ruleOf(unknown, groups)?.then, known))
  if (decisive) throw new Failure(`${decisive.rule}: ${decisive.note}`)
  return known
}

/** What the rules would now decide about a logged event. Throws a `Failure` if that cannot be known. */
export async function replay(entry: LogEntry, groups: RuleGroup[], ask: Ask | undefined): Promise<Decision> {
  const { place, rules } = entry.decision.trace
  if (entry.lifted === 'paused') throw new Failure('the hook was paused, so there is no verdict to compare with')
  const isOrphan = rules.some((it) => it.origin === 'project' && !groups.some(({ source }) => source === it.source))
  if (isOrphan && !existsSync(place.root)) throw new Failure(`the project ${place.root} is gone, and its rules with it`)
  return certain(await runCase(loggedCase(entry), groups, ask), groups)
}
