import { clip, dim, screenWidth, type Text, widthOf, wrap } from './text.ts'

const GAP = '  '
const WIDEST_CELL = 48
const NARROWEST_CELL = 12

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
export function tabulated(rows: Text[][], { header, right = [], indent = 0, wraps }: Layout = {}): Text[] {
  const all = header ? [header.map(dim), ...rows] : rows
  const last = (all[0]?.length ?? 0) - 1
  const widestIn = (at: number) =>
    all.reduce((most, row) => Math.max(most, widthOf(clip(row[at] ?? '', WIDEST_CELL))), 0)
  const widths = Array.from({ length: last }, (_, at) => widestIn(at))
  const startOfLast = () => widths.reduce((sum, width) => sum + width + GAP.length, indent)
  // On a narrow screen, the widest columns give way until the last has room to say something.
  const wanted = Math.min(widestIn(last), 22)
  while (screenWidth() - startOfLast() < wanted && Math.max(...widths) > NARROWEST_CELL) {
    widths[widths.indexOf(Math.max(...widths))] = Math.max(...widths) - 1
  }
  const start = startOfLast()
  const room = Math.max(10, screenWidth() - start)
  return all.flatMap((row) => {
    const lead = widths.map((width, at) => {
      const cell = clip(row[at] ?? '', width)
      return right.includes(at) ? [padding(cell, width), cell, GAP] : [cell, padding(cell, width), GAP]
    })
    const [first = '', ...more] = wraps ? wrap(row[last] ?? '', room) : [clip(row[last] ?? '', room)]
    return [[' '.repeat(indent), lead, first], ...more.map((line) => [' '.repeat(start), line])]
  })
}

export type Field = [label: string, value: Text | undefined | false]

/** Labelled values, one under another. Those without a value are left out. */
export const fields = (rows: Field[], indent = 2): Text[] =>
  tabulated(
    rows.flatMap(([label, value]) => (value ? [[dim(label), value]] : [])),
    { indent, wraps: true },
  )

/** A paragraph, wrapped to the screen. Lines after the first are indented by `hang` more. */
export const paragraph = (text: Text, indent = 0, hang = 0): Text[] =>
  wrap(text, screenWidth() - indent - hang).map((line, index) => [' '.repeat(index > 0 ? indent + hang : indent), line])
