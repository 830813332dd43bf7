import type { Timed } from '../base/deadline.ts'
import type { Fields, HookEvent } from '../base/event.ts'
import type { UserLanguage } from '../base/language.ts'
import type { Place, World } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { Loss } from '../losses/loss.ts'
import type { Command } from '../match/command.ts'
import type { ActiveProfile } from '../rules/language/rule.ts'
import type { Ask } from '../systemone/protocol.ts'
import type { RunResult } from './decision.ts'

export const MAX_SCRIPT_BYTES = 1_000_000
/** The latest prompt is often just "yes", so `user_requests` holds a few. */
export const KEPT_REQUESTS = 3

export interface RunOptions {
  cwd: string
  stdin: string
  timeoutMs: number
}

/** All that the engine knows besides the event and the rules, and its only ways to the outside. */
export interface Context {
  place: Place
  world: World
  profiles?: ActiveProfile[]
  /** Absent: English. */
  language?: UserLanguage
  /** The person's latest prompts, oldest first. */
  userRequests?: string[]
  /** The call's effects; on Stop, those of the whole turn. */
  effects(event: HookEvent): Effects
  /** One of the `call.*` values that follow from effects. Some look at the disk. */
  fact(name: string, effects: Effects, command?: Command): unknown
  /** What the call's changes would lose of the files and commits that are there now. */
  losses(effects: Effects): Loss[]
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
  /** One name for a folder, for links to it, and for the same folder in the repository's worktrees. */
  mainFolder(path: string): string
  /** A short hash. That of a secret is keyed to this user, so that nobody can try guesses against it. */
  fingerprint(text: string, isSecret?: boolean): string
  /** Whether `tune` has stored this mark, which stands for one rule and one chat model. */
  isFitted(mark: string): boolean
  /** Judge every rule, even after a local deny has settled the verdict. */
  exhaustive?: boolean
}

export type TimedContext = Context & { timed: Timed }
