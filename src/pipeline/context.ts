import { existsSync, statSync } from 'node:fs'
import { analyse } from '../effects/analyse.ts'
import type { Effects, Place } from '../effects/effects.ts'
import type { Context } from '../engine/context.ts'
import type { HookEvent } from '../event.ts'
import type { Environment } from '../hosts/host.ts'
import { attempt, readIfPresent } from '../store/files.ts'
import type { Ask } from '../systemone/protocol.ts'
import { storedAsk } from '../systemone/stored.ts'

type DiskContext = Context & Required<Pick<Context, 'run'>>

const MOST_SCRIPT_BYTES = 1_000_000

/** The effects of an event with no tool call. A Stop says at most which files changed. */
export const effectsWithoutCall = (event: HookEvent): Effects => {
  const writes = event.changed_paths ?? []
  return { commands: [], reads: [], writes, deletes: [], opaque: false, readonly: writes.length === 0 }
}

function readScript(path: string): string | undefined {
  const text = (attempt(() => statSync(path).size) ?? 0) <= MOST_SCRIPT_BYTES ? readIfPresent(path) : undefined
  return text?.includes('\0') ? undefined : text
}

/** The real disk and real programs, with nothing kept under `~/.xiangxin`: the library's world. */
export function diskContext(place: Place, env: Environment, ask?: Ask, remembers = false): DiskContext {
  return {
    place,
    ask,
    readScript,
    exists: existsSync,
    effects: (event) => (event.tool_name ? analyse(event, place) : effectsWithoutCall(event)),
    run: async (argv, options) => (await import('./run.ts')).runProgram(argv, options, env),
    skills: async (dirs, confinedTo) => (await import('./skills.ts')).readSkills(dirs, confinedTo, place, remembers),
  }
}

/** The binary's world: also the stored key and our caches. */
export const liveContext = (place: Place, env: Environment, ask = storedAsk(place.home, env)): DiskContext =>
  diskContext(place, env, ask, true)
