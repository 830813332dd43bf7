import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import spawn from 'cross-spawn'
import { messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { truncateMiddle } from '../base/printable.ts'
import type { Environment } from '../base/world.ts'
import type { RunOptions } from '../engine/context.ts'
import type { RunResult } from '../engine/decision.ts'
import { mask } from '../secrets/mask.ts'

// The first error is usually at the start, and the summary at the end.
const HEAD_CHARS = 2000
const TAIL_CHARS = 4000
// More than is shown, so that a secret at a cut is still whole when it is masked.
const KEPT_CHARS = 32_000
// How long a process left in the background may hold the output open.
const LINGER_MS = 200
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with ESC
const COLOUR = /\x1b\[[\d;?]*[A-Za-z]/g

function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
    return
  }
  // Test runners often put their workers in process groups of their own.
  const table = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', timeout: 2000 }).stdout ?? ''
  const rows = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number))
  const tree = new Set([pid])
  for (const parent of tree) for (const [child, above] of rows) if (above === parent) tree.add(child as number)
  for (const member of tree) for (const target of [-member, member]) attempt(() => process.kill(target, 'SIGKILL'))
}

/** A detached check would outlive us when the user interrupts the host. Gives the way to stop watching. */
function endWithUs(pid: number | undefined): () => void {
  const release = () => {
    for (const signal of SIGNALS) process.off(signal, pass)
  }
  function pass(signal: NodeJS.Signals): void {
    if (pid) killTree(pid)
    release()
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal)
  }
  for (const signal of SIGNALS) process.on(signal, pass)
  return release
}

/** Runs a rule's program with no shell and without our key. One that cannot start or runs out of time has failed. */
export function runProgram(
  [program = '', ...args]: string[],
  options: RunOptions,
  env: Environment,
): Promise<RunResult> {
  const { cwd, stdin, timeoutMs } = options
  return new Promise((resolve) => {
    let output = ''
    const finish = (code: number | null, remark = '') => {
      const text = truncateMiddle(
        mask(output.replace(COLOUR, '').replace(/\r\n?/g, '\n').trim()),
        HEAD_CHARS,
        TAIL_CHARS,
      )
      resolve({ failed: code !== 0, code, output: [text, remark].filter(Boolean).join('\n').toWellFormed() })
    }
    const notStarted = (cause: string) => finish(null, `${program} could not start: ${cause}`)
    if (timeoutMs <= 0) return notStarted('earlier checks used up the time that the host allows')
    if (!existsSync(cwd)) return notStarted(`the folder ${cwd} does not exist`)

    try {
      const child = spawn(program, args, {
        cwd,
        env: { ...env, XIANGXIN_API_KEY: undefined },
        detached: process.platform !== 'win32',
      })
      const release = endWithUs(child.pid)
      child.on('error', release).on('exit', release)
      const streams = [child.stdout, child.stderr]
      let remark = ''
      let timer = setTimeout(() => {
        remark = `${program} timed out after ${timeoutMs} ms and was stopped`
        killTree(child.pid as number)
      }, timeoutMs)
      for (const stream of streams) {
        stream?.setEncoding('utf8').on('data', (text: string) => {
          output = truncateMiddle(output + text, KEPT_CHARS, KEPT_CHARS)
        })
      }
      child.stdin?.on('error', () => {}).end(stdin)
      child.on('error', (error: NodeJS.ErrnoException) => {
        clearTimeout(timer)
        notStarted(error.code === 'ENOENT' ? 'it was not found' : error.message)
      })
      child.on('exit', () => {
        clearTimeout(timer)
        timer = setTimeout(() => {
          for (const stream of [child.stdin, ...streams]) stream?.destroy()
        }, LINGER_MS)
      })
      child.on('close', (code, signal) => {
        clearTimeout(timer)
        finish(remark ? null : code, remark || (signal ? `${program} was ended by ${signal}` : ''))
      })
    } catch (error) {
      notStarted(messageOf(error))
    }
  })
}
