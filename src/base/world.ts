export type Environment = Record<string, string | undefined>

/** Where a call happens. All paths are absolute. */
export interface Place {
  cwd: string
  /** The project root. */
  root: string
  home: string
}

/** What matching a call needs from the machine. It is passed in, so that the engine itself touches nothing. */
export interface World {
  env: Environment
  /** The globs behind a named set of files, such as `secrets`. */
  fileSet(name: string): string[]
  /** Whether something beneath a folder passes the test. */
  holds(folder: string, test: (path: string) => boolean): boolean
}
