import type { HookEvent } from '../event.ts'
import { inSet } from '../rules/path-glob.ts'
import type { Command, Effects, Place } from './effects.ts'
import { fileNamedBy, portable } from './paths.ts'
import { isReadonlyCommand } from './readonly.ts'
import { CWD, type Scope } from './scope.ts'
import { among } from './table.ts'
import { followTool } from './tools.ts'
import { newTrace, type Trace } from './trace.ts'
import { bits, known, originsIn, unknown } from './value.ts'

/** A program that we know little of may read any file that it names. */
function namesSecret({ program, args, cwd }: Command, place: Place): boolean {
  if (among('echo printf grep rg sed cat head tail find ls cd', program)) return false
  return args.some((arg) => inSet('secrets', fileNamedBy(arg, cwd), place))
}

function changesNothing(trace: Trace): boolean {
  const secret = bits('secret-file', 'secret-value', 'environment')
  if (trace.opaque || trace.steered || trace.forks || trace.readsSecret) return false
  if (trace.writes.size + trace.scripts.size > 0 || trace.sends || trace.prints & secret) return false
  return trace.commands.every(
    (command) =>
      !command.indirect &&
      !command.path &&
      (command.wrapper || (isReadonlyCommand(command) && !namesSecret(command, trace.place))),
  )
}

/** What the event's tool call would do. Throws a `Failure` for a shell call with no command, or past a limit. */
export function analyse(event: HookEvent, place: Place): Effects {
  const trace = newTrace(portable(place))
  const variables = new Map([[CWD, [known(trace.place.cwd)]]])
  const scope: Scope = { trace, variables, picks: new Map(), stdin: unknown(), depth: 0, via: [], calls: [] }
  const harmless = followTool(scope, event)
  if (trace.steered) for (const command of trace.commands) command.indirect = true
  const effects: Effects = {
    commands: trace.commands,
    reads: [...trace.reads],
    writes: [...trace.writes],
    deletes: [...trace.deletes],
    opaque: trace.opaque,
    readonly: harmless && changesNothing(trace),
  }
  for (const key of ['folders', 'replaced', 'redirected', 'searched', 'measured', 'scripts', 'hosts'] as const)
    if (trace[key].size > 0) effects[key] = [...trace[key]]
  trace.prints &= bits('secret-file', 'secret-value', 'environment')
  for (const key of ['executes', 'sends', 'prints'] as const) if (trace[key]) effects[key] = originsIn(trace[key])
  if (trace.forks) effects.forks = true
  return effects
}
