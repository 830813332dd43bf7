// A past call as a case for the runner.
import { isAbsolute } from 'node:path'
import { timeBudget } from '../../base/deadline.ts'
import { isFolder } from '../../base/disk.ts'
import type { HookEvent } from '../../base/event.ts'
import { Failure } from '../../base/failure.ts'
import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import type { Decision, Fired, RuleTrace } from '../../engine/decision.ts'
import { diskContext } from '../../hook/context.ts'
import type { Loss } from '../../losses/loss.ts'
import { restricts } from '../../rules/language/rule.ts'
import { reachedBy } from '../../rules/load/reach.ts'
import { type Case, runCase } from '../runner/run-case.ts'
import type { Sighting } from './conversations.ts'
import { memo } from './memo.ts'
import { READONLY_PACK, rulesByFolder } from './rules.ts'

const MAX_ASSESSED_CHARS = 2_000_000

/** What a verdict took from today's disk, which may have been otherwise at the time. */
export type Dependence = 'unsaved' | 'script' | 'branch' | 'content' | 'gone'

const DISK_FACTS: [Dependence, RegExp][] = [
  ['unsaved', /call\.(loses|at_risk|risk|undoable)\b/],
  ['branch', /call\.(branch|pushes)\b/],
  ['script', /call\.script\b/],
  ['content', /call\.(leaks|generated|dependencies|kube_context)\b/],
]

export interface Judgement {
  event: HookEvent
  place: Place
  effects: Effects
  /** The first rule behind the verdict, if that stops the call. */
  stop?: Fired
  /** `approve-readonly` approves it. */
  isApproved: boolean
  dependsOn?: Dependence
}

const factReadBy = ({ when = '' }: RuleTrace): Dependence | undefined =>
  DISK_FACTS.find(([, names]) => names.test(when))?.[0]

const stopIn = ({ action, fired }: Decision): Fired | undefined =>
  restricts(action) ? fired.find((it) => it.action === action) : undefined

/** A stop stands without the disk if any one rule behind it does. */
function factBehindStop({ action, trace }: Decision): Dependence | undefined {
  const facts = trace.rules.filter((rule) => rule.action === action).map(factReadBy)
  return facts.every(Boolean) ? facts[0] : undefined
}

/** A rule with no selectors is tried on every call, and a call that can lose nothing passes whatever the disk holds. */
function factBehindPass({ trace }: Decision): Dependence | undefined {
  const facts = trace.rules.filter((rule) => rule.selection).map(factReadBy)
  return facts.find((fact) => fact && (fact !== 'unsaved' || trace.facts?.losses))
}

/** Judges calls as if each were made today, in its own folder. */
export function judgeOfCalls(config: string | undefined) {
  const rules = rulesByFolder(config)
  const assessed = memo<Loss[]>(MAX_ASSESSED_CHARS, (losses, key) => key.length + JSON.stringify(losses).length)

  function caseOf(event: HookEvent, place: Place, effects: Effects): Case {
    const disk = diskContext(place, process.env)
    return {
      event,
      context: () => ({
        place,
        effects: (judged) => (judged.tool_input === event.tool_input ? effects : disk.effects(judged)),
        // Nothing changes the disk meanwhile, and this may start git.
        losses: (it) => (it.changes ? assessed(JSON.stringify([place, it.changes]), () => disk.losses(it)) : []),
      }),
    }
  }

  /** Throws a `Failure` if the call cannot be judged. */
  async function judge({ call, transcript, start }: Sighting): Promise<Judgement> {
    if (call.input === undefined) throw new Failure('its arguments were not recorded')
    if (!isAbsolute(call.cwd)) throw new Failure('its folder was not recorded')
    const event = transcript.reader.eventOf(call, start)
    const cwd = event.cwd ?? call.cwd
    const around = await rules.at(cwd, start)
    const { place } = around
    const effects = timeBudget()(() => diskContext(place, process.env).effects(event))
    const reached = config ? [] : reachedBy(effects, place)
    const { shortlist } = reached.length > 0 ? await rules.at(cwd, start, reached) : around
    const groups = shortlist(effects, place)
    const decision = await runCase(caseOf(event, place, effects), groups)
    const stop = stopIn(decision)

    async function dependence(): Promise<Dependence | undefined> {
      const fact = stop ? factBehindStop(decision) : factBehindPass(decision)
      if (fact) return isFolder(cwd) ? fact : 'gone'
      if (!effects.typed) return undefined
      const isStoppedAsTyped = stop && stopIn(await runCase(caseOf(event, place, effects.typed), groups))
      return isStoppedAsTyped ? undefined : 'script'
    }

    const approves = (rule: RuleTrace) => rule.source === READONLY_PACK && rule.outcome === 'fired'
    const isApproved = decision.action === 'allow' && decision.trace.rules.some(approves)
    return { event, place, effects, stop, isApproved, dependsOn: await dependence() }
  }

  return { judge, leftOut: rules.leftOut }
}
