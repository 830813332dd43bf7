import { eastAsianWidth } from 'get-east-asian-width'
import { printable } from '../../base/printable.ts'

const STYLES = { plain: 0, bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 }
export type Style = keyof typeof STYLES

/** Text for the terminal. Styles stay apart from the words until `print`, which makes all words printable. */
export type Text = string | { style: Style; text: string } | Text[]

export const styled = (style: Style, text: string): Text => ({ style, text })
export const bold = (text: string): Text => styled('bold', text)
export const dim = (text: string): Text => styled('dim', text)

function mapWords(text: Text, change: (words: string, style: Style) => Text): Text[] {
  if (Array.isArray(text)) return text.flatMap((part) => mapWords(part, change))
  return [typeof text === 'string' ? change(text, 'plain') : change(text.text, text.style)]
}

/** The words alone. */
export const plain = (text: Text): string => mapWords(text, printable).join('')

const isAscii = (words: string): boolean => /^[ -~]*$/.test(words)
const graphemes = (words: string): string[] =>
  isAscii(words) ? [...words] : Array.from(new Intl.Segmenter().segment(words), ({ segment }) => segment)

function cellsOf(grapheme: string): number {
  if (/^[\p{Mark}\p{Format}]+$/u.test(grapheme)) return 0
  return /\p{Emoji_Presentation}|\ufe0f/u.test(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0) as number)
}

/** The columns that one line of text fills: two for a Chinese character. */
export function widthOf(text: Text): number {
  const words = plain(text)
  return isAscii(words) ? words.length : graphemes(words).reduce((sum, grapheme) => sum + cellsOf(grapheme), 0)
}

/** The text on one line, cut with an ellipsis to at most `width` columns. */
export function clip(text: Text, width: number): Text {
  // A huge text is cut roughly first, since measuring is slow. One column seldom holds more than eight code units.
  const start = (words: string) => words.slice(0, width * 8)
  const flat = (words: string) => printable(start(words).replace(/\r?\n/g, '↵').replaceAll('\t', ' '))
  const line = mapWords(text, (words, style) => styled(style, flat(words)))
  if (widthOf(line) <= width) return line
  let room = width - 1
  const fits = (grapheme: string) => {
    room -= cellsOf(grapheme)
    return room >= 0
  }
  return [mapWords(line, (words, style) => styled(style, graphemes(words).filter(fits).join(''))), '…']
}

/** The text in lines of at most `width` columns, broken at spaces where there are any. */
export function wrap(text: Text, width: number): Text[] {
  const lines: Text[][] = [[]]
  let used = 0
  const startLine = () => {
    lines.push([])
    used = 0
  }
  const add = (piece: string, style: Style) => {
    const overflows = used > 0 && used + widthOf(piece) > width
    if (overflows) startLine()
    if (overflows && piece.startsWith(' ')) return
    lines.at(-1)?.push(styled(style, piece))
    used += widthOf(piece)
  }
  const piecesOf = (word: string) => (isAscii(word) && word.length <= width ? [word] : graphemes(word))
  mapWords(text, (words, style) => {
    for (const word of printable(words.replace(/\r\n/g, '\n').replaceAll('\t', '  ')).split(/(\n| +)/)) {
      if (word === '\n') startLine()
      else for (const piece of piecesOf(word)) add(piece, style)
    }
    return ''
  })
  return lines
}

/** The width to lay text out in. A pipe has no edge, so little is cut or wrapped for one. */
export const screenWidth = (): number =>
  Math.max(40, (process.stdout.isTTY && process.stdout.columns) || Number(process.env.COLUMNS) || 400)

function render(lines: Text[], stream: NodeJS.WriteStream): string {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  const paint = (words: string, style: Style) =>
    coloured && style !== 'plain' && words ? `\x1b[${STYLES[style]}m${printable(words)}\x1b[0m` : printable(words)
  return lines.map((line) => mapWords(line, paint).join('').trimEnd()).join('\n')
}

/** Writes lines to stdout. */
export const print = (...lines: Text[]): void => console.log(render(lines, process.stdout))

/** Writes a remark to stderr, where it stays out of `--json` output. */
export function warn(message: string): void {
  process.stderr.write(`${render([[styled('yellow', 'warning: '), message]], process.stderr)}\n`)
}

/** The escapes that `printable` writes are JSON's own, so the value is unchanged. */
export const printJson = (value: unknown): void => console.log(printable(JSON.stringify(value, null, 2)))

/** A number with its noun: "1 rule", "1,200 rules". */
export const count = (number: number, one: string, many = `${one}s`): string =>
  `${grouped(number)} ${number === 1 ? one : many}`

export const grouped = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ',')

export const percent = (part: number, whole: number): string => `${whole ? +((100 * part) / whole).toFixed(1) : 0}%`

export const hostsHelp = (names: readonly string[]): string =>
  wrap(`Hosts: ${names.join(', ')}`, 80)
    .map(plain)
    .join('\n')
