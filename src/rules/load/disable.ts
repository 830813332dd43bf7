// What the `disable` lists leave of a group.
import { type CallExemption, type Disabled, type RuleGroup, SELECTOR_KEYS } from '../language/rule.ts'

/** A `disable` entry, with its folder made absolute. */
export interface Disabling {
  entry: Disabled
  isProjects: boolean
}

/** No project lifts a rule of the user's. */
const entriesFor = (group: RuleGroup, all: Disabling[]): Disabled[] =>
  all.filter(({ isProjects }) => !(isProjects && group.isUsers)).map(({ entry }) => entry)

const isPartial = (entry: Disabled): boolean => SELECTOR_KEYS.some((key) => entry[key])

/** What is left of a pack. One that is also named by itself stays when the pack that includes it is disabled. */
export function withoutDisabled(group: RuleGroup, routes: string[][], all: Disabling[]): RuleGroup | undefined {
  const entries = entriesFor(group, all).filter(({ call }) => !call)
  if (entries.length === 0) return group
  const off = new Set(entries.filter((entry) => !isPartial(entry)).map((entry) => entry.id))
  if (off.has(group.source) || routes.every((route) => route.some((name) => off.has(name)))) return undefined
  const names = routes.flat()
  const exemptions = entries
    .filter(isPartial)
    .map((entry) => (names.includes(entry.id) ? { ...entry, id: group.source } : entry))
  return { ...group, rules: group.rules.filter((rule) => !off.has(rule.id)), exemptions }
}

/** An exemption for one call can lift any rule, and not only a pack's. */
export function withExactCalls(group: RuleGroup, all: Disabling[]): RuleGroup {
  const exactCalls = entriesFor(group, all).filter(({ call }) => call) as CallExemption[]
  return exactCalls.length > 0 ? { ...group, exactCalls } : group
}
