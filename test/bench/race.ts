import { spawnSync } from 'node:child_process'
import { stop } from '../../build/tools.ts'
import { seeded } from '../support/random.ts'

/** One run of a program: its stdin, and what it must print for its time to count. */
export interface Trial {
  input?: string
  expected: RegExp
  code?: number
}

export interface Program {
  name: string
  argv: string[]
  cwd: string
  env: NodeJS.ProcessEnv
  /** Called before the clock starts. No program is given the same `turn` twice. */
  trial(turn: number): Trial
  /** Runs only in every so many rounds, because it is slow. */
  every?: number
}

export interface Timing {
  median: number
  p99: number
}

const WARM_UP_ROUNDS = 2
let turns = 0

export function timingOf(samples: number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b)
  const at = (share: number) => sorted[Math.ceil(sorted.length * share) - 1] as number
  return { median: at(0.5), p99: at(0.99) }
}

/** Runs a program once, behind `wrapper` if given. The wrong output ends the benchmark. */
export function runOnce({ name, argv, cwd, env, trial }: Program, turn = turns++, wrapper: string[] = []) {
  const { input = '', expected, code = 0 } = trial(turn)
  const [file = '', ...args] = [...wrapper, ...argv]
  const options = { cwd, env, input: Buffer.from(input), maxBuffer: 2 ** 28, timeout: 120_000 }
  const start = performance.now()
  const { status, stdout, stderr, error } = spawnSync(file, args, options)
  const ms = performance.now() - start
  if (status !== code || !expected.test(String(stdout))) {
    const output = `${error ?? ''}${stdout ?? ''}${stderr ?? ''}`.slice(0, 2000)
    stop(
      `"${name}" should exit ${code} and print ${expected}. Given\n${input.slice(0, 600)}\nit exited ${status} with\n${output}`,
    )
  }
  return { ms, stdout: String(stdout), stderr: String(stderr) }
}

/** Times whole processes, all of them in each round and in a new order, so that noise falls on all alike. */
export function race(programs: Program[], rounds: number, warmUp = WARM_UP_ROUNDS): (program: Program) => Timing {
  const { below } = seeded(1)
  const samples = new Map(programs.map((program) => [program, [] as number[]]))
  for (let round = -warmUp; round < rounds; round++) {
    const turn = turns++
    const waiting = programs.filter(({ every = 1 }) => round % every === 0)
    while (waiting.length > 0) {
      const [program] = waiting.splice(below(waiting.length), 1) as [Program]
      const { ms } = runOnce(program, turn)
      if (round >= 0) samples.get(program)?.push(ms)
    }
  }
  return (program) => timingOf(samples.get(program) ?? [])
}

/** Peak resident memory in MB, by `time`: Linux would count this large process's memory in a direct child's. */
export function peakMegabytes(program: Program, runs = 3): number {
  const [flags, pattern, unit] =
    process.platform === 'darwin' ? [['-l'], /(\d+) +maximum resident/, 1] : [['-f', 'peak %M'], /peak (\d+)\s*$/, 1024]
  const peak = () => Number(pattern.exec(runOnce(program, turns++, ['/usr/bin/time', ...flags]).stderr)?.[1])
  return (Math.max(...Array.from({ length: runs }, peak)) * unit) / 1e6
}
