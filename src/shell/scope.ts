import type { Function as ShellFunction } from 'unbash'
import { Budget, within } from '../base/limits.ts'
import type { Disk } from '../base/world.ts'
import type { GlobScope } from '../match/path-glob.ts'
import type { Locality } from '../programs/spec.ts'
import { fromAll, known, unknown, type Value } from '../programs/value.ts'
import type { SecretReads } from './excerpts.ts'
import { type Findings, newFindings } from './findings.ts'
import type { Script, Scripts } from './script-files.ts'

/** Besides variables, branches can change the working directory and the open descriptors, which go by number. */
export type Slot = string | number | symbol
export const CWD = Symbol('working directory')

const UNKNOWN_FOLDER = unknown(0, '/$PWD')
const FEW_VALUES = 8
const MAX_COMPARED_VALUES = 128
/** A long script has many branches, and trying all their values together would leave its end unread. */
const MAX_SCRIPT_TRIES = 8

/** What one shell process has defined. */
interface Process {
  functions: Map<string, { body: ShellFunction['body']; script?: Script }>
  aliases: Map<string, Value>
  exported: Set<string>
  /** Shell text that runs when the text that set it ends. */
  traps: { code: Value; script?: Script }[]
  /** It stops at an error, or has tested what a command that may fail gave it. */
  checksErrors?: boolean
}

/** What the call has done to the disk so far, for the commands that follow. */
interface Files {
  /** What it has put in files, and the origins of that by each folder above. */
  contents: Map<string, Value>
  originsBeneath: Map<string, number>
  /** Those whose content may have changed, which a change of mode does not do. */
  rewritten: Set<string>
  /** Where each new link leads, and the file that each copy was made from. */
  links: Map<string, string>
  originals: Map<string, string>
  /** The temporary files and folders that it has made. */
  temporary: Set<string>
}

/** The shell at one point of a call. It holds its own changes to variables, and looks to its parent for the rest. */
export interface Scope {
  readonly place: GlobScope
  readonly disk: Disk
  readonly findings: Findings
  readonly files: Files
  readonly secrets: SecretReads
  readonly scripts: Scripts
  /** A script file has a budget and a process of its own. */
  budget: Budget
  process: Process

  parent?: Scope
  /** Each variable's possible values: several after a branch that may not have run. */
  variables: Map<Slot, Value[]>
  /** Which of its possible values each variable has in this try of the current command. */
  picks: Map<Slot, { index: number; of: number }>
  /** The variables that are set for the current command alone. */
  env?: Record<string, string>
  /** Variables that an outer shell has replaced in this text, with values that are not known. */
  replacedOutside?: string[]
  stdin: Value
  depth: number
  /** The functions being run, each with whether a process was forked since it began. */
  calls: { name: string; forked: boolean }[]
  /** Its commands are tested by `if`, `&&` or `||`. */
  isChecked?: boolean
  script?: Script
  machine: Locality
  /** As in a `Command`. */
  via: string[]
  indirect?: boolean
  implied?: boolean
}

export const newProcess = (parent?: Process): Process => ({
  functions: new Map(parent?.functions),
  aliases: new Map(),
  exported: new Set(parent?.exported),
  traps: [],
})

/** The shell in which a call starts. */
export const newScope = (place: GlobScope, scripts: Scripts): Scope => ({
  place,
  disk: place.world.disk,
  findings: newFindings(),
  files: {
    contents: new Map(),
    originsBeneath: new Map(),
    rewritten: new Set(),
    links: new Map(),
    originals: new Map(),
    temporary: new Set(),
  },
  secrets: { readings: [], loaded: new Map() },
  scripts,
  budget: new Budget(),
  process: newProcess(),
  variables: new Map([[CWD, [known(place.cwd)]]]),
  picks: new Map(),
  stdin: unknown(),
  depth: 0,
  calls: [],
  machine: { isRemote: false, isLocal: true },
  via: [],
})

/** One level further in, sharing the variables. */
export function deeper(scope: Scope, changes?: Partial<Scope>): Scope {
  within('depth', scope.depth + 1)
  return { ...scope, depth: scope.depth + 1, ...changes }
}

/** A subshell, whose changes are lost. */
export const subshell = (scope: Scope, changes?: Partial<Scope>): Scope =>
  deeper(scope, { parent: scope, variables: new Map(), ...changes })

function possible(scope: Scope | undefined, name: Slot): Value[] | undefined {
  return scope && (scope.variables.get(name) ?? possible(scope.parent, name))
}

