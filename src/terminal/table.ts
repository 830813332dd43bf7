import { clip, dim, screenWidth, type Text, widthOf, wrap } from './text.ts'

const GAP = '  '
const WIDEST_CELL = 40

const padding = (text: Text, width: number): string => ' '.repeat(Math.max(0, width - widthOf(text)))

interface Layout {
  header?: string[]
  /** The columns that hold numbers. */
  right?: number[]
  indent?: number
  /** Continue a long last cell on further lines, rather than cut it. */
  wraps?: boolean
}

/** Rows in aligned columns. The last column takes the room that the others leave. */
export function table(rows: Text[][], { header, right = [], indent = 0, wraps }: Layout = {}): Text[] {
  const all = header ? [header.map(dim), ...rows] : rows
  const last = (all[0]?.length ?? 0) - 1
  const leads = all.map((row) => row.slice(0, last).map((cell) => clip(cell, WIDEST_CELL)))
  const widths = (leads[0] ?? []).map((_, at) => leads.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), 0))
  const start = widths.reduce((sum, width) => sum + width + GAP.length, indent)
  const room = Math.max(20, screenWidth() - start)
  return all.flatMap((row, index) => {
    const lead = widths.map((width, at) => {
      const cell = leads[index]?.[at] ?? ''
      return right.includes(at) ? [padding(cell, width), cell, GAP] : [cell, padding(cell, width), GAP]
    })
    const [first = '', ...more] = wraps ? wrap(row[last] ?? '', room) : [clip(row[last] ?? '', room)]
    return [[' '.repeat(indent), lead, first], ...more.map((line) => [' '.repeat(start), line])]
  })
}

/** Labelled values, one under another. Those without a value are left out. */
export const fields = (rows: [label: string, value: Text | undefined | false][], indent = 2): Text[] =>
  table(
    rows.flatMap(([label, value]) => (value ? [[dim(label), value]] : [])),
    { indent, wraps: true },
  )

/** A paragraph, wrapped to the screen. */
export const paragraph = (text: Text, indent = 0): Text[] => table([[text]], { indent, wraps: true })
