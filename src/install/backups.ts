import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { attempt, storePath, writeAtomically } from '../base/files.ts'

const MAX_BACKUPS = 30
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000

/** Copies a settings file into our private folder, since it can hold keys, and gives the copy's path. */
export function backUp(path: string, home: string): string | undefined {
  if (!existsSync(path)) return undefined
  const stamp = new Date().toISOString().replace(/\W/g, '')
  const backup = storePath(home, 'backups', `${stamp}${basename(dirname(path))}.${basename(path)}`)
  writeAtomically(backup, readFileSync(path, 'utf8'))
  return backup
}

/** Removes the backups that are too old or too many. Their names start with the time, so they sort by age. */
export function sweepBackups(home: string): void {
  const folder = storePath(home, 'backups')
  const names = attempt(() => readdirSync(folder))?.filter((name) => /^\d{8}T\d{9}Z/.test(name)) ?? []
  for (const [rank, name] of names.sort().reverse().entries()) {
    const path = join(folder, name)
    attempt(() => (rank >= MAX_BACKUPS || Date.now() - statSync(path).mtimeMs > MAX_AGE_MS) && rmSync(path))
  }
}
