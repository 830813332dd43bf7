import type { Command } from '../effects/effects.ts'

/** Why a pattern is not valid, if it is not. */
export function commandPatternProblem(_pattern: string): string | undefined {
  return undefined // PLACEHOLDER
}

/** The only programs that a pattern can match, or nothing if its first word has a wildcard. */
export function patternPrograms(_pattern: string): string[] | undefined {
  return undefined // PLACEHOLDER
}

/** With `leading`, as `allow` needs, the pattern's plain words must be the command's first ones. */
export function matchesCommand(_pattern: string, _command: Command, _leading = false): boolean {
  return false // PLACEHOLDER
}
