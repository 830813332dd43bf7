import { type ParseArgsConfig, parseArgs } from 'node:util'
import { messageOf, UsageError } from '../failure.ts'
import { didYouMean } from '../rules/suggest.ts'

/** What each subcommand's module exports. `main` answers `--help`, and turns a thrown `Failure` into an exit code. */
export interface Subcommand {
  help: string
  /** Resolves to the exit code: 0, or 1 for a finding. */
  run(args: string[]): Promise<number>
}

type Options = NonNullable<ParseArgsConfig['options']>

/** Parses flags, and at most `most` other arguments. */
export function parseUsage<const T extends Options>(args: string[], options: T, most = 0) {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true })
    if (parsed.positionals.length > most) throw new Error(`unexpected argument "${parsed.positionals[most]}"`)
    return parsed
  } catch (error) {
    const unknown = /^Unknown option '(.*?)'/.exec(messageOf(error))?.[1]
    const known = Object.keys(options).map((name) => `--${name}`)
    throw new UsageError(unknown ? `unknown option "${unknown}".${didYouMean(unknown, known)}` : messageOf(error))
  }
}
