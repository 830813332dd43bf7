import type { Fields } from '../base/event.ts'
import type { Environment } from '../base/world.ts'
import type { Finding } from './finding.ts'
import { isSharedLine } from './shared-line.ts'

/** This machine, as the set-up commands see it. */
export interface Machine {
  /** The hosts that a hook's command line can name. */
  hookNames: readonly string[]
  env: Environment
  home: string
  /** The project root. */
  root: string
  /** The words that start this program: the binary, or Node and the script. All are absolute, and will last. */
  program: string[]
  /** `program` is a copy that only root can replace, for all users to run. */
  sharesCopy?: boolean
}

/** One command hook in a settings file. */
export interface Wired {
  /** The host's name for the event. */
  event: string
  command: string
  /** Set if the hook fires for only some calls, or cannot stop one. */
  matcher?: string
  /** The host starts the program itself, with no shell. */
  exec?: boolean
  /** A shell test starts the program only if a rule could act. */
  gated?: boolean
  /** It works, but is not in the form that `install` writes. */
  outdated?: boolean
}

/** A hook as a file gives it. A matcher that takes every tool is no matcher. */
export const wired = (event: string, command: string, matcher: unknown): Wired =>
  matcher && matcher !== '.*' ? { event, command, matcher: String(matcher) } : { event, command }

/** How a settings file holds hooks. The empty text stands for no file. Text comes without a BOM. */
export interface HookFormat {
  /** Every command hook in the file, whoever owns it. Throws a `Failure` if the file cannot be understood. */
  list(text: string): Wired[]
  /** The text without the hooks that `drop` picks and with `add` after the others. All else stays as it was. */
  edit(text: string, drop: (hook: Wired) => boolean, add: Wired[]): string
  /** The same for a managed file: its lines always start us, since markers and residents are the user's files. */
  ungated?: HookFormat
}

/** A settings file that holds hooks of ours, and those hooks. */
export interface Installed {
  file: string
  inProject: boolean
  hooks: Wired[]
}

/** The hooks of a host that runs a command line. */
export interface Wiring {
  /** Relative to the host's `folder`. */
  userFile: string
  /** Relative to the project root. `install --project` writes the first; without any, it is refused. */
  projectFiles?: string[]
  /** The one of them that `install --project --shared` writes, and the events on which the host shows a message. */
  shared?: { file: string; tellsOn: string[] }
  /** The file for a whole machine, which `install --managed` writes. Its format is the others', unless given. */
  managed?: { file: string; format?: HookFormat }
  /** Files that the host also loads and that we never edit, such as a plugin's. */
  otherFiles?(machine: Machine): string[]
  format: HookFormat
  /** The events to hook, under the host's names. The one before a tool call comes first. */
  events: string[]
  /** If set, a file that the hook can add to later gets only these, and those that some rule needs. */
  basics?: string[]
  /** Those that cost a process for each call, so that any file gets them only when some rule needs them. */
  costly?: string[]
  /** Events on which the installed release cannot bear a hook. `install` takes ours off them. */
  rejected?: string[]
  /** What differs for a release of the host, or for one that could not be told. */
  forVersion?(version: string | undefined): Partial<Wiring>
  /** Gives a failure if an administrator allows only the hooks in `managed` and `otherFiles`. */
  shutOut?(machine: Machine): Finding | undefined
  /** Set if the host starts the program itself, with no shell. */
  exec?: boolean
  /** Set if, on Windows, the host runs the command line through PowerShell. */
  powershell?: boolean
  /** Set if the host discards a file that starts with a BOM, which an edit then removes. */
  rejectsBom?: boolean
  /** The host's payload for a shell call, which `doctor` sends through the installed command line. */
  probe(command: string, cwd: string): Fields
}

/** All that `install`, `uninstall` and `doctor` know of one host. */
export interface Setup {
  name: string
  /** The host counts as present if this is on the PATH, or if its `folder` exists. */
  executable: string
  /** Where the program may be if not on the PATH, relative to the home. */
  usualPlaces?: string[]
  /** The oldest release that we protect, where that is known. `doctor` fails below it. */
  minVersion?: string
  /** The release that the real-host tests run. Without one, `executable --version` is not asked. */
  testedWith?: string
  folder(machine: Machine): string
  /** Absent for a host that loads us in its own process: its `findings` then say how to set it up. */
  wiring?: Wiring
  /** The host's own ways to skip us silently: consent not given, hooks switched off, a second install. */
  findings?(machine: Machine, installed: Installed[]): Finding[] | Promise<Finding[]>
  /** What to tell the user on `uninstall`, for a host without `wiring`. */
  removal?(machine: Machine): string[]
}

/** The hook's timeout in seconds: above the limit on one event's checks, so that it never has to change. */
export const TIMEOUT_SECONDS = 600

/** A `probe` for a host whose payloads are like Claude Code's. */
export const claudeStyleProbe =
  (hook_event_name: string, tool_name: string) =>
  (command: string, cwd: string): Fields => ({ hook_event_name, cwd, tool_name, tool_input: { command } })

/** Our handler in Claude Code's form. Failing closed on any other event would block prompts, or loop on Stop. */
export const claudeStyleHandler = ({ event, command }: Wired): Fields => ({
  type: 'command',
  command,
  timeout: TIMEOUT_SECONDS,
  // A shared line must not block a teammate whose shell cannot read it.
  ...(event === 'PreToolUse' && !isSharedLine(command) && { onFailure: 'block' }),
})
