import type { Timed } from '../deadline.ts'
import type { Effects, Place } from '../effects/effects.ts'
import type { Fields, HookEvent } from '../event.ts'
import type { Ask } from '../systemone/protocol.ts'
import type { RunResult } from './decision.ts'

export const MAX_SCRIPT_BYTES = 1_000_000

/** A profile in force. One named by a prompt is not `trusted`, and activates no `allow`. */
export interface ActiveProfile {
  name: string
  trusted: boolean
}

export interface RunOptions {
  cwd: string
  stdin: string
  timeoutMs: number
}

/** All that the engine knows besides the event and the rules, and its only ways to the outside. */
export interface Context {
  place: Place
  profiles?: ActiveProfile[]
  userRequest?: string
  /** The call's effects; on Stop, those of the whole turn. */
  effects(event: HookEvent): Effects
  /** Recorded `call.*` values, used in place of working them out. */
  facts?: Fields
  /** When all work must be over, on the `Date.now()` clock. */
  deadline?: number
  /** Holds our own work to the event's time. Absent: the event gets a new budget. */
  timed?: Timed
  /** Absent: model rules stay unknown. */
  ask?: Ask
  /** Absent: no program is run, and rules that need one stay unknown. */
  run?(argv: string[], options: RunOptions): Promise<RunResult>
  /** Skill names and descriptions under the folders. */
  skills(dirs: string[], confinedTo?: string): Promise<Record<string, string>>
  /** At least the first `MAX_SCRIPT_BYTES` and one more. Nothing for a program or a secret. */
  readScript(path: string): string | undefined
  exists(path: string): boolean
  /** Judge every rule, even after a local deny has settled the verdict. */
  exhaustive?: boolean
}

export type TimedContext = Context & { timed: Timed }
