// What is left of a file that may hold secrets, as it passes through a pipeline. It never leaves the analysis.

/** A line as it now reads, and as the file has it. */
export interface Line {
  text: string
  source: string
}

export interface Excerpt {
  path: string
  /** There are none if the file cannot be seen, or is secret whatever it holds. */
  lines?: Line[]
  /** The secret values on one line of the file. */
  secretsOn(source: string): string[]
  /** It cannot be seen, but is known to be made of `NAME=value` lines. */
  isUnseenEnv?: boolean
  /** A search came upon it, and what the search shows of it is not worked out yet. */
  isUnsearched?: boolean
  /** Only the lines that match some pattern are left. */
  isPicked?: boolean
}

/** What a program makes of lines. */
export interface LineFilter {
  /** Gives nothing if that cannot be worked out. */
  apply(lines: Line[], path: string): Line[] | undefined
  /** It keeps only lines that match one of these patterns. */
  picks?: string[]
  /** It is a search, so it is meant to show what it finds in any file. */
  searches?: boolean
  /** It gives only the names in structured data, whatever that is. */
  showsNoValues?: boolean
}

/** A few characters of a secret are a common way to check it without showing it. */
const MAX_GLIMPSE = 12
const MAX_COMPARED = 400

export const linesOf = (text: string): Line[] => text.split(/\r?\n/).map((source) => ({ text: source, source }))

const lettersOf = (text: string): string => text.replace(/[^A-Za-z\d\u0080-\uffff]/g, '')

/** Whether a text holds more than a glimpse of a secret. */
function holdsMuchOf(text: string, secret: string): boolean {
  if (text.includes(secret)) return true
  const [shown, letters] = [lettersOf(text), lettersOf(secret.slice(0, MAX_COMPARED))]
  const size = Math.min(MAX_GLIMPSE + 1, Math.ceil(letters.length * 0.7))
  for (let at = 0; at + size <= letters.length; at++) if (shown.includes(letters.slice(at, at + size))) return true
  return false
}

/** Whether a line still shows a secret. A password may well be spelled like its own name. */
function reveals({ text, source }: Line, secrets: string[]): boolean {
  if (secrets.length === 0) return false
  const name = /^(?:export )?([A-Za-z_][\w.]{0,60}) ?=[^=]/.exec(source)?.[1] ?? ''
  const rest = text.replace(name, '')
  return text === source || secrets.some((secret) => holdsMuchOf(rest, secret))
}

export const holdsSecret = ({ lines, secretsOn, isUnsearched }: Excerpt): boolean =>
  !isUnsearched && (lines?.some((line) => reveals(line, secretsOn(line.source))) ?? true)
