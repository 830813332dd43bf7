import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { bun } from './tools.ts'

/** With no `eval` to provide for, the JavaScript interpreter and all that it could reach can be trimmed. */
const TRIMMED = ['--trim-locales=en', '--disallow-code-generation-from-strings=strict']

/** `native` is the fastest, but builds only for the platform it runs on. `portable` cross-compiles. */
export const MODES = {
  native: ['--aot', ...TRIMMED],
  // Splitting keeps lazy imports lazy. A hook ends before the JIT's work would pay, so that starts later.
  portable: ['--bytecode', '--splitting', '--compile-jit-policy=20', ...TRIMMED],
}

/** A hook starts in the user's repository, whose `.env` and `bunfig.toml` would otherwise steer it or run code. */
const ALWAYS = ['--minify', '--format=esm', '--no-compile-autoload-dotenv', '--no-compile-autoload-bunfig']

/** Linux caches a file from one large write in large pages, which makes each start a fifth quicker. */
function rewriteAtOnce(path: string): void {
  writeFileSync(`${path}.new`, readFileSync(path), { mode: 0o755 })
  renameSync(`${path}.new`, path)
}

/** Compiles a program into one executable. */
export function compile(entry: string, outfile: string, flags: string[]): void {
  bun('build', entry, '--compile', ...ALWAYS, ...flags, `--outfile=${outfile}`)
  rewriteAtOnce(outfile)
}
