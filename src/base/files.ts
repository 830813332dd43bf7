import {
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { Failure } from './failure.ts'
import type { Environment } from './world.ts'

const PRIVATE = { mode: 0o600 }
const MAX_FILE_BYTES = 64 * 2 ** 20
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

export const HOME_VARIABLE = process.platform === 'win32' ? 'USERPROFILE' : 'HOME'

/** Read from the environment, since `node:os` costs start-up time. */
export function homeOf(env: Environment): string {
  const home = env[HOME_VARIABLE]
  if (!home) throw new Failure('HOME is not set, so your rules in ~/.xiangxin cannot be found')
  // Either would let a repository that sets the variable pass its own files off as the user's.
  if (!isAbsolute(home) || home.startsWith('/proc/'))
    throw new Failure(`HOME must be an absolute path, but is "${home}"`)
  return home
}

/** A path under `~/.xiangxin`. */
export const storePath = (home: string, ...parts: string[]): string => join(home, '.xiangxin', ...parts)

/** An error of the system carries a code, even if it is a `TypeError`. */
const isOurBug = (error: unknown): boolean =>
  (error instanceof TypeError || error instanceof ReferenceError) && !('code' in error)

/** Runs a step whose failure must change no verdict, such as writing a cache on a full disk. A bug of ours still throws. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step()
  } catch (error) {
    if (isOurBug(error)) throw error
    return undefined
  }
}

/** Whether such a step went through. */
export const succeeds = (step: () => void): boolean => attempt(() => [step()]) !== undefined

function inPrivateFolder<T>(path: string, write: () => T): T {
  try {
    return write()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    return write()
  }
}

function closing<T>(file: number, use: (file: number) => T): T {
  try {
    return use(file)
  } finally {
    closeSync(file)
  }
}

/** Replaces a file in one step, so that a reader or a crash never leaves half of it. */
export function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${process.pid}.${Math.random().toString(36).slice(2)}.tmp`
  try {
    inPrivateFolder(path, () => writeFileSync(draft, text, PRIVATE))
    renameSync(draft, path)
  } catch (error) {
    attempt(() => rmSync(draft))
    throw error
  }
}

/** One `O_APPEND` write, which concurrent hooks cannot interleave. It fails rather than wait on a full pipe. */
export function append(path: string, textFor: (file: number) => string): void {
  const flags = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK
  const opened = inPrivateFolder(path, () => openSync(path, flags, PRIVATE.mode))
  closing(opened, (file) => {
    const text = textFor(file)
    if (writeSync(file, text) < Buffer.byteLength(text)) throw new Failure('there is no room for a whole line')
  })
}

/** Creates a file unless it exists. Of any number of racing hooks, exactly one gets `true`. */
export function claim(path: string, text = ''): boolean {
  try {
    inPrivateFolder(path, () => writeFileSync(path, text, { ...PRIVATE, flag: 'wx' }))
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
    throw error
  }
}

function readBytes(file: number, count: number): Buffer {
  const bytes = Buffer.allocUnsafe(count)
  return bytes.subarray(0, readSync(file, bytes))
}

/** The start of a regular file, or nothing if it cannot be read. A pipe or a device might never end. */
function bytesAtStart(path: string, maxBytes: number): Buffer | undefined {
  return attempt(() => {
    // Looking first is cheaper than the error that a missing file throws.
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    // The endless files under /proc claim to be empty.
    if (stats.size === 0) return Buffer.alloc(0)
    return stats.size <= maxBytes
      ? readFileSync(path)
      : closing(openSync(path, 'r'), (file) => readBytes(file, maxBytes))
  })
}

export const readStart = (path: string, maxBytes: number): string | undefined =>
  bytesAtStart(path, maxBytes)?.toString()

/** The same for a file that a person saved. Windows tools write UTF-16, which its byte order mark tells. */
export function readText(path: string, maxBytes = MAX_FILE_BYTES): string | undefined {
  const bytes = bytesAtStart(path, maxBytes)
  return bytes && new TextDecoder(ENCODINGS[bytes.toString('hex', 0, 2)]).decode(bytes)
}

/** A file's text, up to a size that no honest one reaches. */
export const readIfPresent = (path: string): string | undefined => readStart(path, MAX_FILE_BYTES)

/**
 * A short name for a text, without the start-up cost of `node:crypto`.
 * Collisions can be forged, so keep the text beside whatever it names and compare it.
 */
export function shortHash(text: string): string {
  let a = 0x811c9dc5
  let b = 0x9e3779b9
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i)
    a = Math.imul(a ^ unit, 0x01000193)
    b = Math.imul(b ^ unit, 0x5bd1e995) ^ (b >>> 15)
  }
  return (a >>> 0).toString(16).padStart(8, '0') + (b >>> 0).toString(16).padStart(8, '0')
}

/** Writes an object in the first version of its format. */
export const writeStored = (path: string, value: object): void =>
  writeAtomically(path, JSON.stringify({ version: 1, ...value }))

/** Reads what `writeStored` wrote. A missing or damaged file gives nothing. */
export function readStored<T>(path: string): T | undefined {
  const text = readIfPresent(path)
  const value = text ? attempt(() => JSON.parse(text)) : undefined
  return value?.version === 1 ? value : undefined
}

/** A hash that cannot be forged, for the few paths that can afford `node:crypto`. */
export async function digest(value: unknown): Promise<string> {
  return (await import('node:crypto')).createHash('sha256').update(JSON.stringify(value)).digest('hex')
}

/** The entries of a list that holds one line of JSON for each. A damaged line is passed over. */
export const entriesIn = <T>(file: string): T[] =>
  (readIfPresent(file) ?? '').split('\n').flatMap((line) => (line && attempt<T>(() => JSON.parse(line))) || [])
