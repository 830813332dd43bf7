import { realpath } from '../../base/disk.ts'
import { homeOf } from '../../base/files.ts'
import { HOOK_NAMES } from '../../hosts/registry.ts'
import { stableProgram } from '../../install/program.ts'
import type { Machine } from '../../install/setup.ts'
import { rootAbove } from '../../rules/load/project.ts'

/** This machine, and the place from which its hosts should run this program. */
export function currentMachine(): Machine {
  const { env } = process
  const home = realpath(homeOf(env))
  return { hookNames: HOOK_NAMES, env, home, root: rootAbove(process.cwd(), home), program: stableProgram(home, env) }
}
