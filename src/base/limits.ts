import { checkDeadline } from './deadline.ts'
import { Failure } from './failure.ts'

/** How much work one call may cause. Past a limit the user is asked, since the rest could hide a danger. */
const LIMITS = {
  text: { most: 32_000_000, of: 'characters of text, expansions included' },
  commands: { most: 20_000, of: 'commands, loop rounds included' },
  words: { most: 200_000, of: 'words' },
  paths: { most: 20_000, of: 'paths' },
  entries: { most: 200_000, of: 'folder entries matched against globs' },
  depth: { most: 64, of: 'levels of nesting' },
  values: { most: 64, of: 'possible values of one variable' },
  pathLength: { most: 32_768, of: 'characters in one path' },
}

type Limit = keyof typeof LIMITS

export class LimitPassed extends Failure {}

/** Ends the reading of the call if `amount` is past the limit. */
export function within(limit: Limit, amount: number): void {
  const { most, of } = LIMITS[limit]
  if (amount > most) throw new LimitPassed(`This call is past the limit of ${most} ${of}. Split it into simpler calls.`)
}

/** Counts work against the limits. */
export class Budget {
  readonly #spent: Partial<Record<Limit, number>>

  constructor(commands = LIMITS.commands.most) {
    this.#spent = { commands: LIMITS.commands.most - commands }
  }

  spend(limit: Limit, amount = 1): void {
    this.#spent[limit] = (this.#spent[limit] ?? 0) + amount
    within(limit, this.#spent[limit])
    if (limit === 'paths' || limit === 'commands') checkDeadline()
  }
}
