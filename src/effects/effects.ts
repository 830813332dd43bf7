/** Where a call happens. All paths are absolute. */
export interface Place {
  cwd: string
  /** The project root. */
  root: string
  home: string
}

/** One command that a call would really run. */
export interface Command {
  /** Its bare name, however it was spelled: `/usr/bin/git` and `git.exe` are `git`. */
  program: string
  /** Unquoted and expanded as far as known. An unknown part keeps its source text. */
  args: string[]
  cwd: string
  /** The wrappers that it runs under, outermost first. */
  via?: string[]
  /** Run by `sudo`, `ssh` or an unknown wrapper, or not fully known: no `allow` covers it. */
  indirect?: boolean
  /** Text that it is known to get on stdin. */
  stdin?: string
}

/** What a tool call would do. Plain JSON, so that the log keeps it and `replay` needs no disk. */
export interface Effects {
  commands: Command[]
  reads: string[]
  /** Includes what is deleted or moved. */
  writes: string[]
  deletes: string[]
  /** Some part could not be worked out. */
  opaque: boolean
  /** Every part is known to change nothing and to read no secret. */
  readonly: boolean
  /** Local scripts that the call would run, as paths. */
  scripts?: string[]
}
