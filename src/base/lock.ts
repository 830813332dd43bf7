import { lstatSync, rmSync, utimesSync } from 'node:fs'
import { attempt, claim, readIfPresent, writeAtomically } from './files.ts'

const POLL_MS = 10
const TOUCH_MS = 500
/** A holder touches its lock, since after a restart its pid may be another program's. */
const STALE_MS = 3000

/** The locks of this process, which may serve several events at once. */
const held = new Set<string>()

export const isAlive = (pid: number): boolean => attempt(() => process.kill(pid, 0)) ?? false

/** A holder that was killed leaves its lock behind. */
function isAbandoned(lock: string): boolean {
  if (held.has(lock)) return false
  const holder = Number(readIfPresent(lock))
  if (holder && (holder === process.pid || !isAlive(holder))) return true
  const touched = attempt(() => lstatSync(lock).mtimeMs)
  return touched !== undefined && Math.abs(Date.now() - touched) > STALE_MS
}

function hold(lock: string): () => void {
  held.add(lock)
  const timer = setInterval(() => attempt(() => utimesSync(lock, new Date(), new Date())), TOUCH_MS).unref()
  return () => {
    clearInterval(timer)
    held.delete(lock)
    attempt(() => rmSync(lock, { force: true, recursive: true }))
  }
}

/** Waits for a lock, and gives the way to release it. Gives nothing past the deadline, or if no lock can be made. */
export async function acquire(lock: string, deadline: number): Promise<(() => void) | undefined> {
  const pid = String(process.pid)
  while (Date.now() < deadline) {
    const claimed = attempt(() => claim(lock, pid))
    if (claimed !== false) return claimed ? hold(lock) : undefined
    if (isAbandoned(lock)) {
      attempt(() => writeAtomically(lock, pid))
      return hold(lock)
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
  return undefined
}
