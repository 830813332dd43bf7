import { existsSync } from 'node:fs'
import { type Decision, strictness } from '../engine/decision.ts'
import { decide } from '../engine/verdict.ts'
import { Failure } from '../failure.ts'
import type { RuleGroup } from '../rules/rule.ts'
import type { LogEntry } from '../store/log.ts'
import type { Ask } from '../systemone/protocol.ts'
import { verdictOf } from '../views/summary.ts'
import { loggedCase } from './logged.ts'
import { soundLayers, warnOfUntrusted } from './rules.ts'
import { ruleOf, runCase } from './run.ts'

/** The rules now in force where each event happened, since one log may serve many projects. */
export function rulesByPlace(config: string | undefined, withShadow: boolean) {
  const byPlace = new Map<string, Promise<RuleGroup[]>>()
  const byFiles = new Map<string, RuleGroup[]>()

  async function load(cwd: string, start: string, profiles: string[]): Promise<RuleGroup[]> {
    const layers = await soundLayers({ config, cwd, start, profiles })
    const key = JSON.stringify(layers.groups.map(({ source, confinedTo }) => [source, confinedTo]))
    if (!byFiles.has(key)) {
      warnOfUntrusted(layers)
      const acting = ({ rules }: RuleGroup) =>
        rules.flatMap((rule) => (!rule.shadow ? rule : withShadow ? { ...rule, shadow: false } : []))
      byFiles.set(
        key,
        layers.groups.map((group) => ({ ...group, rules: acting(group) })),
      )
    }
    return byFiles.get(key) as RuleGroup[]
  }

  return ({ decision, profiles = [] }: LogEntry): Promise<RuleGroup[]> => {
    const { cwd, root } = decision.trace.place
    const names = profiles.map(({ name }) => name)
    const key = config ? names.join() : [cwd, root, ...names].join('\n')
    if (!byPlace.has(key)) byPlace.set(key, load(cwd, root, names))
    return byPlace.get(key) as Promise<RuleGroup[]>
  }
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
  const verdict = verdictOf(known)
  for (const unknown of open) {
    const action = ruleOf(unknown, groups)?.then
    const matters =
      action === 'context'
        ? verdict === 'pass'
        : action === 'rewrite'
          ? strictness(known.action) < strictness('deny')
          : strictness(action) > strictness(known.action)
    if (matters) throw new Failure(`${unknown.rule}: ${unknown.note}`)
  }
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
