import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { real, rootAbove } from '../../rules/project.ts'
import { homeOf } from '../../store/files.ts'
import { placesOnPath } from './path.ts'
import { stableProgram } from './program.ts'
import type { Setup, Site } from './setup.ts'

/** This machine, and the place from which its hosts should run this program. */
export function currentSite(): Site {
  const { env } = process
  const home = real(homeOf(env))
  return { env, home, root: rootAbove(process.cwd(), home), program: stableProgram(home, env) }
}

/** Where a program is on the PATH. */
export const onPath = (name: string, { env }: Site): string | undefined => placesOnPath(name, env)[0]

/** A host's program: on the PATH, or where its own installer puts it. */
export const executableOf = ({ executable, usualPlaces = [] }: Setup, site: Site): string | undefined =>
  onPath(executable, site) ?? usualPlaces.map((place) => join(site.home, place)).find((path) => existsSync(path))
