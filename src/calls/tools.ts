// What each of Claude Code's tools does. Other hosts' tools arrive under these names.

import type { Fields, HookEvent } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { hasDrive } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { hostIn } from '../match/hosts.ts'
import { windowsShellFor } from '../programs/cmdlets.ts'
import { filtered } from '../programs/filtered.ts'
import { searching } from '../programs/line-filters.ts'
import { joined, known, type Value, wordsOf } from '../programs/value.ts'
import type { Line, LineFilter } from '../secrets/excerpt.ts'
import { runShell } from '../shell/bash.ts'
import { notePatch } from '../shell/patch.ts'
import { read } from '../shell/reads.ts'
import { runCommand } from '../shell/run.ts'
import { type Scope, subshell } from '../shell/scope.ts'
import { runIn } from '../shell/scripts.ts'
import { shellOf } from '../shell/shell.ts'
import { runWindows } from '../shell/windows.ts'
import { withHome } from '../shell/words.ts'
import { edit, remove, write } from '../shell/writes.ts'
import { replacementsIn } from './edits.ts'
import { followUnknownTool } from './unknown-tools.ts'

const textIn = (value: unknown): Value | undefined => (typeof value === 'string' && value ? known(value) : undefined)

function followShell(scope: Scope, event: HookEvent): Value {
  const command = event.tool_input?.command
  if (Array.isArray(command) && command.length > 0 && command.every((word) => typeof word === 'string'))
    return runCommand(scope, wordsOf(command))
  if (typeof command !== 'string')
    throw new Failure(`The ${event.tool_name} call has no command in tool_input.command, so it cannot be checked.`)
  if (event.tool_name === 'PowerShell' || event.tool_aliases?.includes('PowerShell'))
    return runWindows(scope, known(command))

  // Some hosts give PowerShell or cmd the name of a POSIX shell, so on Windows a call is read both ways.
  // Claude Code's Bash really is one, and its PowerShell has a tool of its own.
  const second = { ...subshell(scope), variables: new Map(scope.variables) }
  const output = runShell(scope, known(command))
  const typed = scope.findings.commands.filter(({ via }) => !via)
  const mayBeWindows = hasDrive(scope.place.cwd) && event.host !== 'claude-code'
  const other = typed.map(windowsShellFor).find(Boolean) ?? (mayBeWindows ? 'powershell' : undefined)
  return other ? joined([output, runIn(other, second, known(command))]) : output
}

/** A tool that takes several addresses has them here as JSON. */
const addressesIn = (text: string): string[] => (text[0] === '[' && text.match(/(?<=[[,]")[^"]+/g)) || [text]

function followFetch(scope: Scope, url: Value): void {
  if (url.text.startsWith('file://')) read(scope, known(url.text.slice('file://'.length)))
  else for (const address of addressesIn(url.text)) scope.findings.hosts.add(hostIn(address))
}

/** Follows a tool that takes a file. Gives whether the call was one. */
function followFileTool(scope: Scope, is: (tools: string) => boolean, input: Fields, file: Value | undefined): boolean {
  const patch = is('Write Edit MultiEdit') ? textIn(input.patch) : undefined
  if (patch) notePatch(scope, patch)
  if (!file) return patch !== undefined
  if (is('Edit MultiEdit NotebookEdit')) edit(scope, file, replacementsIn(input), 'edit')
  else if (is('Write')) write(scope, file, input.content === '' ? known('') : textIn(input.content))
  else if (is('Delete')) remove(scope, file, { recursive: true })
  else if (is('Read NotebookRead')) scope.findings.prints |= readLines(scope, file, input)
  else return false
  return true
}

/** Follows a tool call. Gives whether the tool itself, apart from what was noted, changes nothing. */
export function followTool(scope: Scope, event: HookEvent): boolean {
  const input = event.tool_input ?? {}
  const names = event.tool_aliases?.length ? event.tool_aliases : [event.tool_name ?? '']
  const is = (tools: string) => names.some((name) => among(tools, name))
  const named = textIn(input.file_path) ?? textIn(input.notebook_path) ?? textIn(input.path)
  const file = named && withHome(scope, named)
  const code = is('RunCode') ? textIn(input.code) : undefined
  const url = is('WebFetch') ? textIn(input.url) : undefined

  if (is('Agent Task Skill ExitPlanMode EnterPlanMode')) return false
  if (is('Glob LS WebSearch TodoWrite AskUserQuestion ToolSearch') || followFileTool(scope, is, input, file))
    return true
  if (is('Bash PowerShell')) scope.findings.prints |= followShell(scope, event).from
  else if (is('Grep')) scope.findings.prints |= followSearch(scope, event, file)
  else if (code) scope.findings.prints |= runIn('code', scope, code).from
  else if (url) followFetch(scope, url)
  else if (is('ExitWorktree') && input.action === 'remove' && input.discard_changes)
    runCommand({ ...scope, implied: true }, wordsOf(['git', 'worktree', 'remove', '--force', '.']))
  else return followUnknownTool(scope, event.tool_name ?? '', input)
  return true
}

// The tools that read and search files. Each gives the origins of what it shows.

const countIn = (value: unknown): number => Math.max(0, Number(value) || 0)

function readLines(scope: Scope, file: Value, { offset, limit }: Fields): number {
  // Hosts count from 0 or from 1, so both lines are taken to be shown.
  const end = countIn(limit) ? countIn(offset) + countIn(limit) : undefined
  const apply = (lines: Line[]) => lines.slice(Math.max(0, countIn(offset) - 1), end)
  return filtered([read(scope, file)], () => ({ apply }), shellOf(scope)).from
}

function searchFilter(input: Fields): LineFilter | undefined {
  if (typeof input.pattern !== 'string' || input.multiline) return undefined
  const around = Math.max(countIn(input['-C']), countIn(input.context))
  return searching({
    patterns: [input.pattern],
    dialect: 'extended',
    ignoresCase: Boolean(input['-i']),
    before: Math.max(around, countIn(input['-B'])),
    after: Math.max(around, countIn(input['-A'])),
  })
}

function followSearch(scope: Scope, { tool_input: input = {}, host }: HookEvent, file: Value | undefined): number {
  const paths = [input.paths].flat().flatMap((path) => (typeof path === 'string' && path ? known(path) : []))
  const listed = file ? [file, ...paths] : paths
  const globs = typeof input.glob === 'string' ? (input.glob.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? []) : []
  const include = globs.filter((glob) => glob[0] !== '!')
  const exclude = globs.flatMap((glob) => (glob[0] === '!' ? glob.slice(1) : []))
  // Unless told otherwise, Claude Code lists only the names of the files.
  const listsNames = host === 'claude-code' && !input.output_mode
  const isQuiet = input.output_mode === 'files_with_matches' || input.output_mode === 'count'
  const measured = isQuiet || (listsNames && listed.length + include.length === 0)
  const options = { whole: 'search' as const, skipsIgnored: true, include, exclude, measured }
  const inputs = (listed.length > 0 ? listed : [known('.')]).map((path) => read(scope, withHome(scope, path), options))
  const { from } = filtered(inputs, () => searchFilter(input), shellOf(scope))
  return isQuiet || listsNames ? 0 : from
}
