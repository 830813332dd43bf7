// Rules follow the file: which further folders' rules a call gets by touching something there.
import { basename, dirname, resolve } from 'node:path'
import { isFolder, walk } from '../../base/disk.ts'
import { isAtOrInside } from '../../base/paths.ts'
import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import { ruleFilesIn } from './project.ts'

/** In a folder that one call changes whole, and in a whole project. */
const MAX_ENTRIES = { call: 2000, project: 200_000 }

/** A folder with rules that a call reaches into. */
export interface Reached {
  folder: string
  /** The call touches nothing outside it. */
  holdsAll?: boolean
}

const isInstalled = (path: string): boolean => `/${path}/`.includes('/node_modules/')

/** The folders with rules beneath one, nearest first. */
export function ruleFoldersBeneath(folder: string, limit = MAX_ENTRIES.project): string[] {
  const found: string[] = []
  const visit = (path: string) => {
    const name = basename(path)
    if (name === '.xiangxin') found.push(resolve(path, '..'))
    return name[0] === '.' || isInstalled(name) ? 'skip' : 'enter'
  }
  walk(folder, visit, limit)
  return found
}

/** The folders with rules that a call touches, other than those around the place where it runs. */
export function reachedBy(effects: Effects, { cwd, home, root }: Place): Reached[] {
  const touched = [...effects.reads, ...effects.writes, ...effects.commands.map((command) => command.cwd)]
  const seen = new Set<string>()
  const found: string[] = []
  for (const path of touched) {
    for (let folder = path; !seen.has(folder) && !isAtOrInside(cwd, folder); folder = dirname(folder)) {
      seen.add(folder)
      // Looking beneath a file throws, which is slow.
      if (folder === path && !isFolder(folder)) continue
      const native = resolve(folder)
      if (native !== home && !isInstalled(folder) && ruleFilesIn(native).length > 0) found.push(native)
    }
  }
  // Beneath a folder such as /tmp lie other people's rule files.
  const isUsers = (folder: string) => [root, home].some((own) => isAtOrInside(resolve(folder), own))
  for (const folder of effects.folders ?? [])
    if (!isInstalled(folder) && isUsers(folder)) found.push(...ruleFoldersBeneath(folder, MAX_ENTRIES.call))

  const files = [...effects.reads, ...effects.writes]
  const holdsAll = (folder: string) =>
    files.every((path) => isAtOrInside(resolve(path), folder)) &&
    effects.commands.every((it) => it.program === 'cd' || isAtOrInside(resolve(it.cwd), folder))
  const outermostFirst = [...new Set(found)].filter((folder) => folder !== home).sort((a, b) => a.length - b.length)
  return outermostFirst.map((folder) => ({ folder, holdsAll: holdsAll(folder) }))
}
