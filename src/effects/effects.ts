/** Where a call happens. All paths are absolute. */
export interface Place {
  cwd: string
  /** The project root. */
  root: string
  home: string
}

/** One command that a call would really run. */
export interface Command {
  /** Its bare name in lower case, however it was spelled: `/usr/bin/git` and `GIT.EXE` are `git`. */
  program: string
  /** Unquoted and expanded as far as known. An unknown part keeps its source text. */
  args: string[]
  cwd: string
  /** The program's file, if it was named by a path outside the system's folders. */
  path?: string
  /** The variables that the call sets for it. */
  env?: Record<string, string>
  /** The wrappers that it runs under, outermost first. */
  via?: string[]
  /** It only starts another listed command, and `args` holds just its own options. */
  wrapper?: boolean
  /** It restates another listed command, as `vitest` does `npx vitest`, so an `allow` need not name it. */
  implied?: boolean
  /** Run by `sudo`, `ssh` or an unknown wrapper, or not fully known: no `allow` covers it. */
  indirect?: boolean
  /** Text that it is known to get on stdin. */
  stdin?: string
}

/** Where data can come from. */
export const ORIGINS = ['download', 'decoded', 'file', 'secret-file', 'secret-value', 'environment', 'input'] as const
export type Origin = (typeof ORIGINS)[number]

/**
 * What a tool call would do. Plain JSON, so that the log keeps it for `replay`.
 * Paths use `/` on every system, and keep the wildcards of a shell glob that the disk could not settle.
 */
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
  /** Those of `writes` that are changed with all that is beneath them. */
  folders?: string[]
  /** Those of `writes` that are emptied, or whose present content is thrown away. */
  replaced?: string[]
  /** Those of `writes` that the shell opens for a redirection. */
  redirected?: string[]
  /** Those of `reads` that are read with all that is beneath them. */
  searched?: string[]
  /** Those of `reads` that are only counted, hashed or tested, so that their content goes nowhere. */
  measured?: string[]
  /** Local scripts that the call would run, as paths. */
  scripts?: string[]
  /** The network hosts that it names. */
  hosts?: string[]
  /** The origins of what it runs as code. */
  executes?: Origin[]
  /** The origins of what it sends over the network. */
  sends?: Origin[]
  /** The origins of what it shows to the agent. */
  prints?: Origin[]
  /** It starts processes without bound. */
  forks?: boolean
}
