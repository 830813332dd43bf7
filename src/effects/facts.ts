import type { Place } from '../base/world.ts'
import { currentBranch, pushedBranches } from './branches.ts'
import type { Effects } from './effects.ts'

/** The `call.*` names that follow from effects alone. Each is worked out only when a rule uses it. */
export const CALL_FACTS: Record<string, (effects: Effects, place: Place) => unknown> = {
  readonly: (effects) => effects.readonly,
  opaque: (effects) => effects.opaque,
  reads: (effects) => effects.reads,
  writes: (effects) => effects.writes,
  deletes: (effects) => effects.deletes,
  outside: (effects) => effects.outside ?? [],
  hosts: (effects) => effects.hosts ?? [],
  executes: (effects) => effects.executes ?? [],
  sends: (effects) => effects.sends ?? [],
  prints: (effects) => effects.prints ?? [],
  forks: (effects) => effects.forks ?? false,
  branch: currentBranch,
  pushes: pushedBranches,
}
