import { Failure } from './failure.ts'

/** How much work one call may cause. Past a limit the user is asked, since the rest could hide a danger. */
export const LIMITS = {
  'characters of text, expansions included': 32_000_000,
  'commands, loop rounds included': 20_000,
  words: 200_000,
  paths: 20_000,
  'folder entries matched against globs': 200_000,
  'levels of nesting': 64,
  'possible values of one variable': 64,
  'characters in one path': 32_768,
}

export type Limit = keyof typeof LIMITS

export class LimitPassed extends Failure {}

/** Ends the reading of the call if `amount` is past the limit. */
export function within(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit])
    throw new LimitPassed(`This call is past the limit of ${LIMITS[limit]} ${limit}. Split it into simpler calls.`)
}
