import type { Environment } from '../base/world.ts'
import type { ActiveProfile, RuleGroup } from '../rules/language/rule.ts'
import { hasProfile } from '../rules/load/groups.ts'

/** The profile for a run that nobody watches. It has no rules: it changes what becomes of an `ask`. */
export const AWAY = 'away'

export const isAway = (profiles: ActiveProfile[]): boolean => profiles.some(({ name }) => name === AWAY)

const MARKER = /^[ \t]*\[xiangxin[:：][ \t]*([^\]\n]{1,100})\][ \t\r]*$/gim
const NEAR_MARKER = /[[［【][ \t]*xiangxin[ \t]*[:：][ \t]*([^\]］】\n]{1,100})[\]］】]/gi

const namesIn = (lists: string[]): string[] =>
  lists
    .flatMap((list) => list.split(/[,，、]/))
    .map((name) => name.trim())
    .filter(Boolean)

const namesFound = (prompt: string, pattern: RegExp): string[] =>
  namesIn([...prompt.matchAll(pattern)].map(([, list = '']) => list))

/** The profiles that a prompt names, each by `[xiangxin: NAME]` on a line of its own. */
export const markersIn = (prompt: string): string[] => namesFound(prompt, MARKER)

/** The profiles that it names in a way that does not count: among other words, or in other brackets. */
export function nearMarkersIn(prompt: string): string[] {
  const marked = markersIn(prompt)
  return [...new Set(namesFound(prompt, NEAR_MARKER))].filter((name) => !marked.includes(name))
}

export const isKnownProfile = (groups: RuleGroup[], name: string): boolean => name === AWAY || hasProfile(groups, name)

/** The profiles that `--profile` and the environment choose, and those that a prompt's markers add. */
export function activeProfiles(env: Environment, flagged: string[] = [], marked: string[] = []): ActiveProfile[] {
  return [
    ...namesIn([...flagged, env.XIANGXIN_HOOKS_PROFILE ?? '']).map((name) => ({ name, trusted: true })),
    ...marked.map((name) => ({ name, trusted: false })),
  ]
}
