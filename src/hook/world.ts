import { exists, expandGlob, holds, isFile, isFolder, physical, realpath, walk } from '../base/disk.ts'
import { attempt, readText } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import type { Disk, Environment, World } from '../base/world.ts'
import { hostSettingsGlobs } from '../hosts/registry.ts'
import { COMPANY_FOLDERS } from '../rules/load/company.ts'
import { secretConfigGlobs, secretGlobs } from '../secrets/files.ts'
import { isIgnored } from '../unsaved/ignore.ts'
import { isCommittedUnchanged, isTracked } from '../unsaved/tracked.ts'

/** Our own rules, state and program. */
const guardGlobs = (env: Environment): string[] => [
  '/**/.xiangxin/**',
  ...COMPANY_FOLDERS.map((folder) => `${folder}/**`),
  '/**/@xiangxinai/agent-hooks/**',
  ...['~/.local', '~', '/usr/local'].map((prefix) => `${prefix}/bin/xiangxin-hook*`),
  ...(process.execPath.includes('xiangxin-hook') ? [process.execPath] : []),
  ...(env.XIANGXIN_HOOKS_CONFIG ? [env.XIANGXIN_HOOKS_CONFIG] : []),
]

const FILE_SETS: Record<string, (env: Environment) => string[]> = {
  secrets: secretGlobs,
  'secret-configs': secretConfigGlobs,
  guard: guardGlobs,
  hosts: hostSettingsGlobs,
}

const disk: Disk = {
  exists,
  isFile,
  isFolder,
  readText,
  physical,
  expandGlob,
  walk,
  isCommitted: (path) => attempt(() => isCommittedUnchanged(absolute(realpath(path), '/'))) ?? false,
  isTracked: (path) => attempt(() => isTracked(path)) ?? false,
  isIgnored,
}

const worlds = new WeakMap<Environment, World>()

/** This machine, as seen with that environment. */
export function realWorld(env: Environment): World {
  const sets: Record<string, string[]> = {}
  const world = worlds.get(env) ?? {
    env,
    disk,
    holds,
    fileSet: (name) => (sets[name] ??= FILE_SETS[name]?.(env) ?? []),
  }
  worlds.set(env, world)
  return world
}
