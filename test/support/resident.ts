// This process plays the host: it runs the hook's line through a shell, so it is the parent that a resident serves.
import { type SpawnOptionsWithoutStdio, spawn } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, vi } from 'vitest'
import { attempt } from '../../src/base/files.ts'
import { quoted } from '../../src/install/command-line.ts'
import { residentLine } from '../../src/install/line-form.ts'
import { residentAddress, residentAt } from '../../src/resident/address.ts'

export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 20_000, interval: 10 })

export const procFile = (pid: number, name: string): string =>
  attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? ''

/** One that has ended but is not yet reaped shows no arguments. */
export const isRunning = (pid: number): boolean => procFile(pid, 'cmdline') !== ''

/** Starts a line with its stdin open. The shell's trace tells whether a resident answered, or the program was run. */
export function startLine(shell: string, line: string, options: SpawnOptionsWithoutStdio) {
  const [program = '', ...args] = shell.split(' ')
  const child = spawn(program, [...args, '-xc', line], options)
  child.stdin.on('error', () => {})
  const exit = new Promise<number | null>((done) => child.on('exit', done))
  const done = Promise.all([exit, text(child.stdout), text(child.stderr)]).then(([code, stdout, trace]) => {
    const isServed = /exit 0$/m.test(trace) && !trace.includes('XIANGXIN_REST=')
    return { code, stdout, isServed }
  })
  return { child, done }
}

interface Hook {
  binary: string
  script?: string
  host: string
  cwd: string
  env: NodeJS.ProcessEnv
}

const started = new Map<string, string>()

/** Has a resident answer one event, and fails if none does. Any test of the hook can run this way: see `machine`. */
export async function throughResident(shell: string, hook: Hook, stdin: string) {
  const { binary, script = [], host, cwd, env } = hook
  const address = residentAddress(String(env.HOME), host, String(process.pid))
  const lineFor = (...args: string[]) => residentLine(quoted([binary].concat(script, args)), { host })
  const earlier = residentAt(address)
  if (!earlier || started.get(address) !== JSON.stringify(env)) {
    mkdirSync(dirname(address), { recursive: true, mode: 0o700 })
    startLine(shell, lineFor('resident', host), { cwd, env, detached: true })
    started.set(address, JSON.stringify(env))
    await until(() => expect(residentAt(address) ?? earlier).not.toBe(earlier))
  }
  await until(() => expect(attempt(() => readFileSync(`${address}.${residentAt(address)}.lock`))).toBeUndefined())
  const { child, done } = startLine(shell, lineFor(host), { cwd, env })
  child.stdin.end(stdin)
  const { code, stdout, isServed } = await done
  expect(isServed || stdout.length > 50_000, 'the resident answered').toBe(true)
  return { code, stdout, stderr: '' }
}
