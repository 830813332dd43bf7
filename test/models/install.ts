// Installs the pinned programs and the model of these tests under .cache/models.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

export const CACHE = resolve(import.meta.dirname, '../../.cache/models')

export const BASELINE = 'HuggingFaceTB/SmolLM2-1.7B-Instruct'
const REVISION = '31b70e2e869a7173562077fd711b654946d38674'

const CONDA_PACKAGES = ['python=3.12.15', 'ollama=0.24.0=cpu*']
const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt')

/** The path of a program that `install` provides. */
export const installed = (name: string): string => join(CACHE, 'env/bin', name)

function run(program: string, args: string[]): void {
  const caches = {
    MAMBA_ROOT_PREFIX: join(CACHE, 'mamba'),
    PIP_CACHE_DIR: join(CACHE, 'pip'),
    HF_HOME: join(CACHE, 'hub'),
  }
  execFileSync(program, args, { env: { ...process.env, ...caches }, stdio: ['ignore', 2, 2] })
}

/** Does nothing if the pins are unchanged since the last time. Needs `micromamba`. */
export function install(): void {
  const prefix = join(CACHE, 'env')
  const stamp = join(prefix, 'pins')
  const pins = [...CONDA_PACKAGES, readFileSync(REQUIREMENTS, 'utf8')].join('\n')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === pins) return

  console.error(`Installing Ollama and the Python clients in ${CACHE}, with micromamba and pip.`)
  rmSync(prefix, { recursive: true, force: true })
  const channel = ['--override-channels', '--channel', 'conda-forge']
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...CONDA_PACKAGES, 'pip'])
  run(installed('pip'), ['install', '--quiet', '--root-user-action=ignore', '--requirement', REQUIREMENTS])
  writeFileSync(stamp, pins)
}

/** Downloads the baseline's weights (3.4 GB) and tokenizer into a folder. */
export function downloadBaseline(folder: string): void {
  console.error(`Downloading ${BASELINE}.`)
  const files = ['config', 'generation_config', 'special_tokens_map', 'tokenizer', 'tokenizer_config'].map(
    (it) => `${it}.json`,
  )
  run(installed('hf'), [
    'download',
    BASELINE,
    'model.safetensors',
    ...files,
    '--revision',
    REVISION,
    '--local-dir',
    folder,
  ])
}
