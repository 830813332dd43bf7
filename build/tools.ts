import { type SpawnSyncOptions, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '..')
const EXE = process.platform === 'win32' ? '.exe' : ''
export const DIST = join(ROOT, 'dist')
export const BINARY = join(DIST, `xiangxin-hook${EXE}`)
export const PORTABLE_BINARY = join(DIST, 'portable', `xiangxin-hook${EXE}`)

/** Ends the script with a message and no stack. */
export function stop(message: string): never {
  console.error(message)
  process.exit(1)
}

/** Runs a program to its end and gives its output. A failure shows that output and ends the script. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd: ROOT, maxBuffer: 2 ** 28, ...options })
  if (status !== 0) stop(`${stdout ?? ''}${stderr ?? ''}${program} ${args.join(' ')}: ${error?.message ?? 'failed'}`)
  return String(stdout ?? '')
}

/** Runs the Bun that is running this script. */
export const bun = (...args: string[]): string => run(process.execPath, args)

let scratchRoot: string | undefined

/** A temporary folder that goes when the script ends. */
export function scratch(): string {
  if (!scratchRoot) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'xiangxin-')))
    process.on('exit', () => rmSync(root, { recursive: true, force: true }))
    scratchRoot = root
  }
  return mkdtempSync(join(scratchRoot, 'x'))
}

/** Writes a file, and the folders above it. */
export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

/** A scratch home with one git project in it, and an environment that holds no key and reaches only loopback. */
export function scratchHome() {
  const home = join(scratch(), 'home')
  const project = join(home, 'project')
  write(join(project, '.git/HEAD'), 'ref: refs/heads/feature\n')
  const env = { HOME: home, USERPROFILE: home, PATH: process.env.PATH, XIANGXIN_BASE_URL: 'http://127.0.0.1:9' }
  return { home, project, env }
}

/** The folder of an npm package that only one script needs, installed under `.cache/` on first use. */
export function cachedPackage(name: string, version: string): string {
  const prefix = join(ROOT, '.cache', 'packages', `${name.replace('/', '+')}@${version}`)
  const folder = join(prefix, 'node_modules', name)
  // `--force` admits packages made for other platforms.
  if (!existsSync(folder))
    run('npm', ['install', '--prefix', prefix, '--force', '--ignore-scripts', `${name}@${version}`])
  return folder
}
