import { existsSync } from 'node:fs'
import { UsageError } from '../../base/failure.ts'
import { didYouMean } from '../../base/suggest.ts'
import { REGISTRY } from '../../hosts/registry.ts'
import { onPath } from '../../install/executables.ts'
import type { Machine, Setup } from '../../install/setup.ts'

/** How each host is set up. */
export const SETUPS: readonly Setup[] = await Promise.all(
  Object.values(REGISTRY).map(async (entry) => (await entry.setup()).setup),
)

export const SETUP_NAMES = SETUPS.map(({ name }) => name)

/** The hosts that the user named, or else those on this machine. */
export function chosenHosts(names: string[], machine: Machine): Setup[] {
  const unknown = names.find((name) => !SETUP_NAMES.includes(name))
  if (unknown !== undefined) {
    const meant = SETUPS.find(({ executable }) => executable === unknown)?.name ?? unknown
    throw new UsageError(`unknown host "${unknown}".${didYouMean(meant, SETUP_NAMES)}`)
  }
  const present = (setup: Setup) => existsSync(setup.folder(machine)) || onPath(setup.executable, machine)
  return SETUPS.filter((setup) => (names.length > 0 ? names.includes(setup.name) : present(setup)))
}

/** The flags that choose other settings than the user's own, and what a host must have for each. */
const PLACES = { shared: 'shared', project: 'projectFiles', managed: 'managed' } as const

type PlaceFlags = Partial<Record<keyof typeof PLACES, boolean>>

/** The hosts whose settings these flags let us edit. With no names, `takesAll` includes those that are not here. */
export function hostsFor(flags: PlaceFlags, names: string[], machine: Machine, takesAll?: boolean): Setup[] {
  if (flags.managed && flags.project) throw new UsageError('give --managed or --project, not both')
  if (flags.shared && !flags.project) throw new UsageError('--shared needs --project')
  const flag = (Object.keys(PLACES) as (keyof PlaceFlags)[]).find((name) => flags[name])
  const able = SETUPS.filter(({ wiring }) => !flag || wiring?.[PLACES[flag]])
  const chosen = takesAll && names.length === 0 ? able : chosenHosts(names, machine)
  const unable = chosen.filter((setup) => !able.includes(setup))
  if (unable[0] && (names.length > 0 || unable.length === chosen.length))
    throw new UsageError(
      `leave out --${flag}: it is for ${able.map(({ name }) => name).join(', ')}, not ${unable[0].name}`,
    )
  return chosen.filter((setup) => able.includes(setup))
}
