// Exemptions for one call and no other.
import { callInput, commonToolName, type HookEvent } from '../base/event.ts'
import { nearPath } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { ExactCall, Rule } from '../rules/language/rule.ts'
import { mask } from '../secrets/mask.ts'
import type { Candidate } from './candidates.ts'
import type { Selection } from './selectors.ts'
import type { View } from './views.ts'

/** A call, and what one rule matched in it. */
interface Match {
  event: HookEvent
  rule: Rule
  selection?: Selection
  effects?: Effects
}

/** How an exemption spells a call. It is masked, since it is written to a rule file. */
export function exactCall({ event, rule, selection, effects }: Match, place: Place): ExactCall {
  const [tool, input] = [commonToolName(event), mask(callInput(event))]
  const paths = selection?.paths.map((path) => nearPath(path, place.cwd, place.home)) ?? []
  if (typeof input !== 'string') {
    const isAboutFiles = paths.length > 0 && !rule.perFile && !rule.adds && !rule.removes && !selection?.commands.length
    return { call: `${tool} ${isAboutFiles ? paths.join(' ') : JSON.stringify(input)}` }
  }
  // The same words do something else once the script that they run has changed.
  const commands = selection?.commands.map(({ program, args }) => [program, ...args].join(' ')) ?? []
  const matched = effects?.typed ? mask([...commands, ...paths]) : []
  return { call: input.trim(), ...(matched.length > 0 && { matched }) }
}

export function isExemptCall({ rule, group, selection }: Candidate, { event, effects }: View, place: Place): boolean {
  const entries = group.exactCalls?.filter((entry) => entry.id === rule.id && (entry.in ?? place.cwd) === place.cwd)
  if (!entries?.length || !event.tool_name || rule.then === 'allow') return false
  const { call, matched = [] } = exactCall({ event, rule, selection, effects: effects() }, place)
  return entries.some(
    (entry) => mask(entry.call.trim()) === call && matched.every((it) => entry.matched?.includes(it) ?? true),
  )
}
