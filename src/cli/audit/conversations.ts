// Finds this machine's transcripts, and gives each call in them once.
import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { exists, isFolder, realpath, walk } from '../../base/disk.ts'
import { Failure } from '../../base/failure.ts'
import { attempt, shortHash, succeeds } from '../../base/files.ts'
import { setup as claudeCode } from '../../hosts/claude-code/setup.ts'
import { transcripts as claudeCodeReader } from '../../hosts/claude-code/transcript.ts'
import { setup as codex } from '../../hosts/codex/setup.ts'
import { transcripts as codexReader } from '../../hosts/codex/transcript.ts'
import type { PastCall, TranscriptLine, TranscriptReader } from '../../hosts/transcript.ts'
import type { Machine } from '../../install/setup.ts'
import { chunksOf, readJsonLines } from '../../store/jsonl.ts'

export const AUDITED_HOSTS = [
  { setup: claudeCode, reader: claudeCodeReader },
  { setup: codex, reader: codexReader },
]

/** A longer line holds a picture or the like, since no model writes that much. */
const MAX_LINE_BYTES = 8 * 2 ** 20
const MAX_UNPACKED_BYTES = 64 * 2 ** 20

export interface Transcript {
  host: string
  reader: TranscriptReader
  path: string
  bornMs: number
}

/** What could not be read. */
export interface Unreadable {
  lines: number
  files: string[]
}

export interface Found {
  /** Where we looked. */
  folders: string[]
  /** Those written to since the given time, oldest first. */
  transcripts: Transcript[]
  hasOlder: boolean
}

function filesBeneath(folder: string, skipped: Unreadable, seen = new Set<string>()): string[] {
  if (seen.has(realpath(folder))) return []
  seen.add(realpath(folder))
  const files: string[] = []
  const linked: string[] = []
  function check(path: string): void {
    if (!succeeds(() => accessSync(path, constants.R_OK | constants.X_OK))) skipped.files.push(path)
  }
  if (exists(folder)) check(folder)
  walk(
    folder,
    (path, entry) => {
      if (entry.isDirectory()) check(path)
      else if (entry.isSymbolicLink() && isFolder(path)) linked.push(realpath(path))
      else if (/\.jsonl(\.zst)?$/.test(path)) files.push(path)
      return 'enter'
    },
    Infinity,
  )
  return [...files, ...linked.flatMap((path) => filesBeneath(path, skipped, seen))]
}

export function findTranscripts(machine: Machine, sinceMs: number, skipped: Unreadable): Found {
  const found: Found = { folders: [], transcripts: [], hasOlder: false }
  for (const { setup, reader } of AUDITED_HOSTS) {
    const folders = reader.folders.map((name) => join(setup.folder(machine), name))
    found.folders.push(...folders)
    for (const path of folders.flatMap((folder) => filesBeneath(folder, skipped))) {
      const stats = attempt(() => statSync(path))
      if (!stats) skipped.files.push(path)
      else if (stats.mtimeMs < sinceMs) found.hasOlder = true
      else found.transcripts.push({ host: setup.name, reader, path, bornMs: stats.birthtimeMs || stats.mtimeMs })
    }
  }
  found.transcripts.sort((a, b) => a.bornMs - b.bornMs)
  return found
}

/** Codex can compress its older transcripts. Node reads those from version 22 on. */
function* unpacked(path: string): Generator<Buffer> {
  const { zstdDecompressSync } = zlib as { zstdDecompressSync?: typeof zlib.gunzipSync }
  if (!zstdDecompressSync || !statSync(path).isFile()) throw new Failure('it cannot be unpacked')
  yield zstdDecompressSync(readFileSync(path), { maxOutputLength: MAX_UNPACKED_BYTES })
}

function* linesOf({ path, reader }: Transcript, skipped: Unreadable): Generator<TranscriptLine> {
  const isWanted = (line: string) => line[0] !== '{' || !line.endsWith('}') || reader.isWanted(line)
  const chunks = path.endsWith('.zst') ? unpacked(path) : chunksOf(path)
  try {
    for (const { where, value } of readJsonLines(path, isWanted, { chunks, maxLineBytes: MAX_LINE_BYTES })) {
      if (value) yield { where, value }
      else skipped.lines++
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    skipped.files.push(path)
  }
}

/** A call, with its transcript and the folder in which its conversation started. */
export interface FoundCall {
  call: PastCall
  transcript: Transcript
  start: string
}

/** Each call once, although a resumed or forked conversation may repeat it. `onRead` is told of each finished file. */
export function* callsIn(transcripts: Transcript[], skipped: Unreadable, onRead: () => void): Generator<FoundCall> {
  const seen = new Set<string>()
  const starts = new Map<string, string>()
  const queue = [...transcripts]
  for (const [index, transcript] of queue.entries()) {
    const linesBefore = skipped.lines
    let isPutOff = false
    for (const call of transcript.reader.callsIn(linesOf(transcript, skipped))) {
      // A file with copies waits until the originals have been read.
      isPutOff = call.isCopy === true && index < transcripts.length
      if (isPutOff) break
      call.session ||= transcript.path
      if (!starts.get(call.session)) starts.set(call.session, call.cwd)
      const key = shortHash(JSON.stringify([transcript.host, call.id || call.where, call.input]))
      if (seen.has(key)) continue
      seen.add(key)
      yield { call, transcript, start: starts.get(call.session) as string }
    }
    if (isPutOff) {
      queue.push(transcript)
      skipped.lines = linesBefore
    } else onRead()
  }
}
