import { join } from 'node:path'
import { ROOT } from '../../../build/tools.ts'

/** No hooks, ours as `install` writes them, or cc-safety-net's. */
export type SetUp = 'none' | 'installed' | 'peer'

/** What to time. It goes through a file, as the real hosts run with an empty environment. */
export interface Plan {
  setUps: Record<string, SetUp[]>
  rounds: number
  peer: string
  output: string
}

export const PLAN_FILE = join(ROOT, '.cache', 'tool-calls.json')

/** Each call's milliseconds, by host and set-up, in the order of the rounds. */
export type CallTimes = Record<string, Partial<Record<SetUp, number[]>>>
