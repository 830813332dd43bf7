// Reading what a repository holds: HEAD, trees and the content of files.
import type { Hash } from 'node:crypto'
import { readFileSync, readlinkSync, type Stats } from 'node:fs'
import { entryAt } from '../base/disk.ts'
import { onDisk } from '../base/file-names.ts'
import { attempt } from '../base/files.ts'
import { type Git, NoAnswer } from './run.ts'

const MAX_HASHED_BYTES = 64 * 2 ** 20
const COARSE_MS = 2000

/** A file as git holds it. The mode is git's own: `100644`, `100755`, `120000` for a link, `160000` for a submodule. */
export interface GitBlob {
  mode: string
  id: string
}

export const SUBMODULE_MODE = '160000'

/** Git writes zeros for a file that is not there. */
export const blobOf = (mode = '', id = ''): GitBlob | undefined =>
  /^0*$/.test(id) || mode === '000000' ? undefined : { mode, id }

/** A file that differs between two commits. */
export interface TreeChange {
  name: string
  before?: GitBlob
  after?: GitBlob
}

/** The files that differ between two commits. With no `from`, that is every file of `to`. */
export function changesBetween(
  git: Git,
  folder: string,
  from: string | undefined,
  to: string,
  pathspecs: string[] = [],
): TreeChange[] {
  const start = from ?? git(folder, ['hash-object', '-t', 'tree', '--stdin'], '').trim()
  const listed = git(folder, ['diff-tree', '-r', '-z', '--no-renames', start, to, '--', ...pathspecs])
  return Array.from(listed.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g), (fields) => ({
    name: fields[5] as string,
    before: blobOf(fields[1], fields[3]),
    after: blobOf(fields[2], fields[4]),
  }))
}

/** The content of objects, each named by its id or as `COMMIT:NAME`. One that git lacks gives nothing. No filter runs. */
export function readBlobs(git: Git, folder: string, names: string[]): (Buffer | undefined)[] {
  if (names.length === 0) return []
  if (names.some((name) => name.includes('\n'))) throw new NoAnswer()
  const { stdout } = git.raw(folder, ['cat-file', '--batch'], `${names.join('\n')}\n`)
  let at = 0
  return names.map(() => {
    const start = stdout.indexOf('\n', at) + 1
    const size = /^\w+ \w+ (\d+)\n$/.exec(stdout.toString('latin1', at, start))?.[1]
    at = size ? start + Number(size) + 1 : start
    return size ? stdout.subarray(start, at - 1) : undefined
  })
}

/** The hash that gives git's id once it has taken in this many bytes. */
export function blobHash(size: number, algorithm = 'sha1'): Hash {
  // Loaded only now, since it costs start-up time.
  const { createHash }: typeof import('node:crypto') = require('node:crypto')
  return createHash(algorithm).update(`blob ${size}\0`)
}

export const idOf = (content: Buffer, algorithm?: string): string =>
  blobHash(content.length, algorithm).update(content).digest('hex')

/** Whether a file or a link holds, byte for byte, the content that git knows by this id. */
export function holdsBlob(path: string, id: string): boolean {
  const stats = entryAt(path)
  if (!stats || stats.size > MAX_HASHED_BYTES || !(stats.isFile() || stats.isSymbolicLink())) return false
  const content = attempt(() =>
    stats.isSymbolicLink() ? readlinkSync(onDisk(path), 'buffer') : readFileSync(onDisk(path)),
  )
  return content !== undefined && idOf(content, id.length === 40 ? 'sha1' : 'sha256') === id
}

/** Some file systems round times to two seconds, so a file that has just changed could change again with the same times. */
export const mayChangeUnseen = ({ ctimeMs }: Stats): boolean => ctimeMs % 10 === 0 && Date.now() - ctimeMs < COARSE_MS
