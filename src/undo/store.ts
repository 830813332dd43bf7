// The content of all copies, each stored once under its hash. A file appears by rename, so it is whole or absent.
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { entryAt } from '../base/disk.ts'
import { onDisk } from '../base/file-names.ts'
import { append, attempt, readIfPresent, succeeds } from '../base/files.ts'
import { blobHash, idOf } from '../git/objects.ts'

export const MIB = 2 ** 20
const BLOCK_BYTES = 4096
const PIECE_BYTES = 4 * MIB

export const undoPath = (home: string, ...parts: string[]): string => [home, '.xiangxin/undo', ...parts].join('/')
export const objectPath = (home: string, id: string): string => undoPath(home, 'objects', id.slice(0, 1), id.slice(1))
export const erase = (path: string): void => void attempt(() => fs.rmSync(path, { recursive: true, force: true }))
export const bytesOnDisk = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES
export const newId = (): string => Math.random().toString(36).slice(2, 8).padEnd(6, '0')

/** Content has the id that git would give it, so it can be compared with a commit's without being read. */
export function idOfFile(path: string): string {
  const file = fs.openSync(onDisk(path), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)
  try {
    const { size } = fs.fstatSync(file)
    const hash = blobHash(size)
    const piece = Buffer.allocUnsafe(Math.min(size + 1, PIECE_BYTES))
    for (let count = fs.readSync(file, piece); count > 0; count = fs.readSync(file, piece))
      hash.update(piece.subarray(0, count))
    return hash.digest('hex')
  } finally {
    fs.closeSync(file)
  }
}

export function readObject<T>(home: string, id: string | undefined): T | undefined {
  return id ? attempt(() => JSON.parse(fs.readFileSync(objectPath(home, id), 'utf8'))) : undefined
}

export function freeBytes(home: string): number {
  const disk = attempt(() => fs.statfsSync(undoPath(home)))
  return disk ? disk.bavail * disk.bsize : Infinity
}

/** The store's size at its last pruning, and what has been added since. */
export const usedBytes = (home: string): number =>
  (readIfPresent(undoPath(home, 'size')) ?? '').split('\n').reduce((sum, line) => sum + (Number(line) || 0), 0)

/** Adds to the store. Each method gives the id of what it stored, or throws. */
export interface Writer {
  home: string
  addFile(path: string, size: number): string
  addBytes(content: Buffer): string
  addJson(value: unknown): string
}

/** Runs a step that adds to the store. While its folder of drafts exists, pruning spares all that is newer. */
export function writing<T>(home: string, step: (writer: Writer) => T): T {
  const drafts = undoPath(home, 'drafts', `${Date.now()}-${newId()}`)
  const draft = `${drafts}/draft`
  let room: number | undefined
  let added = 0

  function isStored(id: string, size: number): boolean {
    const path = objectPath(home, id)
    return entryAt(path)?.size === size && succeeds(() => fs.utimesSync(path, new Date(), new Date()))
  }

  function add(size: number, writeDraft: () => string): string {
    room ??= freeBytes(home) / 2
    if (added + size > room) throw new Error('the disk is nearly full')
    try {
      const id = writeDraft()
      const path = objectPath(home, id)
      if (!succeeds(() => fs.renameSync(draft, path))) {
        fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
        fs.renameSync(draft, path)
      }
      added += bytesOnDisk(size)
      return id
    } catch (error) {
      erase(draft)
      throw error
    }
  }

  function addBytes(content: Buffer): string {
    const id = idOf(content)
    if (isStored(id, content.length)) return id
    return add(content.length, () => {
      fs.writeFileSync(draft, content, { mode: 0o600 })
      return id
    })
  }

  function addFile(path: string, size: number): string {
    if (size <= PIECE_BYTES) return addBytes(fs.readFileSync(onDisk(path)))
    const changedMs = entryAt(path)?.ctimeMs
    const id = idOfFile(path)
    if (isStored(id, size)) return id
    return add(size, () => {
      // A clone where the file system has them. A hard link would change with the original.
      fs.copyFileSync(onDisk(path), draft, fs.constants.COPYFILE_FICLONE)
      fs.chmodSync(draft, 0o600)
      fs.utimesSync(draft, new Date(), new Date())
      return entryAt(path)?.ctimeMs === changedMs ? id : idOfFile(draft)
    })
  }

  fs.mkdirSync(drafts, { recursive: true, mode: 0o700 })
  try {
    return step({ home, addFile, addBytes, addJson: (value) => addBytes(Buffer.from(JSON.stringify(value))) })
  } finally {
    if (added > 0) attempt(() => append(undoPath(home, 'size'), () => `\n${added}`))
    erase(drafts)
  }
}
