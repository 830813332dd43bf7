import { DeadlinePassed } from '../base/deadline.ts'
import type { HookEvent } from '../base/event.ts'
import { LimitPassed } from '../base/limits.ts'
import type { Place, World } from '../base/world.ts'
import { matters } from '../losses/change.ts'
import { couldMatch, globScope } from '../match/path-glob.ts'
import { isHarmlessCommand } from '../programs/matching.ts'
import { originMask, originsIn } from '../programs/value.ts'
import { exposureOf } from '../shell/exposure.ts'
import { dropContainedWrites } from '../shell/machines.ts'
import { isProseFile } from '../shell/prose.ts'
import { CWD, newScope, type Scope } from '../shell/scope.ts'
import { newScripts } from '../shell/script-files.ts'
import { reachesOut } from './confined.ts'
import { lazyLineChanges } from './edits.ts'
import type { Effects } from './effects.ts'
import { followTool } from './tools.ts'
import { followUndo } from './undo.ts'

/** Anywhere but in the project, and in the folders of installed programs and their libraries. */
const PRIVATE = [
  '!<project>',
  '!.',
  '!<temp>',
  '!/{usr,opt/homebrew,nix/store}/**',
  '!~/{go/pkg/mod,.cargo/registry}/**',
]

const secretOrigins = (): number => originMask('secret-file', 'secret-value', 'environment')

function changesNothing({ findings, place }: Scope): boolean {
  if (findings.opaque || findings.envAltered || findings.forks || findings.readsSecret) return false
  if (findings.writes.size + findings.scripts.size > 0 || findings.sends || findings.prints) return false
  return findings.commands.every((command) => isHarmlessCommand(command, place))
}

function effectsFrom(scope: Scope, isHarmlessTool: boolean): Effects {
  const { findings, place, disk } = scope
  const { commands, reads, writes, deletes, opaque } = findings
  const exposure = exposureOf(scope)
  findings.prints &= secretOrigins()
  dropContainedWrites(scope)
  for (const [path, content] of scope.files.contents)
    if (isProseFile(path, content)) findings.executes |= originMask('prose')
  if (findings.envAltered) for (const command of commands) command.indirect = true
  const readonly = isHarmlessTool && changesNothing(scope)
  const effects: Effects = { commands, reads: [...reads], writes: [...writes], deletes: [...deletes], opaque, readonly }
  for (const key of ['folders', 'replaced', 'redirected', 'searched', 'measured', 'scripts', 'hosts'] as const)
    if (findings[key].size > 0) effects[key] = [...findings[key]]
  for (const key of ['executes', 'sends', 'prints'] as const) if (findings[key]) effects[key] = originsIn(findings[key])
  if (findings.changes.some(matters)) effects.changes = findings.changes
  if (findings.forks) effects.forks = true
  const isOutside = (path: string) => !path.startsWith(`${place.root}/`) && couldMatch(PRIVATE, { path }, place)
  const outside = readonly
    ? effects.reads.filter((path) => isOutside(path) && disk.exists(path.replace(/\/[^/]*\*.*/, '')))
    : []
  if (outside.length > 0) effects.outside = outside
  return Object.assign(effects, exposure)
}

/**
 * What the event's tool call would do. Past a limit, that is what was found until then.
 * Throws a `Failure` for a shell call with no command.
 */
export function analyse(event: HookEvent, place: Place, world: World): Effects {
  const first = newScope(globScope(place, world), newScripts(false))
  const typed = follow(event, first)
  if (!first.scripts.isAnyNamed || typed.unread) return typed
  // Approvals go by the call as typed, so it is followed a second time with its scripts read.
  const scripts = newScripts(true)
  const whole = follow(event, newScope(first.place, scripts))
  if (scripts.opened.size === 0) return typed
  // A script may do anything with what it is given, whatever was understood of it.
  for (const key of ['writes', 'executes', 'sends', 'prints'] as const)
    if (typed[key]) Object.assign(whole, { [key]: [...new Set([...typed[key], ...(whole[key] ?? [])])] })
  if (reachesOut(whole, first.place)) typed.scriptsReachOut = true
  const opaque = typed.opaque || scripts.isCut
  return { ...whole, opaque, readonly: typed.readonly && whole.readonly, typed, sources: [...scripts.sources] }
}

function follow(event: HookEvent, scope: Scope): Effects {
  const { findings, variables } = scope
  const { cwd } = scope.place
  try {
    const isHarmlessTool = followTool(scope, event)
    followUndo(scope)
    const effects = effectsFrom(scope, isHarmlessTool)
    if (findings.edits.length > 0) effects.lines = lazyLineChanges(findings.edits, event)
    const endsIn = variables.get(CWD)?.at(-1)?.text ?? cwd
    return endsIn === cwd || /[$`*]/.test(endsIn) ? effects : { ...effects, endsIn }
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof DeadlinePassed)) throw error
    return { ...effectsFrom(scope, false), opaque: true, unread: error.message }
  }
}
