import { readStart } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import type { Environment, Place } from '../base/world.ts'
import { gitWith } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { environmentOf } from '../programs/environment.ts'
import { currentBranch, pushedBranches } from './branches.ts'
import { isConfined } from './confined.ts'
import { newDependencies } from './dependencies.ts'
import type { Effects } from './effects.ts'
import { reachedHosts } from './hosts.ts'
import { leaksOf } from './leaks.ts'
import { isInWorktree, otherCheckouts, otherStashes } from './worktrees.ts'

/** What a fact is asked about. */
export interface Viewpoint {
  /** For one of `COMMAND_FACTS`, the matched command, if the call has any. */
  command?: Command
  /** The environment that the call starts with. */
  env: Environment
}

/** These can differ between the commands of one call, so a rule that reads one is tried once for each that it matches. */
export const COMMAND_FACTS = ['branch', 'cwd', 'env', 'in_worktree', 'kube_context']

/** The `call.*` names that follow from effects alone. Each is worked out only when a rule uses it. */
export const CALL_FACTS: Record<string, (effects: Effects, place: Place, from: Viewpoint) => unknown> = {
  readonly: (effects) => effects.readonly,
  opaque: (effects) => effects.opaque,
  reads: (effects) => effects.reads,
  writes: (effects) => effects.writes,
  deletes: (effects) => effects.deletes,
  outside: (effects) => effects.outside ?? [],
  confined: isConfined,
  hosts: (effects) => effects.hosts ?? [],
  executes: (effects) => effects.executes ?? [],
  sends: (effects) => effects.sends ?? [],
  prints: (effects) => effects.prints ?? [],
  forks: (effects) => effects.forks ?? false,
  branch: (effects, place, { command, env }) => currentBranch(effects.commands, place, gitWith(env), command),
  cwd: (_effects, place, { command }) => command?.cwd ?? absolute(place.cwd, '/'),
  root: (_effects, place) => absolute(place.root, '/'),
  env: (effects, _, { command, env }) => environmentOf(command, effects, env),
  kube_context: (_effects, _place, { command }) => command?.kubeContext ?? null,
  pushes: (effects, _, { env }) => pushedBranches(effects.commands, gitWith(env)),
  reaches: (effects, _, { env }) => reachedHosts(effects, gitWith(env)),
  generated: generatedFiles,
  dependencies: newDependencies,
  leaks: (effects, _, { env }) => leaksOf(effects, gitWith(env)),
  in_worktree: (_effects, place, { command }) => isInWorktree(command, place),
  other_checkouts: otherCheckouts,
  other_stashes: (effects, place, { env }) => otherStashes(effects, place, gitWith(env)),
}

const HEADER_BYTES = 2000
const HEADER_LINES = 10

const saysGenerated = (line: string): boolean =>
  /^\s*(?:\/\/|\/?\*|#|--|<!--|;|"""|')/.test(line) &&
  /@generated\b|\bauto(?:matically)?[- ]?generated\b|\bgenerated\b.*\bdo not (?:edit|modify)\b|\bDO NOT EDIT\b/i.test(
    line,
  )

/** The files that a call changes, short of deleting them, and whose opening comment says that a tool made them. */
function generatedFiles({ writes, deletes }: Effects): string[] {
  const deleted = new Set(deletes)
  const headerOf = (path: string) => (readStart(path, HEADER_BYTES) ?? '').split('\n', HEADER_LINES)
  return writes.filter((path) => !deleted.has(path) && headerOf(path).some(saysGenerated))
}
