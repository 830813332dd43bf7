import type { HostTraits } from '../engine/outcome.ts'
import { REGISTRY } from '../hosts/registry.ts'
import { assertKnown } from './command.ts'

export const HOSTS: readonly HostTraits[] = await Promise.all(
  Object.values(REGISTRY).map(async (entry) => (await entry.adapter()).host),
)

/** The host that the user named. */
export function hostNamed(name: string): HostTraits {
  assertKnown('host', name, Object.keys(REGISTRY))
  return HOSTS.find((host) => host.name === name) as HostTraits
}
