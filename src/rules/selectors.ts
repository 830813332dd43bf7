import type { Command, Effects, Place } from '../effects/effects.ts'
import type { Selectors } from './rule.ts'

/** The commands and paths that a rule's selectors matched. */
export interface Selection {
  commands: Command[]
  paths: string[]
}

/** Why a path glob is not valid, if it is not. */
export function pathGlobProblem(_glob: string): string | undefined {
  return undefined // PLACEHOLDER
}

/** Matches when each selector finds something. With `whole`, as `allow` needs, they must cover all of the call. */
export function select(_selectors: Selectors, _effects: Effects, _place: Place, _whole = false): Selection | undefined {
  return { commands: [], paths: [] } // PLACEHOLDER
}

/** The effects that remain once those matched by a `disable` entry are set aside. */
export function exempt(_selectors: Selectors, effects: Effects, _place: Place): Effects {
  return effects // PLACEHOLDER
}
