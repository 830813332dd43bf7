import { statSync } from 'node:fs'
import { userInfo } from 'node:os'
import { realpath } from '../../base/disk.ts'
import { HOME_VARIABLE, homeOf } from '../../base/files.ts'
import { HOOK_NAMES } from '../../hosts/registry.ts'
import { sharedProgram, stableProgram } from '../../install/program.ts'
import type { Machine } from '../../install/setup.ts'
import { rootAbove } from '../../rules/load/project.ts'

/** This machine, and the place from which its hosts should run this program. */
export function currentMachine(): Machine {
  const { env } = process
  const home = realpath(homeOf(env))
  return { hookNames: HOOK_NAMES, env, home, root: rootAbove(process.cwd(), home), program: stableProgram(home, env) }
}

/** The same for an administrator, who sets it up for all its users. */
export function managedMachine(action: 'install' | 'uninstall'): Machine {
  const machine = currentMachine()
  // `sudo` may keep its caller's home, where files of root's would lock that user out of our state.
  const owner = statSync(machine.home, { throwIfNoEntry: false })?.uid
  const isAnothers = process.getuid !== undefined && owner !== process.getuid()
  const home = isAnothers ? userInfo().homedir : machine.home
  // Every user must be able to read what we write.
  process.umask(0o022)
  const env = { ...machine.env, [HOME_VARIABLE]: home }
  return { ...machine, env, home, ...(action === 'install' && sharedProgram(home, env)) }
}
