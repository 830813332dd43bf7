// The copies under `~/.xiangxin/undo`: one folder for each call, which appears whole or not at all.
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { entryAt, namesIn } from '../base/disk.ts'
import { attempt, readStored, storePath, succeeds } from '../base/files.ts'

interface UnsavedFile {
  path: string
  size: number
  isOlder: boolean
}

const MIB = 2 ** 20
export const BOUNDS = {
  days: 14,
  calls: 2000,
  totalBytes: 2048 * MIB,
  callBytes: 512 * MIB,
  /** For what the conversation itself has made, which must not crowd out older work. */
  ownBytes: 64 * MIB,
  callMs: 8000,
}
const DAY_MS = 86_400_000
const ABANDONED_MS = 600_000
const BLOCK_BYTES = 4096
const DRAFT = 'draft-'

export interface KeptFile {
  path: string
  mode: number
  modifiedMs: number
  /** The name of its copy in the call's folder, or what it is a link to. */
  copy?: string
  link?: string
}

export interface KeptRef {
  /** The repository's git folder. */
  repository: string
  ref: string
  id: string
}

/** Version 1 of `call.json`. */
export interface KeptCall {
  id: string
  time: number
  project: string
  /** The call in a few words, with no secret. */
  summary: string
  files: KeptFile[]
  /** The modes of the folders that held them. */
  folders: Record<string, number>
  refs: KeptRef[]
  /** It holds what an undo replaced. */
  isUndo?: boolean
}

export interface StoredCall extends KeptCall {
  folder: string
}

export type Wanted = Pick<KeptCall, 'project' | 'summary' | 'refs' | 'isUndo'> & { files: UnsavedFile[] }

const storeOf = (home: string): string => storePath(home, 'undo')

const erase = (path: string): void => void attempt(() => rmSync(path, { recursive: true, force: true }))

/** A folder's name says all that pruning needs: `TIME-ID-BYTES-older` or `…-own`. */
function foldersIn(store: string) {
  const names = namesIn(store).filter((name) => !name.startsWith(DRAFT))
  return names.sort().map((name) => {
    const [time, , bytes, kind] = name.split('-')
    return { path: `${store}/${name}`, time: Number(time), bytes: Number(bytes) || 0, isOwn: kind === 'own' }
  })
}

/** Keeps the store within its bounds. The oldest go first, and a conversation's own work before any older work. */
export function pruneCopies(home: string, spared?: string): void {
  const store = storeOf(home)
  const now = Date.now()
  for (const name of namesIn(store))
    if (name.startsWith(DRAFT) && now - Number(name.split('-')[1]) > ABANDONED_MS) erase(`${store}/${name}`)
  const folders = foldersIn(store).sort((a, b) => Number(b.isOwn) - Number(a.isOwn))
  let bytes = folders.reduce((sum, folder) => sum + folder.bytes, 0)
  let calls = folders.length
  for (const folder of folders) {
    const isOver = bytes > BOUNDS.totalBytes || calls > BOUNDS.calls || now - folder.time > BOUNDS.days * DAY_MS
    if (!isOver || folder.path === spared) continue
    erase(folder.path)
    bytes -= folder.bytes
    calls--
  }
}

/** A real copy, or a clone where the file system has them. A hard link would change with the original. */
function copyInto(draft: string, copy: string, path: string): KeptFile | undefined {
  try {
    const stats = lstatSync(path)
    const kept = { path, mode: stats.mode & 0o7777, modifiedMs: stats.mtimeMs }
    if (stats.isSymbolicLink()) return { ...kept, link: readlinkSync(path) }
    if (!stats.isFile()) return undefined
    copyFileSync(path, `${draft}/${copy}`, constants.COPYFILE_FICLONE)
    chmodSync(`${draft}/${copy}`, 0o600)
    return { ...kept, copy }
  } catch {
    erase(`${draft}/${copy}`)
    return undefined
  }
}

/** Copies as many as the bounds allow: older work first, and small files before large ones. */
function copyAll(draft: string, wanted: UnsavedFile[]): { files: KeptFile[]; bytes: number } {
  const end = performance.now() + BOUNDS.callMs
  const files: KeptFile[] = []
  let bytes = 0
  for (const { path, size, isOlder } of wanted.toSorted(
    (a, b) => Number(b.isOlder) - Number(a.isOlder) || a.size - b.size,
  )) {
    const fits = bytes + size <= (isOlder ? BOUNDS.callBytes : BOUNDS.ownBytes) && performance.now() < end
    const kept = fits ? copyInto(draft, String(files.length), path) : undefined
    if (!kept) continue
    files.push(kept)
    bytes += Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES
  }
  return { files, bytes }
}

function modesAround(files: KeptFile[]): Record<string, number> {
  const folders = new Set<string>()
  for (const { path } of files)
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder)
  return Object.fromEntries([...folders].map((folder) => [folder, (entryAt(folder)?.mode ?? 0o700) & 0o7777]))
}

/** Keeps what it can, and gives exactly that. Gives nothing if nothing could be kept. */
export function keep(home: string, wanted: Wanted): StoredCall | undefined {
  const store = storeOf(home)
  const time = Date.now()
  const id = Math.random().toString(36).slice(2, 8).padEnd(6, '0')
  const draft = `${store}/${DRAFT}${time}-${id}`
  if (!succeeds(() => mkdirSync(draft, { recursive: true, mode: 0o700 }))) return undefined
  const { files, bytes } = copyAll(draft, wanted.files)
  const call: KeptCall = { ...wanted, id, time, files, folders: modesAround(files) }
  const isOwn = wanted.refs.length === 0 && !wanted.files.some((file) => file.isOlder)
  const folder = `${store}/${time}-${id}-${bytes + BLOCK_BYTES}-${isOwn ? 'own' : 'older'}`
  const finish = () => {
    writeFileSync(`${draft}/call.json`, JSON.stringify({ version: 1, ...call }), { mode: 0o600 })
    renameSync(draft, folder)
  }
  if (files.length + call.refs.length === 0 || !succeeds(finish)) {
    erase(draft)
    return undefined
  }
  // An undo is about to read another call's copies, which must still be there.
  if (!wanted.isUndo) pruneCopies(home, folder)
  return { ...call, folder }
}

/** Takes back the copies of a call that will not run. */
export const forget = ({ folder }: StoredCall): void => erase(folder)

/** The kept calls, latest first. Each is read only when it is reached. */
export function* keptCalls(home: string): Generator<StoredCall> {
  for (const { path } of foldersIn(storeOf(home)).reverse()) {
    const call = readStored<KeptCall>(`${path}/call.json`)
    if (Array.isArray(call?.files)) yield { ...call, folder: path }
  }
}
