// Events that `install` hooks only when a rule needs them, and whether the host's settings have them.
import { attempt } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import { ourCommand } from '../install/command-line.ts'
import { stableProgram } from '../install/program.ts'
import { readSettings } from '../install/settings-file.ts'
import type { Machine } from '../install/setup.ts'
import { formatOf, loadedFiles } from '../install/wire.ts'
import type { Layers } from '../rules/load/layers.ts'
import { HOOK_NAMES, REGISTRY } from './registry.ts'

/** The events of these rules. */
export const eventsOf = ({ groups }: Layers): string[] => [
  ...new Set(groups.flatMap(({ rules }) => rules.flatMap((rule) => rule.event))),
]

/** A sentence for each event that some rule needs and that a host with our hooks does not send us. */
export async function unhookedEvents(host: string, layers: Layers, env: Environment): Promise<string[]> {
  const entry = REGISTRY[host]
  const needed = entry?.onDemand?.filter((event) => eventsOf(layers).includes(event)) ?? []
  if (!entry || needed.length === 0) return []
  const { setup } = await entry.setup()
  const { wiring } = setup
  if (!wiring) return []
  const { home, root } = layers.place
  const machine: Machine = { hookNames: HOOK_NAMES, env, home, root, program: stableProgram(home, env) }
  const hooked = loadedFiles(setup, wiring, machine)
    .flatMap(({ file }) => attempt(() => formatOf(wiring, file).list(readSettings(file))) ?? [])
    .filter((hook) => ourCommand(hook.command, machine))
    .map((hook) => hook.event)
  const missing = hooked.length > 0 ? needed.filter((event) => !hooked.includes(event)) : []
  const command = `xiangxin-hook install ${host}${wiring.shutOut?.(machine) ? ' --managed' : ''}`
  return missing.map((event) => `rules on ${event} do not run in ${host} until you run "${command}" here`)
}
