// Starts the baseline server, which downloads its model (1.6 GB) the first time, and stays offline after that.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { CACHE, install, installed } from './install.ts'

export const BASELINE = 'facebook/bart-large-mnli'
const REVISION = 'd7645e127eaf1aefc7862fd59a17a5aa8558b8ce'
const HUB = join(CACHE, 'hub')
const WEIGHTS = join(HUB, `hub/models--${BASELINE.replace('/', '--')}/snapshots/${REVISION}/model.safetensors`)

export interface Server {
  url: string
  stop(): void
}

/** On one thread and at the lowest priority. It ends with this process at the latest. */
export async function startBaseline(port = 0): Promise<Server> {
  install()
  const command = [installed('python'), join(import.meta.dirname, 'server.py'), BASELINE, REVISION, String(port)]
  const env = {
    ...process.env,
    HF_HOME: HUB,
    HF_HUB_OFFLINE: existsSync(WEIGHTS) ? '1' : '0',
    HF_HUB_DISABLE_PROGRESS_BARS: '1',
    OMP_NUM_THREADS: '1',
  }
  const child = spawn('nice', ['-n', '19', ...command], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  for await (const url of createInterface(child.stdout)) return { url, stop: () => void child.kill() }
  throw new Error('the baseline server ended before it was ready')
}
