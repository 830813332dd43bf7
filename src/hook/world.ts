import { exists, expandGlob, isFile, isFolder, physical, realpath, walk } from '../base/disk.ts'
import { readText } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import type { Disk, Environment, World } from '../base/world.ts'
import { checkoutAround } from '../git/checkout.ts'
import { isCommitted, isIgnored, isTracked } from '../git/files.ts'
import { branchLines, namesRef, remotesAt } from '../git/refs.ts'
import { type Git, gitWith } from '../git/run.ts'
import { hostSettingsGlobs } from '../hosts/registry.ts'
import { COMPANY_FOLDERS } from '../rules/load/company.ts'
import { secretConfigGlobs, secretGlobs } from '../secrets/files.ts'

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

const diskWith = (git: Git): Disk => ({
  exists,
  isFile,
  isFolder,
  readText,
  physical,
  expandGlob,
  walk,
  checkoutRoot: (folder) => checkoutAround(folder)?.root,
  isCommitted: (path) => isCommitted(git, absolute(realpath(path), '/')),
  isTracked: (path) => isTracked(git, path),
  isIgnored: (path) => isIgnored(git, path),
  namesRef: (folder, name) => namesRef(git, folder, name),
  remoteAddresses: (folder) => remotesAt(git, folder).map(([, address]) => address),
  branchLines: (folder, mergedInto) => branchLines(git, folder, mergedInto),
})

const worlds = new WeakMap<Environment, World>()

/** This machine, as seen with that environment. */
export function realWorld(env: Environment): World {
  const sets: Record<string, string[]> = {}
  const world = worlds.get(env) ?? {
    env,
    disk: diskWith(gitWith(env)),
    fileSet: (name) => (sets[name] ??= FILE_SETS[name]?.(env) ?? []),
  }
  worlds.set(env, world)
  return world
}
