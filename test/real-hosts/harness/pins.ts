import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

const PINS = resolve(import.meta.dirname, '../pins')
const REPO = resolve(PINS, '../../..')
const CACHE = join(REPO, '.cache/hosts')
const NODE_24 = 'nodejs=24.16.0'

/** A path in the `node_modules` that `pins/NAME` was installed into. */
export const installed = (name: string, ...parts: string[]): string => join(CACHE, name, 'node_modules', ...parts)

/** A program of the Python environment that `pins/NAME` was installed into. */
export const pythonProgram = (name: string): string => join(CACHE, name, 'venv/bin', name)

/** To go in front of PATH for a host that needs Node 24 or pnpm. The first is absent if PATH has such a Node. */
export const MODERN_TOOLS = `${join(CACHE, 'node/bin')}:${installed('pnpm', '.bin')}`

/** Our own package, as `npm pack` makes it. */
export const TARBALL = join(CACHE, 'xiangxin-hook.tgz')

function run(cwd: string, program: string, ...args: string[]): void {
  execFileSync(program, args, {
    cwd,
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, PATH: `${MODERN_TOOLS}:${process.env.PATH}` },
  })
}

/** Fills a cache folder afresh, unless it was last filled, to the end, from the same recipe. */
function provide(name: string, recipe: string, fill: (folder: string) => void): void {
  const folder = join(CACHE, name)
  const stamp = join(folder, '.installed')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === recipe) return
  console.log(`Installing ${name} into ${folder}`)
  rmSync(folder, { recursive: true, force: true })
  fill(folder)
  writeFileSync(stamp, recipe)
}

function installNode(): void {
  if (Number.parseInt(execFileSync('node', ['-p', 'process.versions.node'], { encoding: 'utf8' }), 10) >= 24) return
  provide('node', NODE_24, (folder) => {
    if (!process.env.PATH?.split(':').some((dir) => existsSync(join(dir, 'micromamba'))))
      throw new Error('Some hosts need Node 24. Put it on PATH, or micromamba, which will fetch it from conda-forge.')
    run(PINS, 'micromamba', 'create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', NODE_24)
  })
}

function installWheels(folder: string): void {
  run(folder, 'python3', '-m', 'venv', 'venv')
  const flags = ['--quiet', '--require-hashes', '--only-binary', ':all:', '--requirement', 'requirements.txt']
  run(folder, join(folder, 'venv/bin/pip'), 'install', ...flags)
}

function installPin(name: string): void {
  const pin = join(PINS, name)
  const files = readdirSync(pin).sort()
  provide(name, files.map((file) => readFileSync(join(pin, file), 'utf8')).join(''), (folder) => {
    cpSync(pin, folder, { recursive: true })
    if (files.includes('requirements.txt')) installWheels(folder)
    else if (files.includes('pnpm-lock.yaml')) run(folder, 'pnpm', 'install', '--frozen-lockfile', '--ignore-scripts')
    else run(folder, 'npm', 'ci', '--ignore-scripts', '--no-audit', '--no-fund')
  })
}

/** Installs folders of `pins/` (all, by default) from their lock files. No package's install script runs. */
export function installPins(names = readdirSync(PINS)): void {
  installPin('pnpm')
  installNode()
  for (const name of names) installPin(name)
}

/** Packs what is in dist/ now. */
export function packOurselves(): void {
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', CACHE]
  const file = execFileSync('npm', args, { cwd: REPO, encoding: 'utf8' }).trim().split('\n').at(-1) ?? ''
  renameSync(join(CACHE, file), TARBALL)
}
