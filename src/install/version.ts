import spawn from 'cross-spawn'
import { executableOf } from './executables.ts'
import { type Finding, fail, note, ok } from './finding.ts'
import type { Machine, Setup } from './setup.ts'

export const isOlder = (version: string, than: string): boolean => {
  const parts = than.split('.').map(Number)
  const differences = version.split('.').map((part, at) => Number(part) - (parts[at] ?? 0))
  return (differences.find(Boolean) ?? 0) < 0
}

const versions = new Map<string, string | undefined>()

/** The release of a host on this machine, if its program can be found and says so. */
export function versionOf(setup: Setup, machine: Machine): string | undefined {
  const program = setup.testedWith && executableOf(setup, machine)
  if (!program) return undefined
  if (!versions.has(program)) {
    const options = { cwd: machine.home, env: machine.env, input: '', timeout: 20_000, encoding: 'utf8' } as const
    versions.set(program, /\d+\.\d+\.\d+/.exec(spawn.sync(program, ['--version'], options).stdout ?? '')?.[0])
  }
  return versions.get(program)
}

/** A host's set-up, with its wiring fitted to its release on this machine. */
export function fitted(setup: Setup, machine: Machine): Setup {
  const { wiring } = setup
  return wiring?.forVersion
    ? { ...setup, wiring: { ...wiring, ...wiring.forVersion(versionOf(setup, machine)) } }
    : setup
}

/** A host's set-up with only the events that each of its releases can bear. */
export function forAnyRelease(setup: Setup): Setup {
  const events = setup.wiring?.forVersion?.(undefined).events
  return setup.wiring && events ? { ...setup, wiring: { ...setup.wiring, events } } : setup
}

/** The host's release. It fails below a known minimum; where we know none, an untested one gets a note. */
export function versionFinding(setup: Setup, machine: Machine): Finding | undefined {
  const { name, executable, minVersion, testedWith } = setup
  const version = versionOf(setup, machine)
  const oldest = minVersion ?? testedWith
  if (!version || !oldest) return undefined
  const text = `${executable} is version ${version}`
  if (!isOlder(version, oldest)) return ok(text)
  if (!minVersion) return note(`${text}, and we have tested only ${oldest}`, 'Try a rule in it, or upgrade it.')
  const fix = `Upgrade it, then run \`xiangxin-hook install ${name}\`.`
  return fail(`${text}, and the oldest that we support is ${minVersion}`, fix)
}
