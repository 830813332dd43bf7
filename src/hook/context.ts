import { existsSync } from 'node:fs'
import { sep } from 'node:path'
import { realpath } from '../base/disk.ts'
import type { HookEvent } from '../base/event.ts'
import { attempt, claim, readIfPresent, readStart, shortHash, storePath } from '../base/files.ts'
import type { Environment, Place } from '../base/world.ts'
import { analyse } from '../calls/analyse.ts'
import { effectsOfDiff } from '../calls/edits.ts'
import type { Effects } from '../calls/effects.ts'
import { CALL_FACTS } from '../calls/facts.ts'
import { type Context, MAX_SCRIPT_BYTES } from '../engine/context.ts'
import { type GlobScope, globScope, inSet } from '../match/path-glob.ts'
import { mainFolder } from '../rules/load/project.ts'
import type { Ask } from '../systemone/protocol.ts'
import { storedAsk } from '../systemone/stored.ts'
import { assessor } from './unsaved.ts'
import { realWorld } from './world.ts'

type DiskContext = Context & Required<Pick<Context, 'run'>>

/** Every format of compiled program has a NUL this early. */
const HEADER_CHARS = 16

/** The effects of an event with no tool call. A Stop says at most which files changed. */
export const effectsWithoutCall = (event: HookEvent): Effects => {
  const writes = event.changed_paths ?? []
  return { commands: [], reads: [], writes, deletes: [], opaque: false, readonly: writes.length === 0 }
}

/** What is read here may be sent to a model and logged, so it is never a secret file, under any name. */
function readScript(path: string, place: GlobScope): string | undefined {
  const realPlace = globScope({ ...place, home: realpath(place.home) }, place.world)
  if (inSet('secrets', path, place) || inSet('secrets', realpath(path).replaceAll(sep, '/'), realPlace))
    return undefined
  const text = readStart(path, MAX_SCRIPT_BYTES + 1)
  return text?.slice(0, HEADER_CHARS).includes('\0') ? undefined : text
}

function saltOf(home: string, mayCreate: boolean): string {
  const path = storePath(home, 'salt')
  if (mayCreate) attempt(() => claim(path, crypto.randomUUID()))
  return readIfPresent(path) ?? ''
}

/** The real disk and real programs, with nothing kept under `~/.xiangxin`: the library's world. */
export function diskContext(place: Place, env: Environment, ask?: Ask, remembers = false): DiskContext {
  const world = realWorld(env)
  const assess = assessor(place, world)
  return {
    place,
    world,
    fact: (name, effects, command) => CALL_FACTS[name]?.(effects, place, { command, env }),
    losses: (effects) => assess(effects)?.losses ?? [],
    ask,
    readScript: (path) => readScript(path, globScope(place, world)),
    exists: existsSync,
    mainFolder,
    fingerprint: (text, isSecret) => shortHash((isSecret ? saltOf(place.home, remembers) : '') + text).slice(0, 8),
    isFitted: (mark) => existsSync(storePath(place.home, 'fitted', mark)),
    effects(event) {
      if (event.hook_event_name === 'Review') return effectsOfDiff(event.text ?? '', place)
      return event.tool_name ? analyse(event, place, world) : effectsWithoutCall(event)
    },
    run: async (argv, options) => (await import('./run-program.ts')).runProgram(argv, options, env),
    skills: async (dirs, confinedTo) => (await import('./skills.ts')).readSkills(dirs, confinedTo, place, remembers),
  }
}

/** The binary's world: also the stored key and our caches. */
export const liveContext = (place: Place, env: Environment, ask = storedAsk(place.home, env)): DiskContext =>
  diskContext(place, env, ask, true)
