import { UsageError } from '../base/failure.ts'
import { didYouMean } from '../base/suggest.ts'
import type { HostTraits } from '../engine/outcome.ts'
import { REGISTRY } from '../hosts/registry.ts'

export const HOSTS: readonly HostTraits[] = await Promise.all(
  Object.values(REGISTRY).map(async (entry) => (await entry.adapter()).host),
)

/** The host that the user named. */
export function hostNamed(name: string): HostTraits {
  const host = HOSTS.find((it) => it.name === name)
  if (host) return host
  const names = HOSTS.map((it) => it.name)
  throw new UsageError(`unknown host "${name}".${didYouMean(name, names)}`)
}
