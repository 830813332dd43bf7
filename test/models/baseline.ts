// Serves the baseline with Ollama. The first start downloads the model and converts it, and later ones stay offline.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CACHE, downloadBaseline, install, installed } from './install.ts'

/** The baseline's name in our Ollama. */
export const MODEL = 'smollm2-1.7b-instruct-q8'
/** The same with half the context, which takes less time to overflow. */
export const NARROW_MODEL = `${MODEL}-narrow`
const WEIGHTS = `${MODEL}-weights`
const HOME = join(CACHE, 'ollama')
const THREADS = process.env.MODEL_THREADS ?? '2'

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** The names of the server's models, once it is up. */
async function modelsAt(url: string): Promise<string[]> {
  for (let tries = 0; tries < 600; tries++) {
    const reply = await fetch(`${url}/api/tags`).catch(() => sleep(100))
    if (reply) return ((await reply.json()) as { models: { name: string }[] }).models.map(({ name }) => name)
  }
  throw new Error('Ollama did not start')
}

function create(name: string, modelfile: string, flags: string[], env: NodeJS.ProcessEnv): void {
  const file = join(HOME, 'Modelfile')
  writeFileSync(file, modelfile)
  execFileSync(installed('ollama'), ['create', name, '--file', file, ...flags], { env, stdio: 'pipe' })
}

/** On loopback and at the lowest priority. Gives its URL. It ends with this process. */
export async function startBaseline(): Promise<string> {
  install()
  mkdirSync(HOME, { recursive: true })
  const url = `http://127.0.0.1:${await freePort()}`
  const env = { HOME, PATH: process.env.PATH, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1', OLLAMA_KEEP_ALIVE: '1h' }
  const child = spawn('nice', ['-n', '19', installed('ollama'), 'serve'], { env, stdio: 'ignore' })
  process.on('exit', () => child.kill())
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

  if (!(await modelsAt(url)).includes(`${WEIGHTS}:latest`)) {
    const folder = join(CACHE, 'download')
    downloadBaseline(folder)
    create(WEIGHTS, `FROM ${realpathSync(folder)}\n`, ['--quantize', 'q8_0'], env)
    rmSync(folder, { recursive: true })
  }
  create(MODEL, `FROM ${WEIGHTS}\nPARAMETER num_thread ${THREADS}\n`, [], env)
  create(NARROW_MODEL, `FROM ${MODEL}\nPARAMETER num_ctx 2048\n`, [], env)
  return url
}
