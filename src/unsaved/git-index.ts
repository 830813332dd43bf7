// Reads git's index, in versions 2 to 4: https://git-scm.com/docs/index-format
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'

const HEADER_BYTES = 12
/** Where an entry's object id starts, after ten numbers of stat data. */
const ID_AT = 40
/** Holds a whole entry with the longest name, wherever in it the first one starts. */
const BLOCK_BYTES = 9216
const MODES = [0o100644, 0o100755, 0o120000, 0o160000, 0o40000]
const NAME_LENGTH = 0xfff
const STAGE = 0x3000
const EXTENDED = 0x4000
const INTENT_TO_ADD = 0x2000

export interface IndexEntry {
  name: string
  mode: number
  /** The low 32 bits of it. */
  size: number
  changedMs: number
  modifiedMs: number
  /** The id of its content. There is none in a conflict, or after `git add -N`. */
  id?: string
}

export interface Index {
  writtenMs: number
  /** The entries whose names start with `prefix`, in order. */
  entries(prefix: string, limit?: number): IndexEntry[]
  /** The data of the first extension, if it is the cache of trees. */
  trees(): Buffer | undefined
  idBytes: number
}

interface Source {
  size: number
  idBytes: number
  read(at: number, count: number): Buffer
}

/** Visits entries from the first whose name is not before `key`, while `visit` says so. Gives where it stopped. */
type Scan = (key: Buffer, visit: (bytes: Buffer, at: number, name: Buffer) => boolean) => number

const flagsAt = (bytes: Buffer, at: number, idBytes: number): number => bytes.readUInt16BE(at + ID_AT + idBytes)

const nameStart = (bytes: Buffer, at: number, idBytes: number): number =>
  at + ID_AT + idBytes + (flagsAt(bytes, at, idBytes) & EXTENDED ? 4 : 2)

/** The name of the version 2 or 3 entry that starts here, if one does, and where the next starts. */
function paddedEntry(bytes: Buffer, at: number, idBytes: number): { name: Buffer; next: number } | undefined {
  if (at + ID_AT + idBytes + 4 > bytes.length || !MODES.includes(bytes.readUInt32BE(at + 24))) return undefined
  const start = nameStart(bytes, at, idBytes)
  const end = bytes.indexOf(0, start)
  if (end < 0 || Math.min(end - start, NAME_LENGTH) !== (flagsAt(bytes, at, idBytes) & NAME_LENGTH)) return undefined
  return { name: bytes.subarray(start, end), next: at + ((end - at + 8) & ~7) }
}

/** Entries are sorted and start at multiples of 8, so a few small reads find one in an index of any size. */
function bisect({ size, idBytes, read }: Source, key: Buffer): number {
  let low = HEADER_BYTES
  let high = size
  while (high - low > BLOCK_BYTES) {
    const middle = low + Math.floor((high - low) / 16) * 8
    const block = read(middle, BLOCK_BYTES)
    let at = 0
    while (at < BLOCK_BYTES / 2 && !paddedEntry(block, at, idBytes)) at += 8
    const name = paddedEntry(block, at, idBytes)?.name
    if (name && name.compare(key) < 0) low = middle + at
    else high = middle
  }
  return low
}

function paddedScan(source: Source): Scan {
  return (key, visit) => {
    for (let start = bisect(source, key); ; ) {
      const block = source.read(start, 2 * BLOCK_BYTES)
      let at = 0
      while (at < BLOCK_BYTES) {
        const entry = paddedEntry(block, at, source.idBytes)
        if (!entry || (entry.name.compare(key) >= 0 && !visit(block, at, entry.name))) return start + at
        at = entry.next
      }
      start += at
    }
  }
}

/** In version 4 a name is told as a change to the one before, so it can only be read from the start. */
function compressedScan({ size, idBytes, read }: Source, count: number): Scan {
  return (key, visit) => {
    const bytes = read(0, size)
    const name = Buffer.alloc(2 ** 16)
    let length = 0
    let at = HEADER_BYTES
    for (let left = count; left > 0 && at < size; left--) {
      let next = nameStart(bytes, at, idBytes)
      let dropped = (bytes[next] as number) & 127
      while ((bytes[next++] as number) & 128) dropped = ((dropped + 1) << 7) | ((bytes[next] as number) & 127)
      for (length -= dropped; bytes[next]; ) name[length++] = bytes[next++] as number
      let same = 0
      while (same < length && name[same] === key[same]) same++
      const isBefore = same < key.length && (same === length || (name[same] as number) < (key[same] as number))
      if (!isBefore && !visit(bytes, at, name.subarray(0, length))) break
      at = next + 1
    }
    return at
  }
}

