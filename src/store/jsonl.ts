import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { type Fields, isFields } from '../base/event.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'

const CHUNK_BYTES = 1 << 18
const MAX_LINE_BYTES = 64 << 20

/** The bytes of a file of any size. Each piece is overwritten by the next. */
export function* chunksOf(path: string): Generator<Buffer> {
  // Any other pipe or device might never end.
  const isPipedIn = /^\/(?:dev\/stdin$|(?:dev|proc\/self)\/fd\/)/.test(path)
  if (!isPipedIn && !statSync(path).isFile()) throw new Error('it is not a regular file')
  const file = openSync(path, 'r')
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) yield chunk.subarray(0, size)
  } finally {
    closeSync(file)
  }
}

function* linesOf(chunks: Iterable<Buffer>, maxBytes: number): Generator<string> {
  let begun: Buffer[] = []
  for (const bytes of chunks) {
    let start = 0
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, start)) {
      // The rest of an endless line is dropped, and what is kept then fails to parse.
      if (begun.length > 0 && begun.length * CHUNK_BYTES < maxBytes) begun.push(bytes.subarray(start, end))
      yield begun.length > 0 ? Buffer.concat(begun).toString() : bytes.toString('utf8', start, end)
      begun = []
      start = end + 1
    }
    if (begun.length * CHUNK_BYTES < maxBytes) begun.push(Buffer.from(bytes.subarray(start)))
  }
  yield Buffer.concat(begun).toString()
}

/** One line of a JSONL file. It has no `value` if it is not a JSON object. */
export interface JsonLine {
  /** `file:line`. */
  where: string
  value?: Fields
}

/** Streams a JSONL file. `wanted` passes over lines before they cost a parse. */
export function* readJsonLines(
  path: string,
  wanted?: (text: string) => boolean,
  { chunks = chunksOf(path) as Iterable<Buffer>, maxLineBytes = MAX_LINE_BYTES } = {},
): Generator<JsonLine> {
  let number = 0
  try {
    for (const line of linesOf(chunks, maxLineBytes)) {
      number++
      const text = line.trim()
      if (!text || (wanted && !wanted(text))) continue
      const value: unknown = attempt(() => JSON.parse(text))
      yield { where: `${path}:${number}`, value: isFields(value) ? value : undefined }
    }
  } catch (error) {
    throw new Failure(`cannot read ${path}: ${messageOf(error)}`)
  }
}
