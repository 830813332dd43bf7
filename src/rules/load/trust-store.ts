import { rmSync } from 'node:fs'
import { readStored, shortHash, storePath, writeStored } from '../../base/files.ts'

/** A part of a project's file, as it once read. */
export interface TrustedVersion {
  pin: string
  value: unknown
}

/** What the user has trusted in one project file. */
export interface Trust {
  /** The hashes of all the parts ever trusted. */
  pins: string[]
  /** The latest trusted parts, by name. Several `disable` entries can share one. */
  latest: Record<string, TrustedVersion[]>
}

const pathFor = (home: string, file: string): string => storePath(home, 'trust', `${shortHash(file)}.json`)

export function trustFor(home: string, file: string): Trust {
  const stored = readStored<Partial<Trust> & { file: string }>(pathFor(home, file))
  if (stored?.file !== file || !Array.isArray(stored.pins)) return { pins: [], latest: {} }
  return { pins: stored.pins, latest: stored.latest ?? {} }
}

/** Earlier pins stay, since another branch or worktree may still hold those parts. */
export function addTrust(home: string, file: string, pins: string[], latest: Trust['latest'] = {}): void {
  const known = trustFor(home, file)
  writeStored(pathFor(home, file), {
    file,
    pins: [...new Set([...known.pins, ...pins])],
    latest: { ...known.latest, ...latest },
  })
}

export function removeTrust(home: string, file: string): void {
  rmSync(pathFor(home, file), { force: true })
}
