import { existsSync, realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { real, rootAbove } from '../../rules/project.ts'
import { homeOf } from '../../store/files.ts'
import type { Site } from './setup.ts'

/** This machine and this copy of the program. */
export function currentSite(): Site {
  const home = real(homeOf(process.env))
  const root = rootAbove(process.cwd(), home)
  const script = process.versions.bun ? [] : [realpathSync(process.argv[1] as string)]
  return { env: process.env, home, root, program: [process.execPath, ...script] }
}

/** Where a program is on the PATH. Relative entries are passed over, since a repository could fill them. */
export function onPath(name: string, { env }: Site): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => existsSync(path))
}
