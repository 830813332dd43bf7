import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Environment } from '../base/world.ts'
import type { Machine, Setup } from './setup.ts'

/** Where a program is on the PATH. */
export const onPath = (name: string, { env }: Machine): string | undefined => placesOnPath(name, env)[0]

/** A host's program: on the PATH, or where its own installer puts it. */
export const executableOf = ({ executable, usualPlaces = [] }: Setup, machine: Machine): string | undefined =>
  onPath(executable, machine) ?? usualPlaces.map((place) => join(machine.home, place)).find((path) => existsSync(path))

/** Every program of a name on the PATH, in order. Relative entries are passed over, since a repository could fill them. */
export function placesOnPath(name: string, env: Environment): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .filter((path) => existsSync(path))
}
