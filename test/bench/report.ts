/** A Markdown table, with its columns lined up for a terminal. */
export function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column]?.length ?? 0)))
  const line = (row: string[]) => `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

const digits = (value: number): string => value.toFixed(value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0)

export const ms = (value: number): string => `${digits(value)} ms`
export const times = (value: number): string => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)}×`
export const megabytes = (value: number): string => `${value.toFixed(0)} MB`
export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`

export const MISSED = '**missed**'

/** A mark for a figure that has passed its limit, and nothing for one that has not. */
export const overLimit = (value: number, limit = Infinity, unit = '×'): string =>
  value > limit ? ` (limit ${limit}${unit}: ${MISSED})` : ''
