import type { Change } from '../losses/change.ts'
import type { Command } from '../match/command.ts'
import type { Origin } from '../programs/value.ts'
import type { LineChanges, TextBefore } from './edits.ts'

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
  /** Why the reading stopped before the call's end. */
  unread?: string
  /** For a read-only call, those of `reads` that lie outside the project and may be private. */
  outside?: string[]
  /** Those of `writes` that are changed with all that is beneath them. */
  folders?: string[]
  /** Those of `writes` that are emptied, or whose present content is thrown away. */
  replaced?: string[]
  /** Those of `writes` that the shell opens for a redirection. */
  redirected?: string[]
  /** The lines that it adds and removes, where its text tells. A function, so that they are never stored or logged. */
  lines?(textBefore?: TextBefore): LineChanges[]
  /** Those of `reads` that are read with all that is beneath them. */
  searched?: string[]
  /** Those of `reads` that are only counted, hashed or tested, so that their content goes nowhere. */
  measured?: string[]
  /** Those of `reads` from which a secret is shown or copied, and the `<secrets>` among them from which none is. */
  revealed?: string[]
  concealed?: string[]
  /** Those of `writes` that are given a secret from a variable or a file, and are no secret files. */
  secretWrites?: string[]
  /** What it does that bears on unsaved work, in order. */
  changes?: Change[]
  /** For a turn, the files and folders in which `writes` was checked against the disk. */
  compared?: string[]
  /** Local scripts that the call would run, as paths. */
  scripts?: string[]
  /** If scripts were read from disk, the effects of the call without them. */
  typed?: Effects
  /** On `typed`: its scripts push, deploy, contact a host or change a file outside the project. */
  scriptsReachOut?: boolean
  /** The `PATH:LINE` of the script that first does something, such as `deletes PATH` or `sends`. */
  sources?: [finding: string, source: string][]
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
  /** The directory that it leaves the shell in, if that is another one and known. */
  endsIn?: string
}
