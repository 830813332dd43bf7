// What the readers of task files share. They work on text alone, and run nothing.

export interface TextFile {
  path: string
  text: string
}

/** Some of a file's text, and the line where it starts. */
export interface Passage extends TextFile {
  line: number
}

/** Text that a task would run. */
export interface Step extends Passage {
  /** The folder that it runs in. */
  cwd: string
  env?: [name: string, value: string][]
  /** `$1` onward. */
  args?: string[]
}

/** What a reader needs to know of its surroundings. */
export interface TaskSurroundings {
  /** The file at a path, or the files that a glob matches. */
  open(path: string): TextFile[]
  /** An environment variable's value, if it is set. */
  variable(name: string): string | undefined
}

/** Shell text for a value that only running something would tell. */
export const UNKNOWN_WORD = '$' + '{unknown}'

export const MAX_STEPS = 1000
export const MAX_TASK_DEPTH = 32
export const MAX_VALUE_LENGTH = 65_536

export const wordsIn = (text: string): string[] => text.split(/\s+/).filter(Boolean)

/** Lines, with those that end in a backslash joined to the next. */
export function linesIn({ path, text }: TextFile): Passage[] {
  let next = 1
  return text.split(/(?<!\\)\n/).map((each) => {
    const line = next
    next += each.split('\n').length
    return { path, line, text: each }
  })
}

/** Gives the line, from 1, of each position in a text. */
export function lineFinder(text: string): (position: number) => number {
  let [at, line] = [0, 1]
  // Positions mostly come in order, so it counts from the last one.
  return (position) => {
    for (; at < position && at < text.length; at++) if (text[at] === '\n') line++
    for (; at > position; at--) if (text[at - 1] === '\n') line--
    return line
  }
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/'
