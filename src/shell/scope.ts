import { within } from '../base/limits.ts'
import { fromAll, known, unknown, type Value } from '../programs/value.ts'
import type { Findings } from './findings.ts'
import type { Entered } from './machines.ts'
import type { Script } from './script-files.ts'

/** The variable that holds the working directory, under a name that no script can assign. */
export const CWD = '.'

/** In a settled script, a working directory that is not known. It is deep, so that the folders above it are not either. */
export const UNKNOWN_FOLDER = '/<unknown>/<unknown>/<unknown>/<unknown>'

const FEW_VALUES = 8
/** A long script has many branches, and trying all their values together would leave its end unread. */
const MAX_SCRIPT_READINGS = 8

/** The state of the shell at one point. It holds its own changes, and looks to its parent for the rest. */
export interface Scope {
  findings: Findings
  parent?: Scope
  /** Each variable's possible values: several after a branch that may not have run. */
  variables: Map<string, Value[]>
  /** Which of its possible values each variable has in this reading of the current command. */
  picks: Map<string, { index: number; of: number }>
  env?: Record<string, string>
  stdin: Value
  depth: number
  via: string[]
  container?: Entered
  indirect?: boolean
  implied?: boolean
  /** Its commands are tested by `if`, `&&` or `||`. */
  isChecked?: boolean
  script?: Script
  /** The functions being run, each with whether a process was forked since it began. */
  calls: { name: string; forked: boolean }[]
}

/** One level further in, sharing the variables. */
export function deeper(scope: Scope, changes?: Partial<Scope>): Scope {
  within('levels of nesting', scope.depth + 1)
  return { ...scope, depth: scope.depth + 1, ...changes }
}

/** A subshell, whose changes are lost. */
export const subshell = (scope: Scope, changes?: Partial<Scope>): Scope =>
  deeper(scope, { parent: scope, variables: new Map(), ...changes })

function possible(scope: Scope | undefined, name: string): Value[] | undefined {
  return scope && (scope.variables.get(name) ?? possible(scope.parent, name))
}

/** A variable's value in this reading, if the call has set it. */
export function lookup(scope: Scope, name: string): Value | undefined {
  const values = possible(scope, name)
  if (!values || values.length === 1) return values?.[0]
  if (!scope.picks.has(name)) scope.picks.set(name, { index: 0, of: values.length })
  return values[scope.picks.get(name)?.index ?? 0] ?? values[0]
}

export const cwdOf = (scope: Scope): string => (lookup(scope, CWD) as Value).text

export function assign(scope: Scope, name: string, value: Value): void {
  scope.variables.set(name, [value])
}

/** Sets `$1`, `$2` and so on. */
export const setArguments = (scope: Scope, items: Value[]): void => assign(scope, '@', { ...known(''), items })

/** Values that look alike stay apart if more is known of one. */
const identityOf = ({ items, from, unknown, numeric, text }: Value): Value[] | string =>
  items ?? `${from} ${Boolean(unknown)} ${Boolean(numeric)} ${text}`

/** Takes in the changes of branches, of which one has run or, unless `exhaustive`, none. */
export function merge(scope: Scope, branches: Scope[], exhaustive = false): void {
  for (const name of new Set(branches.flatMap((branch) => [...branch.variables.keys()]))) {
    const all = (exhaustive ? branches : [scope, ...branches]).flatMap((branch) => possible(branch, name) ?? [])
    let values = [...new Map(all.map((value) => [identityOf(value), value])).values()]
    const mayBeUnset = () => (exhaustive ? branches : [scope]).some((branch) => !possible(branch, name))
    if (scope.script && (values.length > 1 || mayBeUnset()) && scope.script.isSettled())
      values = [name === CWD ? known(UNKNOWN_FOLDER) : unknown(fromAll(values), `$${name}`)]
    // A list that branches add to doubles its values each time. The fullest of them hold all its words.
    if (values.length > FEW_VALUES && values.length < FEW_VALUES ** 2 * 2 && name !== CWD) {
      const isIn = (part: string, text: string) =>
        part.includes('/') ? text.startsWith(`${part} `) : text.startsWith(part) || text.endsWith(part)
      const isPart = ({ text: part }: Value) => values.some(({ text }) => text !== part && isIn(part, text))
      const fullest = values.filter((value, i) => i === 0 || !isPart(value))
      if (fullest.length < values.length) scope.findings.opaque = true
      values = fullest
    }
    if (scope.script) values = values.slice(-FEW_VALUES)
    within('possible values of one variable', values.length)
    scope.variables.set(name, values)
  }
}

/** Reads a command once for each combination of the possible values that it turns out to use. */
export function eachReading<T>(scope: Scope, read: (scope: Scope) => T): T[] {
  const picks: Scope['picks'] = new Map()
  const advance = () =>
    [...picks.values()].some((pick) => {
      pick.index = (pick.index + 1) % pick.of
      return pick.index > 0
    })
  const readings: Scope[] = []
  const outputs: T[] = []
  do {
    const reading = { ...scope, parent: scope, variables: new Map(), picks }
    readings.push(reading)
    outputs.push(read(reading))
  } while (picks.size > 0 && advance() && (!scope.script || readings.length < MAX_SCRIPT_READINGS))
  if (readings.some((reading) => reading.variables.size > 0)) merge(scope, readings, true)
  return outputs
}
