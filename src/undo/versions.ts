// A file as it was at one moment, and whether it still is.
import { constants, readlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { checkDeadline } from '../base/deadline.ts'
import { entryAt } from '../base/disk.ts'
import { decodeNames, onDisk } from '../base/file-names.ts'
import { attempt } from '../base/files.ts'
import type { Checkout } from '../git/checkout.ts'
import { type GitBlob, idOf, mayChangeUnseen } from '../git/objects.ts'
import { bytesOnDisk, idOfFile, MIB, type Writer } from './store.ts'

const MAX_HASHED_BYTES = 16 * MIB

/** A file, a link or a folder. A folder has only its mode. */
export interface Version {
  /** With the bits that tell its type. */
  mode: number
  size?: number
  modifiedMs?: number
  changedMs?: number
  bornMs?: number
  /** Left out where the file could change again with no change to its times. */
  inode?: number
  link?: string
  /** Its content's id. A file without one was not copied. */
  id?: string
  /** The content is in this checkout's repository rather than in the store. */
  checkout?: Checkout
  /** The content is in this file, in format version 1. */
  copy?: string
}

const typeOf = ({ mode }: Version): number => mode & constants.S_IFMT
export const isFolderVersion = (version?: Version): boolean => !!version && typeOf(version) === constants.S_IFDIR
export const isLinkVersion = (version?: Version): boolean => !!version && typeOf(version) === constants.S_IFLNK
export const hasContent = (version: Version): boolean =>
  typeOf(version) !== constants.S_IFREG || Boolean(version.id ?? version.copy)

export function versionAt(path: string): Version | undefined {
  const stats = entryAt(path)
  if (stats?.isDirectory()) return { mode: stats.mode }
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined
  const { mode, size, mtimeMs: modifiedMs, ctimeMs: changedMs, birthtimeMs: bornMs } = stats
  const link = stats.isFile() ? undefined : attempt(() => decodeNames(readlinkSync(onDisk(path), 'latin1')))
  return { mode, size, modifiedMs, changedMs, bornMs, inode: mayChangeUnseen(stats) ? undefined : stats.ino, link }
}

/** Adds the id by which a file is recognised after its times have changed, unless it is still as `before`. It makes no copy. */
export function withId(path: string, version: Version | undefined, before?: Version): Version | undefined {
  if (!version || hasContent(version) || (version.size ?? 0) > MAX_HASHED_BYTES) return version
  if (before && isUntouched(before, version)) return version
  return { ...version, id: attempt(() => idOfFile(path)) }
}

/** What is at each of some paths. If one of them is a link, those beneath it hold nothing, wherever the link leads. */
export function versionsAt(paths: string[]): Map<string, Version | undefined> {
  const versions = new Map<string, Version | undefined>()
  for (const path of paths) {
    checkDeadline()
    versions.set(path, versionAt(path))
  }
  const isLinked = beneathAny(paths.filter((path) => isLinkVersion(versions.get(path))))
  for (const path of paths) if (isLinked(dirname(path))) versions.set(path, undefined)
  return versions
}

export const committedVersion = (blob: GitBlob | undefined, checkout: Checkout): Version | undefined =>
  blob && { mode: Number.parseInt(blob.mode, 8), id: blob.id, checkout }

/** Whether nothing has touched a file between two looks at it. */
export const isUntouched = (then: Version, now: Version): boolean =>
  then.inode !== undefined &&
  then.inode === now.inode &&
  then.changedMs === now.changedMs &&
  then.modifiedMs === now.modifiedMs &&
  then.size === now.size

/** Whether a path is as a version has it, or with no version holds no file. */
export const isInPlace = (path: string, version: Version | undefined): boolean =>
  matches(path, version, versionAt(path))

/** The same, where it is already known what is at the path `now`. */
export function matches(path: string, version: Version | undefined, now: Version | undefined): boolean {
  if (!version || !now) return !version && (!now || isFolderVersion(now))
  if (typeOf(version) !== typeOf(now)) return false
  if (isFolderVersion(now) || isUntouched(version, now)) return true
  if (isLinkVersion(now)) return version.checkout ? version.id === idOfLink(now) : version.link === now.link
  // Git knows of a mode only whether the owner may run the file.
  if ((version.mode ^ now.mode) & (version.checkout ? 0o100 : 0o7777)) return false
  if (!version.checkout && version.size !== now.size) return false
  const { copy } = version
  const id = copy ? attempt(() => idOfFile(copy)) : version.id
  if (id) return id === (now.id ?? attempt(() => idOfFile(path)))
  return Math.abs((version.modifiedMs ?? 0) - (now.modifiedMs ?? 0)) < 1
}

const idOfLink = ({ link = '' }: Version): string => idOf(Buffer.from(onDisk(link)))

interface CopyLimits {
  bytes: number
  /** On the `performance.now()` clock. */
  end: number
}

/** Copies files, the smallest first, as far as the limits and the disk allow. Gives each its id, and uses up `bytes`. */
export function copyInto(writer: Writer, files: [path: string, version: Version][], limits: CopyLimits): void {
  const wanted = files.filter(([, version]) => !hasContent(version))
  for (const [path, version] of wanted.sort(([, a], [, b]) => (a.size ?? 0) - (b.size ?? 0))) {
    const { size = 0 } = version
    if (size > limits.bytes || performance.now() > limits.end) return
    version.id = attempt(() => writer.addFile(path, size))
    if (version.id) limits.bytes -= bytesOnDisk(size)
  }
}

/** The folders that hold some paths, beneath `top`. */
export function foldersAround(paths: Iterable<string>, top = '/'): Set<string> {
  const folders = new Set<string>()
  for (const path of paths)
    for (let at = dirname(path); at.length > top.length && at !== dirname(at) && !folders.has(at); at = dirname(at))
      folders.add(at)
  return folders
}

/** Gives a test of whether a path is at or beneath one of some others. */
export function beneathAny(tops: Iterable<string>): (path: string) => boolean {
  const all = new Set(tops)
  const test = (path: string): boolean => all.has(path) || (path !== dirname(path) && test(dirname(path)))
  return (path) => all.size > 0 && test(path)
}

/** A SQLite database is whole only with the journal beside it, and is spoiled by that of another. */
export const JOURNAL_ENDINGS = ['-wal', '-shm', '-journal']
export const databaseOf = (path: string): string => path.replace(/-(wal|shm|journal)$/, '')
