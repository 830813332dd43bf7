import { readdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from '../../base/files.ts'
import { readSettings } from '../../install/settings-file.ts'
import type { Machine } from '../../install/setup.ts'

/** The default profile's folder, which holds the others. */
export function hermesRoot({ env, home }: Machine): string {
  if (env.HERMES_HOME) {
    const named = resolve(env.HERMES_HOME)
    return basename(dirname(named)) === 'profiles' ? dirname(dirname(named)) : named
  }
  if (process.platform !== 'win32') return join(home, '.hermes')
  return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes')
}

/** The folders of all profiles, the default one first. Each has its own settings and consent. */
function profilesOf(machine: Machine): string[] {
  const root = hermesRoot(machine)
  const entries = attempt(() => readdirSync(join(root, 'profiles'), { withFileTypes: true })) ?? []
  const named = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
  return [root, ...named.map(({ name }) => join(root, 'profiles', name))]
}

/** The profile that HERMES_HOME names, or else the one that `hermes profile use` chose. */
export function activeProfile(machine: Machine): string {
  if (machine.env.HERMES_HOME) return resolve(machine.env.HERMES_HOME)
  const root = hermesRoot(machine)
  const active = attempt(() => readSettings(join(root, 'active_profile')).trim())
  return profilesOf(machine).find((profile) => profile !== root && basename(profile) === active) ?? root
}

export const otherProfiles = (machine: Machine): string[] =>
  profilesOf(machine).filter((profile) => profile !== activeProfile(machine))
