// Finding the text of a script, and keeping track of the script that is being followed.

import { DeadlinePassed, timeBudget } from '../base/deadline.ts'
import { Budget, LimitPassed } from '../base/limits.ts'
import { baseName, isInside } from '../base/paths.ts'
import { inSet } from '../match/path-glob.ts'
import { originMask, unknown, type Value } from '../programs/value.ts'
import { lineFinder, type TextFile } from '../tasks/step.ts'
import type { Scope } from './scope.ts'

const MAX_SCRIPT_BYTES = 2 ** 20
const MAX_SCRIPT_COMMANDS = 5000
const MAX_FILES = 200
const MAX_NESTED_SCRIPTS = 10
/** For all the scripts of a call. One of them may take half of what is left. */
const MAX_SCRIPTS_MS = 4000
/** Every format of compiled program has a NUL this early. */
const HEADER_BYTES = 16

/** Where other people's programs are installed. */
const INSTALLED = /\/(node_modules|\.?venv|site-packages)\/|^\/(usr|opt|etc|nix|s?bin)\//

/** The place in a script where what is being followed is written. */
export interface Script {
  path: string
  line: number
  isVetted(): boolean
  /** The line of each position, while the text being followed is the file's own. */
  lineAt?(position: number): number
  /** The scripts that led to it, and itself. */
  chain: string[]
}

/** The script files of one call. They are only read if `isReading`, and otherwise just found to be there. */
export const newScripts = (isReading: boolean) => ({
  isReading,
  isAnyNamed: false,
  /** A script was past a limit. */
  isCut: false,
  opened: new Map<string, TextFile>(),
  committed: new Map<string, boolean>(),
  timed: timeBudget(MAX_SCRIPTS_MS),
  /** Where each finding was first made. See `Effects.sources`. */
  sources: new Map<string, string>(),
})

export type Scripts = ReturnType<typeof newScripts>

function readScript({ place, disk, scripts }: Scope, path: string): string | undefined {
  // Its values would end up in reasons and in the log.
  if (inSet('secrets', path, place)) return undefined
  if (!baseName(path).includes('.') && disk.readText(path, HEADER_BYTES)?.includes('\0')) return undefined
  const text = disk.readText(path, MAX_SCRIPT_BYTES)
  if (text === undefined || text.slice(0, HEADER_BYTES).includes('\0')) return undefined
  // In UTF-16 a file of that size has half as many characters.
  const isCut =
    Buffer.byteLength(text) >= MAX_SCRIPT_BYTES / 2 - 1 && disk.readText(path, MAX_SCRIPT_BYTES + 2) !== text
  scripts.isCut ||= isCut
  // Half a line could mean something else.
  return (isCut ? text.slice(0, text.lastIndexOf('\n') + 1) : text).replaceAll('\r\n', '\n')
}

/** A text file as it is on disk. */
export function openOnDisk(scope: Scope, path: string): TextFile | undefined {
  const { scripts } = scope
  scripts.isAnyNamed = true
  if (scripts.opened.size === MAX_FILES) scripts.isCut = true
  else if (scripts.isReading && !scripts.opened.has(path)) {
    const text = readScript(scope, path)
    if (text !== undefined) scripts.opened.set(path, { path, text })
  }
  return scripts.opened.get(path)
}

/** The files whose content a value is, such as the output of `cat` or a copy that the call has made. */
export function filesIn(scope: Scope, { files, text }: Value): TextFile[] {
  const isWhole = files !== undefined && /^(\$\(.*\)|`.*`)?$/s.test(text.trim())
  return isWhole ? files.flatMap((path) => openOnDisk(scope, path) ?? []) : []
}

/** A text file as the call would find it at this point. */
export function openFile(scope: Scope, path: string): TextFile | undefined {
  const written = scope.files.contents.get(path)
  if (written?.text) return { path, text: written.text }
  if (written) return filesIn(scope, written)[0]
  return scope.machine.isRemote ? undefined : openOnDisk(scope, path)
}

