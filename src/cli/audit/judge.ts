// One past call, judged as if it were made today in its own folder.
import { memoize } from '../../base/cache.ts'
import { isFolder } from '../../base/disk.ts'
import type { HookEvent } from '../../base/event.ts'
import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import type { Decision, Fired, RuleTrace } from '../../engine/decision.ts'
import type { Selection } from '../../engine/selectors.ts'
import { obstacleTo } from '../../exempt/entries.ts'
import { diskContext } from '../../hook/context.ts'
import { activeProfiles, markersIn } from '../../hook/profiles.ts'
import type { PastCall } from '../../hosts/transcript.ts'
import { type ActiveProfile, restricts } from '../../rules/language/rule.ts'
import type { Setting } from '../runner/past.ts'
import { type Case, runCase } from '../runner/run-case.ts'
import type { FoundCall } from './conversations.ts'

export const READONLY_PACK = 'approve-readonly'

/** What a stop took from today's disk, which may have been otherwise at the time. */
export type Dependence = 'unsaved' | 'script' | 'branch' | 'content' | 'gone'

const DISK_FACTS: [Dependence, RegExp][] = [
  ['unsaved', /call\.(loses|at_risk|risk|undoable|own)\b/],
  ['branch', /call\.(branch|pushes)\b/],
  ['script', /call\.script\b/],
  ['content', /call\.(leaks|generated|dependencies|kube_context)\b/],
]

export interface Judgement {
  event: HookEvent
  place: Place
  effects: Effects
  /** The first rule behind the verdict, if that stops the call. */
  stop?: Fired & { selection?: Selection; canExempt: boolean }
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

/** Nothing changes the disk during an audit, and a look at it may walk large folders. */
const lossesOf = memoize((key) => {
  const [place, effects] = JSON.parse(key) as [Place, Effects]
  return diskContext(place, process.env).losses(effects)
})

/** The profiles that the markers in a call's prompt had activated. */
export const markedProfiles = ({ prompt = '' }: PastCall): ActiveProfile[] => activeProfiles({}, [], markersIn(prompt))

const caseOf = (event: HookEvent, place: Place, effects: Effects, profiles: ActiveProfile[]): Case => ({
  event,
  context: () => ({
    place,
    profiles,
    effects: (it) => (it.tool_input === event.tool_input ? effects : diskContext(place, process.env).effects(it)),
    losses: ({ changes }) => (changes ? lossesOf(JSON.stringify([place, { changes }])) : []),
  }),
})

export async function judgeCall({ call, transcript, start }: FoundCall, setting: Setting): Promise<Judgement> {
  const { place, groups, effects } = setting as Required<Setting>
  const event = transcript.reader.eventOf(call, start)
  const judge = (these: Effects) => runCase(caseOf(event, place, these, markedProfiles(call)), groups)
  const decision = await judge(effects)
  const first = stopIn(decision)
  const { rules } = decision.trace

  async function dependence(): Promise<Dependence | undefined> {
    const fact = factBehindStop(decision)
    if (fact) return isFolder(place.cwd) ? fact : 'gone'
    const isStoppedAsTyped = !effects.typed || stopIn(await judge(effects.typed))
    return isStoppedAsTyped ? undefined : 'script'
  }

  const stop = first && {
    ...first,
    selection: rules.find(({ rule }) => rule === first.rule)?.selection,
    canExempt: !obstacleTo({ event, decision }, groups),
  }
  const isApproved =
    decision.action === 'allow' && rules.some(({ source, outcome }) => source === READONLY_PACK && outcome === 'fired')
  return { event, place, effects, stop, isApproved, dependsOn: stop && (await dependence()) }
}
