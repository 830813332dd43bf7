import type { Excerpt } from '../secrets/excerpt.ts'
import type { Call } from './spec.ts'

/**
 * Where data can come from. A `secret-folder` is one with some secret file beneath it.
 * `secret-text` is what may really be a secret in a file. Rules never see it.
 */
export const ORIGINS = [
  'download',
  'decoded',
  'file',
  'secret-file',
  'secret-value',
  'environment',
  'input',
  'secret-folder',
  'secret-text',
  'prose',
  'input-command',
] as const
export type Origin = (typeof ORIGINS)[number]

/** A word, a variable or a stream: its text as far as known, and where that came from. */
export interface Value {
  text: string
  /** A set of origins, one bit each. */
  from: number
  /** Some of the text is missing, or stands as its source. */
  unknown?: boolean
  /** Though unknown, it holds only digits, so arithmetic on it runs nothing. */
  numeric?: boolean
  /** It starts with a made-up name for a folder that a program would print. */
  standsIn?: boolean
  /** It holds the time or a random number, so no file has its name yet. */
  isFresh?: boolean
  /** Its wildcards stand for file names. */
  glob?: boolean
  /** For a process substitution, what reading it gives. */
  content?: Value
  /** For an array, its elements. */
  items?: Value[]
  /** The files on disk that it is the content of. */
  files?: string[]
  /** The lines of files with secrets that it consists of, for as long as it is passed on whole. */
  excerpts?: Excerpt[]
  /** The commands of the pipeline that printed it, first to last. */
  printedBy?: Call[]
  /** What it is instead if a command failed that nothing checked, as `mktemp` and `cd` can. */
  ifFailed?: string
  /** The variables that stand in it as their source text, since their values are not known. */
  unexpanded?: string[]
}

/** The set that holds these origins. */
export const originMask = (...origins: Origin[]): number =>
  origins.reduce((set, origin) => set | (1 << ORIGINS.indexOf(origin)), 0)

/** The origins in a set. */
export const originsIn = (set: number): Origin[] => ORIGINS.filter((_, bit) => set & (1 << bit))

/** All the origins of some values. */
export const fromAll = (values: Value[]): number => values.reduce((set, value) => set | value.from, 0)

/** Text that is fully known. */
export const known = (text: string, from = 0): Value => ({ text, from })

/** Text of which only the origins are known. */
export const unknown = (from = 0, text = ''): Value => ({ text, from, unknown: true })

/** Other text with the standing of `value`, such as a piece of it. */
export const withText = (value: Value, text: string): Value => ({
  text,
  from: value.from,
  unknown: value.unknown,
  standsIn: value.standsIn,
  isFresh: value.isFresh,
  glob: value.glob,
  files: value.files,
  printedBy: value.printedBy,
  unexpanded: value.unexpanded,
})

/** Values end to end. */
export const joined = (values: Value[], between = ''): Value =>
  values.length === 1
    ? (values[0] as Value)
    : {
        text: values.map((value) => value.text).join(between),
        from: fromAll(values),
        unknown: values.some((value) => value.unknown),
        standsIn: values[0]?.standsIn,
        isFresh: values.some((value) => value.isFresh),
        glob: values.some((value) => value.glob),
        files: values.some((value) => value.files) ? values.flatMap((value) => value.files ?? []) : undefined,
        printedBy: values.findLast((value) => value.printedBy)?.printedBy,
        unexpanded: values.some((it) => it.unexpanded)
          ? [...new Set(values.flatMap((it) => it.unexpanded ?? []))]
          : undefined,
        ifFailed: values.some((value) => value.ifFailed !== undefined)
          ? values.map((value) => value.ifFailed ?? value.text).join(between)
          : undefined,
      }

/** The non-empty pieces of a value. */
export const pieces = (value: Value, separator: string | RegExp): Value[] =>
  value.text
    .split(separator)
    .filter(Boolean)
    .map((text) => withText(value, text))

export const wordsOf = (texts: string[]): Value[] => texts.map((text) => known(text))

export const textsOf = (values: Value[]): string[] => values.map((value) => value.text)

/** Whether nothing at all is known of a word: it is one variable or substitution. */
export const isWhollyUnknown = ({ unknown, text }: Value): boolean =>
  unknown === true && /^(\$\{?[\w@*]+\}?|\$\(.*\)|`.*`)$/s.test(text)

/** Stands for files with unknown names in a folder. */
export const anyIn = (folder: Value): Value => ({ ...withText(folder, `${folder.text}/*`), glob: false })

/** Splits `NAME=value`. */
export function setting(word: Value): [string, Value] | undefined {
  const equals = word.text.indexOf('=')
  if (equals < 0) return undefined
  return [word.text.slice(0, equals), { ...withText(word, word.text.slice(equals + 1)), items: word.items }]
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

/** Decodes the backslash escapes that `printf` and most languages share. */
export const unescaped = (text: string): string =>
  text.replace(/\\(?:x([\da-f]{1,2})|u([\da-f]{4})|(0?[0-7]{1,3})|([ntr\\'"]))/gi, (all, hex, wide, octal, plain) => {
    if (plain) return ESCAPES[plain] ?? (/\w/.test(plain) ? all : plain)
    return String.fromCharCode(octal ? Number.parseInt(octal, 8) & 255 : Number.parseInt(hex ?? wide, 16))
  })
