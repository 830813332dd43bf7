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

/** Those named, or else all, of the hosts that have settings for a whole machine. A user may install one later. */
export function managedHosts(names: string[], machine: Machine, project?: boolean): Setup[] {
  if (project) throw new UsageError('give --managed or --project, not both')
  const able = SETUPS.filter(({ wiring }) => wiring?.managed)
  const chosen = names.length > 0 ? chosenHosts(names, machine) : able
  const unable = chosen.find((setup) => !able.includes(setup))
  if (unable) throw new UsageError(`--managed is for ${able.map(({ name }) => name).join(' and ')}, not ${unable.name}`)
  return chosen
}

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
