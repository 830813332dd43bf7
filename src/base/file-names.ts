// A file's name is bytes, which need not be UTF-8. Such a name keeps each byte above 127 as a lone surrogate,
// as Python does, so that it passes through strings and JSON unharmed.

const ESCAPE = 0xdc00

function decodeName(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1')
  const text = bytes.toString()
  if (bytes.equals(Buffer.from(text))) return text
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE + byte.charCodeAt(0)))
}

/** A name, a path or a list of paths that was read as `latin1`, which has one character for each byte. */
export const decodeNames = (latin1: string): string =>
  /[\x80-\xff]/.test(latin1) ? latin1.replace(/[^\0\n/]+/g, decodeName) : latin1

/** A path as `node:fs` must be given it. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path
  const bytesOf = (char: string) => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) - ESCAPE))
  return Buffer.concat(Array.from(path, bytesOf))
}
