import { Failure, messageOf } from '../base/failure.ts'
import { storePath } from '../base/files.ts'
import { acquire } from '../base/lock.ts'
import type { Environment } from '../base/world.ts'
import type { Context } from '../engine/context.ts'
import { assertInside, readSettings, writeSettings } from '../install/settings-file.ts'
import type { CallExemption } from '../rules/language/rule.ts'
import { parseConfig } from '../rules/load/config.ts'
import { type Layers, loadLayers, withReached } from '../rules/load/layers.ts'
import { identityOf, ruleFilesIn } from '../rules/load/project.ts'
import { addTrust } from '../rules/load/trust-store.ts'
import { asPlainYaml } from '../rules/validate/document.ts'
import { pinOf } from '../rules/validate/written.ts'
import type { LogEntry } from '../store/log.ts'
import { withDisabled } from './disable-list.ts'
import { exemptionsFor } from './entries.ts'

const LOCK_WAIT_MS = 5000

/** The rules that now apply where a call was stopped. */
export async function layersAt({ decision, profiles, config }: LogEntry, env: Environment): Promise<Layers> {
  const { place, effects } = decision.trace
  const where = { env, cwd: place.cwd, start: place.root, config, profiles }
  const around = await loadLayers(where)
  return effects ? withReached(around, where, effects) : around
}

function projectFile({ place, groups }: Layers, { config }: LogEntry): string {
  if (config) throw new Failure(`that hook reads ${config} alone. Leave out --project`)
  if (place.root === place.home) throw new Failure('that call was not made in a project. Leave out --project')
  // In a worktree, the file in force may be the main checkout's, which a new one would hide.
  const inForce = groups.find(({ origin, confinedTo }) => origin === 'project' && confinedTo === place.root)
  const own = ruleFilesIn(place.root)[0] ?? storePath(place.root, 'hooks.yaml')
  assertInside(place.root, own)
  return inForce?.source ?? own
}

function addTo(file: string, entries: CallExemption[], isShared: boolean): boolean {
  try {
    const before = asPlainYaml(readSettings(file))
    const after = entries.reduce(withDisabled, before)
    parseConfig(after, file)
    if (after !== before) writeSettings(file, after, isShared)
    return after !== before
  } catch (error) {
    throw new Failure(`${file} was left as it is: ${messageOf(error)}`)
  }
}

/** Stops the rules behind a stop from firing on exactly that call. In a project's file, it trusts what it adds. */
export async function exempt(stop: LogEntry, context: Context, isForProject = false) {
  const layers = await layersAt(stop, context.world.env)
  const [problem] = layers.problems
  if (problem) throw new Failure(`fix this first:\n${problem.message}`)
  const { home } = layers.place
  const entries = exemptionsFor(stop, layers.groups, context, isForProject)
  const file = isForProject ? projectFile(layers, stop) : (layers.groups[0]?.source as string)
  const release = await acquire(storePath(home, 'exempt.lock'), Date.now() + LOCK_WAIT_MS)
  try {
    const isNew = addTo(file, entries, isForProject)
    if (isForProject) addTrust(home, identityOf(file), entries.map(pinOf))
    return { file, entries, isNew }
  } finally {
    release?.()
  }
}
