// A resident's address is a shell script, named after its host's process, which the hook's line runs if it is there.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileVersion } from '../base/background.ts'
import { attempt, readIfPresent, storePath } from '../base/files.ts'
import { RESIDENT_FOLDER } from '../install/hook-arguments.ts'

export const [BASH, CAT] = ['/bin/bash', '/bin/cat']

/** Why this machine can have no resident, if it cannot. */
export function whyNoResident(): string | undefined {
  if (process.platform !== 'linux') return 'it runs only on Linux'
  const missing = [BASH, CAT, '/proc/self/fd'].find((path) => !existsSync(path))
  return missing && `it needs ${missing}`
}

export const residentAddress = (home: string, host: string, hostPid: string): string =>
  storePath(home, RESIDENT_FOLDER, `${host}-${hostPid}`)

/** The id of the process behind an address. It holds the script open, which a later owner of its id would not. */
export function residentAt(address: string): number | undefined {
  const [held, pid] = /\/proc\/(\d+)\/fd\/\d+/.exec(readIfPresent(address) ?? '') ?? []
  return held && fileVersion(held) === fileVersion(address) ? Number(pid) : undefined
}

export function runningResidents(home: string): number[] {
  const folder = storePath(home, RESIDENT_FOLDER)
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((name) => residentAt(join(folder, name)) ?? [])
}
