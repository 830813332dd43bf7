import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { isWindows } from './archive.ts'
import { bun, cachedPackage, scratch, stop } from './tools.ts'

/** With no `eval` to provide for, the JavaScript interpreter and all that it could reach can be trimmed. */
const TRIMMED = ['--trim-locales=en', '--disallow-code-generation-from-strings=strict']

/** `native` is the fastest, but builds only for the platform it runs on. `portable` cross-compiles. */
export const MODES = {
  native: ['--aot', ...TRIMMED],
  // Splitting keeps lazy imports lazy. A hook ends before the JIT's work would pay, so that starts later.
  portable: ['--bytecode', '--splitting', '--compile-jit-policy=200', ...TRIMMED],
}

/** A hook starts in the user's repository, whose `.env` and `bunfig.toml` would otherwise steer it or run code. */
const ALWAYS = ['--minify', '--format=esm', '--no-compile-autoload-dotenv', '--no-compile-autoload-bunfig']

/** Linux caches a file from one large write in large pages, which makes each start a fifth quicker. */
export function rewriteAtOnce(path: string): void {
  writeFileSync(`${path}.new`, readFileSync(path), { mode: 0o755 })
  renameSync(`${path}.new`, path)
}

/**
 * With these in its environment, the runtime would take other flags or act as plain Bun, and the hook would let all
 * through. They are meant for Bun itself, and no build flag ignores them, so a copy of the runtime gets other names.
 */
function withoutBunVariables(runtime: string): string {
  const bytes = readFileSync(runtime)
  for (const name of ['BUN_OPTIONS', 'BUN_BE_BUN']) {
    const at = bytes.indexOf(`\0${name}\0`)
    if (at < 0) stop(`${runtime} does not hold the name ${name} where expected.`)
    bytes.write('OFF', at + 1)
  }
  const copy = join(scratch(), basename(runtime))
  writeFileSync(copy, bytes, { mode: 0o755 })
  return copy
}

/** Compiles a program into one executable, around this Bun or the one given. */
export function compile(entry: string, outfile: string, flags: string[], runtime = process.execPath): void {
  const copy = withoutBunVariables(runtime)
  bun('build', entry, '--compile', ...ALWAYS, ...flags, `--compile-executable-path=${copy}`, `--outfile=${outfile}`)
  rmSync(copy)
  rewriteAtOnce(outfile)
}

/** Compiles a program for another platform, and gives its path. */
export function crossCompile(entry: string, platform: string, outfile: string): string {
  const target = `bun-${platform.replace('arm64', 'aarch64')}`
  const folder = cachedPackage(`@oven/${target}`, manifest.devDependencies.bun)
  const runtime = join(folder, 'bin', isWindows(platform) ? 'bun.exe' : 'bun')
  compile(entry, outfile, [...MODES.portable, `--target=${target}`], runtime)
  return outfile
}
