// Finding the text of a script, and keeping track of the script that is being followed.

import { DeadlinePassed, timeBudget } from '../base/deadline.ts'
import { realpath } from '../base/disk.ts'
import { attempt, readStart } from '../base/files.ts'
import { LIMITS, LimitPassed } from '../base/limits.ts'
import { absolute, baseName, isInside } from '../base/paths.ts'
import { inSet } from '../match/path-glob.ts'
import { originMask, unknown, type Value } from '../programs/value.ts'
import { lineFinder, type TextFile } from '../tasks/step.ts'
import { isCommittedUnchanged } from '../unsaved/tracked.ts'
import type { Findings } from './findings.ts'
import { isRemote } from './machines.ts'
import type { Scope } from './scope.ts'

const MAX_SCRIPT_BYTES = 2 ** 20
const MAX_SCRIPT_COMMANDS = 5000
const COMMANDS = 'commands, loop rounds included'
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
  /** Whether it is committed and unchanged, or installed. Git's index is read only if that matters. */
  isSettled(): boolean
  /** The line of each position, while the text being followed is the file's own. */
  lineAt?(position: number): number
  /** The scripts that led to it, and itself. */
  chain: string[]
}

/** What is kept while the scripts of one call are read. */
export const newScriptReading = () => ({
  opened: new Map<string, TextFile>(),
  settled: new Map<string, boolean>(),
  timed: timeBudget(MAX_SCRIPTS_MS),
  /** A script was past a limit. */
  isCut: false,
  /** Where each finding was first made. See `Effects.sources`. */
  sources: new Map<string, string>(),
})

/** Whether only what is certain counts here. */
export const onlyCertain = ({ script }: Scope): boolean => script?.isSettled() ?? false

export function noteCut({ scriptReading }: Findings): void {
  if (scriptReading) scriptReading.isCut = true
}

function readText(findings: Findings, path: string): string | undefined {
  // Its values would end up in reasons and in the log.
  if (inSet('secrets', path, findings.place)) return undefined
  if (!baseName(path).includes('.') && readStart(path, HEADER_BYTES)?.includes('\0')) return undefined
  const text = readStart(path, MAX_SCRIPT_BYTES)
  if (text === undefined || text.slice(0, HEADER_BYTES).includes('\0')) return undefined
  const isCut = Buffer.byteLength(text) >= MAX_SCRIPT_BYTES
  if (isCut) noteCut(findings)
  // Half a line could mean something else.
  const whole = isCut ? text.slice(0, text.lastIndexOf('\n') + 1) : text
  return whole.replace('\uFEFF', '').replaceAll('\r\n', '\n')
}

/** A text file as it is on disk. The first reading of a call only notes that there is something to open. */
export function openOnDisk(findings: Findings, path: string): TextFile | undefined {
  findings.namesScripts = true
  const opened = findings.scriptReading?.opened
  if (opened?.size === MAX_FILES) noteCut(findings)
  else if (opened && !opened.has(path)) {
    const text = readText(findings, path)
    if (text !== undefined) opened.set(path, { path, text })
  }
  return opened?.get(path)
}

/** The files whose content a value is, such as the output of `cat` or a copy that the call has made. */
export function filesIn({ findings }: Scope, { files, text }: Value): TextFile[] {
  const isWhole = files !== undefined && /^(\$\(.*\)|`.*`)?$/s.test(text.trim())
  return isWhole ? files.flatMap((path) => openOnDisk(findings, path) ?? []) : []
}

/** A text file as the call would find it at this point. */
export function openFile(scope: Scope, path: string): TextFile | undefined {
  const written = scope.findings.contents.get(path)
  if (written?.text) return { path, text: written.text }
  if (written) return filesIn(scope, written)[0]
  return isRemote(scope) ? undefined : openOnDisk(scope.findings, path)
}

/** Whether the call itself changes a file before running it. A change of mode leaves the text as it was. */
function isRewritten({ writes, contents, commands }: Findings, path: string): boolean {
  if (!writes.has(path)) return false
  const naming = commands.slice(0, -1).filter(({ args, cwd }) => args.some((arg) => absolute(arg, cwd) === path))
  return contents.has(path) || naming.length === 0 || naming.some(({ program }) => program !== 'chmod')
}

function isSettled({ place, scriptReading }: Findings, path: string): boolean {
  const isOwn = isInside(path, place.root)
  const isInstalled = INSTALLED.test(isOwn ? `.${path.slice(place.root.length)}` : path)
  if (isInstalled || (!isOwn && path.startsWith(`${place.home}/.`))) return true
  const known = scriptReading?.settled.get(path) ?? attempt(() => isCommittedUnchanged(absolute(realpath(path), '/')))
  scriptReading?.settled.set(path, known ?? false)
  return known ?? false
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
  const sources = findings.scriptReading?.sources
  if (!script || !sources) return follow()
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
function withinOwnLimits(outer: Scope, follow: () => Value): Value {
  const { findings } = outer
  const { spent, scriptReading, traps } = findings
  const earlierTraps = traps.length
  // Text that the call itself supplies is held to the call's limits.
  if (!scriptReading) return follow()
  if (!outer.script) findings.spent = { [COMMANDS]: LIMITS[COMMANDS] - MAX_SCRIPT_COMMANDS }
  try {
    return outer.script ? follow() : scriptReading.timed(follow)
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof DeadlinePassed)) throw error
    noteCut(findings)
    traps.length = earlierTraps
    return unknown()
  } finally {
    findings.spent = spent
  }
}

/** Follows text that starts at a line of a file. A script that is already running is not followed again. */
export function inScript(
  outer: Scope,
  { path, text, line = 1 }: TextFile & { line?: number },
  args: Value[],
  follow: (scope: Scope) => Value,
): Value {
  const { findings } = outer
  const key = [path, line, text.length, ...args.map((arg) => arg.text)].join('\0')
  const chain = outer.script?.chain ?? []
  if (chain.length >= MAX_NESTED_SCRIPTS) noteCut(findings)
  if (chain.includes(key) || chain.length >= MAX_NESTED_SCRIPTS) return unknown()
  const isChanged = isRewritten(findings, path)
  const lineIn = lineFinder(text)
  const script: Script = {
    path,
    line,
    isSettled: () => !isChanged && isSettled(findings, path),
    lineAt: (position) => line - 1 + lineIn(position),
    chain: [...chain, key],
  }
  // The script's own variables are no reason to read the command that runs it again.
  return withinOwnLimits(outer, () => follow({ ...outer, script, picks: new Map() }))
}
