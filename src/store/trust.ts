import { rmSync } from 'node:fs'
import { nameFor, readStored, storePath, writeStored } from './files.ts'

interface Trusted {
  file: string
  pins: string[]
}

const pathFor = (home: string, file: string): string => storePath(home, 'trust', `${nameFor(file)}.json`)

/** The hashes of the parts of a project file that the user has trusted. */
export function pinsFor(home: string, file: string): string[] {
  const stored = readStored<Trusted>(pathFor(home, file))
  return stored?.file === file && Array.isArray(stored.pins) ? stored.pins : []
}

/** Earlier pins stay, since another branch or worktree may still hold those parts. */
export function addPins(home: string, file: string, pins: string[]): void {
  writeStored(pathFor(home, file), { file, pins: [...new Set([...pinsFor(home, file), ...pins])] })
}

export function removePins(home: string, file: string): void {
  rmSync(pathFor(home, file), { force: true })
}
