import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { placesOnPath } from './path.ts'
import type { Machine, Setup } from './setup.ts'

/** Where a program is on the PATH. */
export const onPath = (name: string, { env }: Machine): string | undefined => placesOnPath(name, env)[0]

/** A host's program: on the PATH, or where its own installer puts it. */
export const executableOf = ({ executable, usualPlaces = [] }: Setup, machine: Machine): string | undefined =>
  onPath(executable, machine) ?? usualPlaces.map((place) => join(machine.home, place)).find((path) => existsSync(path))
