import { join } from 'node:path'
import { ROOT } from '../../../build/tools.ts'

/** No hooks, one that runs `/bin/true`, ours with and without the resident, another build of ours, or cc-safety-net's. */
export type SetUp = 'none' | 'empty' | 'installed' | 'one-shot' | 'earlier' | 'peer'

/** Calls one after another, each after a pause, four at once, a write of 100 KB, or with our program out of memory. */
export type Workload = 'plain' | 'pauses' | 'parallel' | 'write' | 'cold'

/** What to time. It goes through a file, as the real hosts run with an empty environment. */
export interface Plan {
  hosts: string[]
  setUps: SetUp[]
  workload: Workload
  rounds: number
  peer: string
  earlier?: string
  output: string
}

export const PLAN_FILE = join(ROOT, '.cache', 'tool-calls.json')

/** Each call's milliseconds, by host and set-up, in the order of the rounds. */
export type CallTimes = Record<string, Partial<Record<SetUp, number[]>>>
