// The life of a copy of this program that outlasts one event: the resident judge, the model relay and OpenCode's child.
// Each only saves time, so none of this may fail an event.
import { lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, isAbsolute } from 'node:path'
import { attempt, claim } from './files.ts'
import type { Environment } from './world.ts'

const MAX_START_MS = 10_000
export const WATCH_MS = 250

/** Changes when the file is changed, replaced or removed. */
export function fileVersion(path: string | undefined): string | undefined {
  const stats = path ? attempt(() => statSync(path)) : undefined
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`
}

/** The words that started this program. They may name a link, which an upgrade points elsewhere. */
export function ownCommand(): [string, ...string[]] {
  if (!process.versions.bun) return [process.execPath, process.argv[1] as string]
  return [isAbsolute(process.argv0) ? process.argv0 : process.execPath]
}

export function isPrivate(folder: string): boolean {
  const stats = attempt(() => lstatSync(folder))
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0
}

/** An address is the file through which hooks find a process. This one stands beside it while the process starts. */
export const startingFile = (address: string): string => `${address}.starting`

function claimStart(address: string): boolean {
  mkdirSync(dirname(address), { recursive: true, mode: 0o700 })
  if (!isPrivate(dirname(address))) return false
  const earlier = statSync(startingFile(address), { throwIfNoEntry: false })
  if (earlier && Math.abs(Date.now() - earlier.mtimeMs) > MAX_START_MS) rmSync(startingFile(address))
  return claim(startingFile(address))
}

/** Of hooks that race, one starts the process for an address. If that fails, none tries again for a while. */
export async function startInBackground(address: string, args: string[], env: Environment): Promise<void> {
  if (!attempt(() => claimStart(address))) return
  const { spawn } = await import('node:child_process')
  const [program, ...words] = ownCommand()
  const child = attempt(() => spawn(program, [...words, ...args], { env, cwd: '/', stdio: 'ignore', detached: true }))
  child?.on('error', () => {}).unref()
}

/** Moves a finished file to the address, over that of any process which has died or hangs. Gives a test that it is still there. */
export function takeAddress(draft: string, address: string): () => boolean {
  const { ino } = statSync(draft)
  renameSync(draft, address)
  rmSync(startingFile(address), { force: true })
  return () => attempt(() => statSync(address).ino) === ino
}

export interface Lifetime {
  /** Settles when the process should end: it is idle, its program was replaced, or it is no longer wanted. */
  over: Promise<void>
  /** Notes that work has come, and says whether to take it. */
  accepts(): boolean
}

export function watchLifetime(maxIdleMinutes: number, isWanted: () => boolean | Promise<boolean>): Lifetime {
  const programVersion = () => fileVersion(ownCommand().at(-1))
  const started = programVersion()
  let lastUse = Date.now()
  let isOver = false
  const isCurrent = () => !isOver && programVersion() === started

  async function watch(): Promise<void> {
    do await new Promise((resolve) => setTimeout(resolve, WATCH_MS))
    while (isCurrent() && Date.now() - lastUse < maxIdleMinutes * 60_000 && (await isWanted()))
    isOver = true
  }

  function accepts(): boolean {
    lastUse = Date.now()
    return isCurrent()
  }
  return { over: watch(), accepts }
}