function entryAt(bytes: Buffer, at: number, name: Buffer, idBytes: number): IndexEntry {
  const number = (offset: number) => bytes.readUInt32BE(at + offset)
  const flags = flagsAt(bytes, at, idBytes)
  const isPlaceholder = flags & EXTENDED && flagsAt(bytes, at + 2, idBytes) & INTENT_TO_ADD
  return {
    name: name.toString(),
    changedMs: number(0) * 1e3 + number(4) / 1e6,
    modifiedMs: number(8) * 1e3 + number(12) / 1e6,
    mode: number(24),
    size: number(36),
    id: flags & STAGE || isPlaceholder ? undefined : bytes.toString('hex', at + ID_AT, at + ID_AT + idBytes),
  }
}

/** SHA-1 or SHA-256: only the right size puts the first name's length where it belongs. */
function idBytesOf(head: Buffer, version: number): number {
  if (head.length < HEADER_BYTES + ID_AT + 24) return 20
  const start = nameStart(head, HEADER_BYTES, 20) + (version === 4 ? 1 : 0)
  return head.indexOf(0, start) - start === (flagsAt(head, HEADER_BYTES, 20) & NAME_LENGTH) ? 20 : 32
}

function indexIn(file: number): Index | undefined {
  const { size, mtimeMs } = fstatSync(file)
  const read = (at: number, count: number) => {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(count, size - at)))
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, at))
  }
  const head = read(0, BLOCK_BYTES)
  const version = head.readUInt32BE(4)
  if (head.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) return undefined
  const idBytes = idBytesOf(head, version)
  const source = { size, idBytes, read }
  const scan = version === 4 ? compressedScan(source, head.readUInt32BE(8)) : paddedScan(source)
  return {
    writtenMs: mtimeMs,
    idBytes,
    entries(prefix, limit = Infinity) {
      const key = Buffer.from(prefix)
      const found: IndexEntry[] = []
      scan(key, (bytes, at, name) => {
        if (!name.subarray(0, key.length).equals(key)) return false
        return found.push(entryAt(bytes, at, name, idBytes)) < limit
      })
      return found
    },
    trees() {
      const end = scan(Buffer.from([0xff]), () => true)
      const header = read(end, 8)
      return header.toString('latin1', 0, 4) === 'TREE' ? read(end + 8, header.readUInt32BE(4)) : undefined
    },
  }
}

/** Uses the index in a git folder. Gives nothing if there is none, or it is damaged. */
export function withIndex<T>(gitDir: string, use: (index: Index) => T): T | undefined {
  let file: number | undefined
  try {
    file = openSync(`${gitDir}/index`, constants.O_RDONLY | constants.O_NONBLOCK)
    const index = indexIn(file)
    return index && use(index)
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

export function entryNamed(index: Index, name: string): IndexEntry | undefined {
  const [first] = index.entries(name, 1)
  return first?.name === name ? first : undefined
}

/** Whether nothing beneath a folder has been staged since git last made or read a tree of it, as a commit does. */
export function hasCachedTree(index: Index, folder: string): boolean {
  const trees = index.trees() ?? Buffer.alloc(0)
  const open = [{ path: '', subtrees: 1 }]
  for (let at = 0; at < trees.length; ) {
    const nameEnd = trees.indexOf(0, at)
    const lineEnd = trees.indexOf(10, nameEnd)
    while (open.at(-1)?.subtrees === 0) open.pop()
    const parent = open.at(-1)
    if (!parent || nameEnd < 0 || lineEnd < 0) return false
    parent.subtrees--
    const path = (parent.path && `${parent.path}/`) + trees.toString('utf8', at, nameEnd)
    const [entries = -1, subtrees = 0] = trees
      .toString('latin1', nameEnd + 1, lineEnd)
      .split(' ')
      .map(Number)
    if (entries >= 0 && (!path || `${folder}/`.startsWith(`${path}/`))) return true
    open.push({ path, subtrees })
    at = lineEnd + 1 + (entries >= 0 ? index.idBytes : 0)
  }
  return false
}
