import type { Environment } from '../base/world.ts'
import type { ActiveProfile } from '../rules/language/rule.ts'

/** The profiles that `--profile` and the environment choose, and those that a prompt's markers add. */
export function activeProfiles(env: Environment, flagged: string[] = [], marked: string[] = []): ActiveProfile[] {
  const chosen = [...flagged, env.XIANGXIN_HOOKS_PROFILE ?? '']
    .join()
    .split(',')
    .map((name) => name.trim())
  return [
    ...chosen.filter(Boolean).map((name) => ({ name, trusted: true })),
    ...marked.map((name) => ({ name, trusted: false })),
  ]
}
