import { readStart } from '../base/files.ts'
import type { Effects } from './effects.ts'

const HEADER_BYTES = 2000
const HEADER_LINES = 10

const saysGenerated = (line: string): boolean =>
  /^\s*(?:\/\/|\/?\*|#|--|<!--|;|"""|')/.test(line) &&
  /@generated\b|\bauto(?:matically)?[- ]?generated\b|\bgenerated\b.*\bdo not (?:edit|modify)\b|\bDO NOT EDIT\b/i.test(
    line,
  )

/** The files that a call changes, short of deleting them, and whose opening comment says that a tool made them. */
export function generatedFiles({ writes, deletes }: Effects): string[] {
  const deleted = new Set(deletes)
  const headerOf = (path: string) => (readStart(path, HEADER_BYTES) ?? '').split('\n', HEADER_LINES)
  return writes.filter((path) => !deleted.has(path) && headerOf(path).some(saysGenerated))
}
