// Installs the pinned Python side of these tests under .cache/models.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

export const CACHE = resolve(import.meta.dirname, '../../.cache/models')

// PyPI's PyTorch for Linux brings gigabytes of GPU libraries.
const CONDA_PACKAGES = ['python=3.12.15', 'pytorch-cpu=2.13.0', 'numpy=2.5.4']
const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt')

/** The path of a program that `install` provides. */
export const installed = (name: string): string => join(CACHE, 'venv/bin', name)

function run(program: string, args: string[]): void {
  const env = { ...process.env, MAMBA_ROOT_PREFIX: join(CACHE, 'mamba'), PIP_CACHE_DIR: join(CACHE, 'pip') }
  execFileSync(program, args, { env, stdio: ['ignore', 2, 2] })
}

/** Does nothing if the pins are unchanged since the last time. Needs `micromamba`. */
export function install(): void {
  const [conda, venv] = [join(CACHE, 'env'), join(CACHE, 'venv')]
  const stamp = join(venv, 'pins')
  const pins = [...CONDA_PACKAGES, readFileSync(REQUIREMENTS, 'utf8')].join('\n')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === pins) return

  console.error(`Installing PyTorch and the Python clients in ${CACHE}, with micromamba and pip.`)
  for (const folder of [conda, venv]) rmSync(folder, { recursive: true, force: true })
  const channel = ['--override-channels', '--channel', 'conda-forge']
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', conda, ...channel, ...CONDA_PACKAGES])
  run(join(conda, 'bin/python'), ['-m', 'venv', '--system-site-packages', venv])
  run(installed('pip'), ['install', '--quiet', '--requirement', REQUIREMENTS])
  writeFileSync(stamp, pins)
}
