import type { Effects } from '../calls/effects.ts'
import { type GlobScope, globScope } from '../match/path-glob.ts'
import type { RuleGroup } from '../rules/language/rule.ts'
import type { Context } from './context.ts'
import { type Selection, select } from './selectors.ts'

/** What matching needs of a context. */
export type Where = Pick<Context, 'place' | 'world'>

export const placeOf = ({ confinedTo }: RuleGroup, { place, world }: Where): GlobScope =>
  globScope(confinedTo ? { ...place, root: confinedTo } : place, world)

/** Tries selectors from the group's own root and, unless they must cover the `whole` call, from those around it. */
export function selectIn(
  group: RuleGroup,
  selectors: Parameters<typeof select>[0],
  effects: Effects,
  at: Where,
  whole = false,
): Selection | undefined {
  const place = placeOf(group, at)
  const outerRoots = whole ? [] : (group.outerRoots ?? [])
  return (
    select(selectors, effects, place, whole) ??
    outerRoots.map((root) => select(selectors, effects, globScope({ ...place, root }, at.world))).find(Boolean)
  )
}
