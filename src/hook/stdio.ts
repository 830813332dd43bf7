import { readSync, writeSync } from 'node:fs'

/** Hosts hand us sockets, which may be non-blocking. Streams would cope, but cost more than the rest of the hook. */
function retryOnEagain(transfer: () => number): number {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code === 'EOF') return 0
      if (code !== 'EAGAIN' && code !== 'EINTR') throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2)
    }
  }
}

/** Stdin and then `rest` as text, without any BOM. Past `limit` bytes, `whole` is false and the text is only its start. */
export function readInput(limit: number, rest?: number): { text: string; whole: boolean } {
  let bytes = new Uint8Array(1 << 16)
  let size = 0
  const from = (file: number, at: number) => retryOnEagain(() => readSync(file, bytes, at, bytes.length - at, null))
  const readTo = (at: number) => from(0, at) || (rest ? from(rest, at) : 0)
  for (let count = 1; count > 0 && size <= limit; size += count) {
    if (size === bytes.length) {
      const larger = new Uint8Array(Math.min(size * 8, limit + 1))
      larger.set(bytes)
      bytes = larger
    }
    count = readTo(size)
  }
  const whole = size <= limit
  const text = new TextDecoder().decode(bytes.subarray(0, whole ? size : 1 << 16))
  // A host that cannot finish writing takes the hook for broken, and runs the tool.
  for (let count = whole ? 0 : 1; count > 0 && size < 16 * limit; size += count) count = readTo(0)
  return { text, whole }
}

/** Writes all of a text to stdout. */
export function writeOutput(text: string): void {
  const bytes = new TextEncoder().encode(text)
  for (let sent = 0; sent < bytes.length; ) sent += retryOnEagain(() => writeSync(1, bytes, sent))
}