/** A variable's value in this try, if the call has set it. */
export function lookup(scope: Scope, name: Slot): Value | undefined {
  const values = possible(scope, name)
  if (!values || values.length === 1) return values?.[0]
  if (!scope.picks.has(name)) scope.picks.set(name, { index: 0, of: values.length })
  return values[scope.picks.get(name)?.index ?? 0] ?? values[0]
}

/** The same, but not what was set outside the container or machine that the scope is in. */
export function lookupHere(scope: Scope, name: string): Value | undefined {
  for (let level: Scope | undefined = scope; level?.machine === scope.machine; level = level.parent)
    if (level.variables.has(name)) return lookup(scope, name)
  return undefined
}

export const workingFolder = (scope: Scope): Value => lookup(scope, CWD) as Value
export const cwdOf = (scope: Scope): string => workingFolder(scope).text

export function assign(scope: Scope, name: Slot, value: Value): void {
  scope.variables.set(name, [value])
}

/** Whether it would be noticed if the current command failed. */
export const isGuarded = ({ isChecked, process }: Scope): boolean => Boolean(isChecked || process.checksErrors)

/** Sets `$1`, `$2` and so on. */
export const setArguments = (scope: Scope, items: Value[]): void => assign(scope, '@', { ...known(''), items })

/** Two values with the same text still differ if more is known of one. */
const identityOf = ({ items, from, unknown, numeric, text }: Value): Value[] | string =>
  items ?? `${from} ${Boolean(unknown)} ${Boolean(numeric)} ${text}`

/**
 * Branches that each add a word to a list, as in `has x || missing="$missing x"`, double its values every time.
 * The values that are no part of another still hold every word.
 */
function fullestOf(values: Value[]): Value[] {
  const isIn = (part: string, text: string) =>
    part.includes('/') ? text.startsWith(`${part} `) : text.startsWith(part) || text.endsWith(part)
  const isPart = ({ text: part }: Value) => values.some(({ text }) => text !== part && isIn(part, text))
  return values.filter((value, at) => at === 0 || !isPart(value))
}

/** The values that a variable may have after one of some scopes. */
function mergedValues(scope: Scope, outcomes: Scope[], name: Slot): Value[] {
  const all = outcomes.flatMap((outcome) => possible(outcome, name) ?? [])
  const values = [...new Map(all.map((value) => [identityOf(value), value])).values()]
  const isUncertain = values.length > 1 || outcomes.some((outcome) => !possible(outcome, name))
  if (scope.script && isUncertain && isVetted(scope))
    return [name === CWD ? UNKNOWN_FOLDER : unknown(fromAll(values), `$${String(name)}`)]
  if (values.length <= FEW_VALUES || values.length >= MAX_COMPARED_VALUES || name === CWD) return values
  const fullest = fullestOf(values)
  scope.findings.opaque ||= fullest.length < values.length
  return fullest
}

/** Takes in the changes of branches, of which one has run or, unless `exhaustive`, none. */
export function merge(scope: Scope, branches: Scope[], exhaustive = false): void {
  const outcomes = exhaustive ? branches : [scope, ...branches]
  for (const name of new Set(branches.flatMap((branch) => [...branch.variables.keys()]))) {
    const values = mergedValues(scope, outcomes, name).slice(scope.script ? -FEW_VALUES : 0)
    within('values', values.length)
    scope.variables.set(name, values)
  }
}

/** Tries a command once for each combination of the possible values that it turns out to use. */
export function eachTry<T>(scope: Scope, follow: (scope: Scope) => T): T[] {
  const picks: Scope['picks'] = new Map()
  // Counts through the combinations as an odometer does. It gives false once all have come up.
  const advance = () =>
    [...picks.values()].some((pick) => {
      pick.index = (pick.index + 1) % pick.of
      return pick.index > 0
    })
  const tries: Scope[] = []
  const outputs: T[] = []
  do {
    const tried = { ...scope, parent: scope, variables: new Map(), picks }
    tries.push(tried)
    outputs.push(follow(tried))
  } while (picks.size > 0 && advance() && (!scope.script || tries.length < MAX_SCRIPT_TRIES))
  if (tries.some((tried) => tried.variables.size > 0)) merge(scope, tries, true)
  return outputs
}

/**
 * Whether a script is being followed that people have had the chance to look at: it is committed and unchanged, or installed.
 * There only what is certain counts. This may start git, so ask it last.
 */
export const isVetted = ({ script }: Scope): boolean => script?.isVetted() ?? false
