import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Environment } from '../base/world.ts'

/** Every program of a name on the PATH, in order. Relative entries are passed over, since a repository could fill them. */
export function placesOnPath(name: string, env: Environment): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .filter((path) => existsSync(path))
}
