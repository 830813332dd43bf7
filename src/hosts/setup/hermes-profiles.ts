import { readdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from '../../store/files.ts'
import { readSettings } from './settings-file.ts'
import type { Site } from './setup.ts'

/** The default profile's folder, which holds the others. */
export function rootOf({ env, home }: Site): string {
  if (env.HERMES_HOME) {
    const named = resolve(env.HERMES_HOME)
    return basename(dirname(named)) === 'profiles' ? dirname(dirname(named)) : named
  }
  if (process.platform !== 'win32') return join(home, '.hermes')
  return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes')
}

/** The folders of all profiles, the default one first. Each has its own settings and consent. */
function profilesOf(site: Site): string[] {
  const root = rootOf(site)
  const entries = attempt(() => readdirSync(join(root, 'profiles'), { withFileTypes: true })) ?? []
  const named = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
  return [root, ...named.map(({ name }) => join(root, 'profiles', name))]
}

/** The profile that HERMES_HOME names, or else the one that `hermes profile use` chose. */
export function activeProfile(site: Site): string {
  if (site.env.HERMES_HOME) return resolve(site.env.HERMES_HOME)
  const root = rootOf(site)
  const active = attempt(() => readSettings(join(root, 'active_profile')).trim())
  return profilesOf(site).find((profile) => profile !== root && basename(profile) === active) ?? root
}

export const otherProfiles = (site: Site): string[] =>
  profilesOf(site).filter((profile) => profile !== activeProfile(site))
