import { bun } from './tools.ts'

/** With no `eval` to provide for, the JavaScript interpreter and all that it could reach can be trimmed. */
const TRIMMED = ['--trim-locales=en', '--disallow-code-generation-from-strings=strict']

/** `native` is the fastest, but builds only for the platform it runs on. `portable` cross-compiles. */
export const MODES = {
  native: ['--aot', ...TRIMMED],
  portable: ['--bytecode', ...TRIMMED],
}

export type Mode = keyof typeof MODES

/** A hook starts in the user's repository, whose `.env` and `bunfig.toml` would otherwise steer it or run code. */
const ALWAYS = ['--minify', '--format=esm', '--no-compile-autoload-dotenv', '--no-compile-autoload-bunfig']

/** Compiles a program into one executable. */
export function compile(entry: string, outfile: string, flags: string[]): void {
  bun('build', entry, '--compile', ...ALWAYS, ...flags, `--outfile=${outfile}`)
}
