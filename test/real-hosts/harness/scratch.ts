import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { machine, type Ran } from '../../support/machine.ts'

const DEADLINE_MS = 180_000

export interface StartOptions {
  env?: Record<string, string | undefined>
  cwd?: string
  uid?: number
  /** Called with each whole line of stdout. */
  onLine?(line: string): void
}

/** A `machine` on which real programs run. Their commands really execute, so script only harmless markers. */
export function scratch(files: Record<string, string | Buffer> = {}) {
  const box = machine(files)
  // Beside the home, since Codex objects to a home inside TMPDIR.
  const tmp = join(box.home, '../tmp')
  for (const folder of [tmp, box.path('.git/objects'), box.path('.git/refs')]) mkdirSync(folder, { recursive: true })
  const env = { ...box.env, TMPDIR: tmp, SHELL: '/bin/bash', LANG: 'C.UTF-8' }

  /** Starts a program in a process group of its own, which does not outlive the test. */
  function start(program: string, args: string[], options: StartOptions = {}) {
    const { cwd = box.project, uid } = options
    const child = spawn(program, args, { cwd, env: { ...env, ...options.env }, detached: true, uid, gid: uid })
    const output = { stdout: '', stderr: '' }
    let unfinished = ''
    const killGroup = () => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL')
      } catch {
        // It has already gone.
      }
    }
    onTestFinished(killGroup)
    child.stdin.on('error', () => {})
    child.stderr.setEncoding('utf8').on('data', (text) => {
      output.stderr += text
    })
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output.stdout += text
      const lines = (unfinished + text).split('\n')
      unfinished = lines.pop() ?? ''
      for (const line of lines) options.onLine?.(line)
    })
    const done = new Promise<Ran>((finish, fail) => {
      const deadline = setTimeout(() => {
        fail(new Error(`${program} did not end:\n${output.stdout.slice(-2000)}\n${output.stderr.slice(-2000)}`))
      }, DEADLINE_MS).unref()
      child.on('error', fail).on('exit', killGroup)
      child.on('close', (code) => {
        clearTimeout(deadline)
        finish({ code, ...output })
      })
    })
    return {
      done,
      output,
      send: (message: object) => void child.stdin.write(`${JSON.stringify(message)}\n`),
      end: () => void child.stdin.end(),
    }
  }

  /** Runs a program to its end, with stdin closed. */
  function exec(program: string, args: string[], options?: StartOptions): Promise<Ran> {
    const started = start(program, args, options)
    started.end()
    return started.done
  }

  const has = (name: string): boolean => existsSync(box.path(name))
  const read = (name: string): string => readFileSync(box.path(name), 'utf8')
  return { ...box, env, start, exec, has, read }
}

export type Scratch = ReturnType<typeof scratch>
