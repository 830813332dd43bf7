// What stands around our command in a host's settings. Windows gets none of it, as its shells share no syntax.
import { commandWords } from './command-line.ts'
import { HOST_PID_VARIABLE, RESIDENT_FOLDER, RESIDENT_VARIABLE, SKIP_FOLDER } from './hook-arguments.ts'
import type { HookFormat, Wired } from './setup.ts'
import { isSharedLine } from './shared-line.ts'

/** How one host's lines are written. */
export interface LineForm {
  host: string
  /** The events whose line starts us only if a rule could act. */
  gated: string[]
  /**
   * For a host that has no fail-closed option, but goes by exit codes. A program that is missing or crashes gives 2 on
   * this event, which refuses the call, and elsewhere 1, which only warns.
   */
  failsClosedOn?: string
  /** An event, and what the host's own shell runs first on it. That ends in a pipe to us. */
  filter?: [event: string, script: string]
  /** `never`: the host runs no shell. `optional`: none for a handler with `args`. */
  shell?: 'never' | 'optional'
  /** The line always starts the program, and never runs the script of a resident, which is a file of the user's. */
  skipsResident?: boolean
}

const EXIT = / \|\| exit [12]$/
const NAMING_HOST = `${HOST_PID_VARIABLE}=$PPID `
const GATE =
  /^(\/bin\/sh -c ')?\[ -s "\$HOME\/\.xiangxin\/[\w/$-]+" \] && \[ -w "[\w/$.-]+" \] \|\| (exec "\$0" "\$@"' )?/

const THROUGH_RESIDENT = /^xiangxin\(\) \{ .*? "\$@"; \}; xiangxin /
const BEFORE_TOOL = ['PreToolUse', 'BeforeTool']

/** Our command alone, out of a line as a settings file has it. */
export function bareCommand(line: string): string {
  if (isSharedLine(line)) return line
  const command = line.replace(GATE, '').replace(THROUGH_RESIDENT, '').replace(EXIT, '')
  return command.startsWith(NAMING_HOST) ? command.slice(NAMING_HOST.length) : command
}

/** Whether a line that a host reports is this hook's. */
export const isLineOf = (hook: Wired, line: string): boolean =>
  bareCommand(line) === hook.command && GATE.test(line) === Boolean(hook.gated)

/** Starts us unless the hook before the call left a marker. One that is read-only may be stale, so it does not count. */
function gatedLine(command: string, { host, shell }: LineForm): string {
  const marker = `"$HOME/.xiangxin/${SKIP_FOLDER}/${host}-$PPID"`
  const test = `[ -s ${marker} ] && [ -w ${marker} ] ||`
  return shell === 'never' ? `/bin/sh -c '${test} exec "$0" "$@"' ${command}` : `${test} ${command}`
}

/**
 * Runs the resident's script, if there is one, and else the command. As a function it also sees flags that the user
 * adds. The script is opened first, because it may vanish, and dash would exit over a `.` of a missing file.
 */
export function residentLine(command: string, { host, failsClosedOn }: Omit<LineForm, 'gated'>): string {
  const address = `"$HOME/.xiangxin/${RESIDENT_FOLDER}/${host}-$PPID"`
  const steps = [
    `export ${NAMING_HOST}${RESIDENT_VARIABLE}=${address}`,
    `[ -k "$${RESIDENT_VARIABLE}" ] && { [ -O /proc/self/fd/3 ] && . /proc/self/fd/3; } 3<"$${RESIDENT_VARIABLE}"`,
    failsClosedOn ? '"$@"' : 'exec "$@"',
  ]
  return `xiangxin() { ${steps.join('; ')}; }; xiangxin ${command}`
}

/** A program that is found on the PATH could be another than the resident's. */
const canUseResident = ({ event, command }: Wired, { shell, skipsResident }: LineForm): boolean =>
  process.platform === 'linux' &&
  BEFORE_TOOL.includes(event) &&
  shell !== 'never' &&
  !skipsResident &&
  /^'?\//.test(command)

/** Programs that read Claude Code's settings but not `args` hand `command` to a shell, so it must work there alone. */
function worksWithoutArguments(command: string): boolean {
  const [program = '', ...args] = commandWords(command)
  return args.length === 1 && /^[\w./-]+$/.test(program)
}

/** A hook with its command wrapped as this host's settings need it. */
function dressed(hook: Wired, form: LineForm): Wired {
  const { event, command } = hook
  if (isSharedLine(command)) return hook
  const exit = form.failsClosedOn ? ` || exit ${event === form.failsClosedOn ? 2 : 1}` : ''
  if (form.gated.includes(event)) return { ...hook, command: gatedLine(command, form) + exit }
  if (canUseResident(hook, form)) return { ...hook, command: residentLine(command, form) + exit }
  if (!exit && form.shell !== 'optional') return hook
  if (!exit && worksWithoutArguments(command)) return { ...hook, exec: true }
  // Markers are named after the host's process. With a shell in between, that is not our parent, so the line names it.
  const filter = event === form.filter?.[0] ? form.filter[1] : ''
  return { ...hook, command: filter + NAMING_HOST + command + exit }
}

/** The way back: the bare command, and a note of how the line differs from what `dressed` gives. */
function undressed(written: Wired, form: LineForm): Wired {
  const { exec, ...hook } = written
  const line = hook.command.replace(form.filter?.[1] ?? '', '')
  const command = exec ? line.replace(/ '([\w-]+)'$/, ' $1') : bareCommand(line)
  const bare: Wired = { ...hook, command, ...(GATE.test(hook.command) && { gated: true }) }
  if (process.platform === 'win32') return bare
  // Without its exit code, the line lets calls through once the program is missing. So it counts as a partial hook.
  if (hook.event === form.failsClosedOn && !EXIT.test(hook.command)) return { ...bare, matcher: 'unknown' }
  const wanted = dressed(bare, form)
  const isCurrent = exec ? wanted.exec : !wanted.exec && wanted.command === hook.command
  return isCurrent ? bare : { ...bare, outdated: true }
}

const formatIn = (form: LineForm, format: HookFormat): HookFormat => ({
  list: (text) => format.list(text).map((hook) => undressed(hook, form)),
  edit: (text, drop, add) =>
    format.edit(
      text,
      (hook) => drop(undressed(hook, form)),
      process.platform === 'win32' ? add : add.map((hook) => dressed(hook, form)),
    ),
})

/** A format that writes its lines in a host's form, and lists the commands in them. */
export const inForm = (form: LineForm, format: HookFormat): HookFormat => ({
  ...formatIn(form, format),
  ungated: formatIn({ ...form, gated: [], skipsResident: true }, format),
})
