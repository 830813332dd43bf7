import { dim, type Style, styled, type Text } from './text.ts'

/** A bar for a share between 0 and 1. Any share above zero shows. */
export function bar(share: number, width: number, style: Style): Text {
  const eighths = share > 0 ? Math.max(1, Math.round(Math.min(1, share) * width * 8)) : 0
  return styled(style, ('█'.repeat(eighths >> 3) + ' ▏▎▍▌▋▊▉'.charAt(eighths & 7).trim()).padEnd(width))
}

const GAUGE_CELLS = 20

/** A share between 0 and 1 as a filled track, with a mark at each threshold. */
export function gauge(share: number, thresholds: number[], style: Style): Text {
  const cellOf = (value: number) => Math.min(GAUGE_CELLS, Math.max(0, Math.round(value * GAUGE_CELLS)))
  // However close the two are, the fill ends on the side of the mark where the value is.
  const filled = thresholds.reduce(
    (cells, mark) => (share > mark ? Math.max(cells, cellOf(mark) + 1) : Math.min(cells, cellOf(mark))),
    cellOf(share),
  )
  const track = (cell: number) => (cell < filled ? styled(style, '█') : dim('░'))
  return Array.from({ length: GAUGE_CELLS + 1 }, (_, cell) => [
    thresholds.some((mark) => cellOf(mark) === cell) ? '┃' : '',
    cell === GAUGE_CELLS ? '' : track(cell),
  ])
}

/** Shows how far slow work has come, on stderr: in place on a terminal, and a line every few seconds elsewhere. */
export function progress(label: string) {
  const live = process.stderr.isTTY
  let done = 0
  let shownAt = live ? 0 : Date.now()
  return {
    step(total: number): void {
      done++
      if (Date.now() - shownAt < (live ? 100 : 3000)) return
      shownAt = Date.now()
      const text = `${label}: ${done} of ${total}`
      process.stderr.write(live ? `\r\x1b[K${text}` : `${text}\n`)
    },
    end(): void {
      if (live && shownAt > 0) process.stderr.write('\r\x1b[K')
    },
  }
}
