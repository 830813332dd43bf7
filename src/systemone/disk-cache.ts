import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, claim, readIfPresent, shortHash } from '../base/files.ts'

const VERSION = 1
/** File names have three hex digits, so a shelf holds 4,096 entries at most. */
const NAME_LENGTH = 3
const MAX_KEY_CHARS = 64_000
const WRITES_PER_SWEEP = 200
const MAX_BYTES = 32 * 2 ** 20

/** Removes what has expired, and the oldest entries of a shelf that has grown too large. */
function sweep(folder: string, lifetimeMs: number): void {
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false })
    return stats ? [{ name, size: stats.size, at: stats.mtimeMs }] : []
  })
  let bytes = 0
  for (const { name, size, at } of files.sort((a, b) => b.at - a.at)) {
    bytes += size
    if (bytes > MAX_BYTES || Date.now() - at > lifetimeMs) rmSync(join(folder, name), { force: true })
  }
}

/**
 * Values kept for a while, one file each. An entry holds its whole key, so a colliding name is only a miss.
 * Nothing here throws: a damaged entry or a full disk is a miss too.
 */
export function diskCache<T>(folder: string, lifetimeMs: number) {
  const pathOf = (key: string) => join(folder, shortHash(key).slice(-NAME_LENGTH))
  return {
    get(key: string): T | undefined {
      const text = readIfPresent(pathOf(key))
      const entry = text && attempt(() => JSON.parse(text))
      const age = Date.now() - entry?.at
      return entry?.version === VERSION && entry.key === key && age >= 0 && age < lifetimeMs ? entry.value : undefined
    },
    set(key: string, value: T): void {
      if (key.length > MAX_KEY_CHARS) return
      const path = pathOf(key)
      // Replacing a file in one step would make the file system flush it, and half an entry is only a miss.
      attempt(() => rmSync(path, { force: true }))
      attempt(() => claim(path, JSON.stringify({ version: VERSION, at: Date.now(), key, value })))
      if (Math.random() * WRITES_PER_SWEEP < 1) attempt(() => sweep(folder, lifetimeMs))
    },
  }
}