function isCommittedOrInstalled({ place, disk, scripts }: Scope, path: string): boolean {
  const isOwn = isInside(path, place.root)
  const isInstalled = INSTALLED.test(isOwn ? `.${path.slice(place.root.length)}` : path)
  if (isInstalled || (!isOwn && path.startsWith(`${place.home}/.`))) return true
  if (!scripts.committed.has(path)) scripts.committed.set(path, disk.isCommitted(path))
  return scripts.committed.get(path) as boolean
}

/** The scope of the command at a position in the text being followed. */
export function atPosition(scope: Scope, position: number): Scope {
  const { script } = scope
  return script?.lineAt ? { ...scope, script: { ...script, line: script.lineAt(position), lineAt: undefined } } : scope
}

/** The scope for a reader that counts positions in its own way. */
export function repositioned(scope: Scope, inText: (position: number) => number): Scope {
  const { script } = scope
  const lineAt = script?.lineAt
  return lineAt ? { ...scope, script: { ...script, lineAt: (position) => lineAt(inText(position)) } } : scope
}

export const sourceOf = ({ path, line }: Pick<Script, 'path' | 'line'>): string => `${path}:${line}`

/** Follows one command of a script, and notes its line for whatever it is the first to do. */
export function attributed(scope: Scope, follow: () => Value): Value {
  const { findings, script } = scope
  const { sources } = scope.scripts
  if (!script) return follow()
  const sizes = { reads: findings.reads.size, writes: findings.writes.size, deletes: findings.deletes.size }
  const facts = { executes: findings.executes, sends: findings.sends, forks: findings.forks }
  const output = follow()
  const keys = (['executes', 'sends', 'forks'] as const).filter((fact) => findings[fact] !== facts[fact]) as string[]
  if (output.from & originMask('secret-value', 'environment')) keys.push('prints')
  for (const access of ['reads', 'writes', 'deletes'] as const) {
    const added = findings[access].size > sizes[access] ? [...findings[access]].slice(sizes[access]) : []
    for (const path of added) keys.push(`${access} ${path}`)
  }
  for (const key of keys) if (!sources.has(key)) sources.set(key, sourceOf(script))
  return output
}

/** A script has limits of its own. Past one, what was found stands and the call goes on. */
function withinOwnLimits(scope: Scope, follow: (scope: Scope) => Value): Value {
  const { scripts, process } = scope
  const earlierTraps = process.traps.length
  try {
    return scripts.timed(() => follow({ ...scope, budget: new Budget(MAX_SCRIPT_COMMANDS) }))
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof DeadlinePassed)) throw error
    scripts.isCut = true
    process.traps.length = earlierTraps
    return unknown()
  }
}

/** Follows text that starts at a line of a file. A script that is already running is not followed again. */
export function inScript(
  outer: Scope,
  { path, text, line = 1 }: TextFile & { line?: number },
  args: Value[],
  follow: (scope: Scope) => Value,
): Value {
  const key = [path, line, text.length, ...args.map((arg) => arg.text)].join('\0')
  const chain = outer.script?.chain ?? []
  if (chain.length >= MAX_NESTED_SCRIPTS) outer.scripts.isCut = true
  if (chain.includes(key) || chain.length >= MAX_NESTED_SCRIPTS) return unknown()
  const isChanged = outer.files.rewritten.has(path)
  const lineIn = lineFinder(text)
  const script: Script = {
    path,
    line,
    isVetted: () => !isChanged && isCommittedOrInstalled(outer, path),
    lineAt: (position) => line - 1 + lineIn(position),
    chain: [...chain, key],
  }
  // With picks of its own, the script's variables do not make the command that runs it be tried again.
  const scope = { ...outer, script, picks: new Map() }
  // Text that the call itself supplies is held to the call's limits.
  return outer.script || !outer.scripts.isReading ? follow(scope) : withinOwnLimits(scope, follow)
}
