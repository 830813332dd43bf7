import { type Fields, type HookEvent, isFields } from '../event.ts'
import { Failure } from '../failure.ts'
import { followCode } from './code.ts'
import { notePatch } from './patch.ts'
import { runCommand } from './run.ts'
import type { Scope } from './scope.ts'
import { runShell } from './shell.ts'
import { among } from './table.ts'
import { contact, read, remove, search, write } from './trace.ts'
import { joined, known, type Value, wordsOf } from './value.ts'
import { isWindowsOnly, runWindows } from './windows.ts'
import { withHome } from './words.ts'

const PATH_KEY = /^(.*path|.*file|file_?name|dir|directory|folder|source|src|destination|dest|target)s?$/i
const DEEPEST_ARGUMENT = 4

/** The values of the arguments whose names say that they are paths. */
function evidentPaths(input: unknown, key = '', depth = 0): [string, string][] {
  if (typeof input === 'string')
    return PATH_KEY.test(key) && input.length < 4096 && !/\n|^(?!file)\w+:\/\//.test(input) ? [[key, input]] : []
  if (depth > DEEPEST_ARGUMENT) return []
  if (Array.isArray(input)) return input.flatMap((item) => evidentPaths(item, key, depth + 1))
  return isFields(input) ? Object.entries(input).flatMap(([name, value]) => evidentPaths(value, name, depth + 1)) : []
}

/** A tool that we do not know is judged by the verb in its name. */
function followUnknown(scope: Scope, name: string, input: Fields): void {
  scope.trace.opaque = true
  const words = (name.split('__').at(-1) as string)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
  const says = (verbs: string) => words.some((word) => among(verbs, word))
  if (typeof input.url === 'string') contact(scope, known(input.url))
  const command = input.command ?? input.cmd
  if (typeof command === 'string' && says('shell bash terminal command process exec execute run'))
    runShell(scope, known(command))
  for (const [key, text] of evidentPaths(input)) {
    const path = withHome(scope, known(text.replace(/^file:\/\//, '')))
    if (says('delete remove rm unlink trash'))
      remove(scope, path, input.recursive === true || says('directory dir folder'))
    else if (says('copy') && /^s/i.test(key)) read(scope, path)
    else if (says('write edit create update append move rename copy save patch replace insert put set download'))
      write(scope, path)
    else if (!says('list ls stat info exists tree')) read(scope, path)
  }
}

function followShell(scope: Scope, event: HookEvent, command: unknown): Value {
  if (Array.isArray(command) && command.length > 0 && command.every((word) => typeof word === 'string'))
    return runCommand(scope, wordsOf(command))
  if (typeof command !== 'string')
    throw new Failure(`The ${event.tool_name} call has no command in tool_input.command, so it cannot be checked.`)
  const isPowerShell = event.tool_name === 'PowerShell' || event.tool_aliases?.includes('PowerShell')
  if (isPowerShell) return runWindows(scope, known(command))
  const output = runShell(scope, known(command))
  // Some hosts give PowerShell or cmd the name of a POSIX shell, which would lose the backslashes.
  const foreign = scope.trace.commands.find((each) => !each.via && isWindowsOnly(each))
  return foreign ? joined([output, runWindows(scope, known(command), among('del rd rmdir', foreign.program))]) : output
}

/** Follows a tool call. Gives whether the tool itself, apart from what was noted, changes nothing. */
export function followTool(scope: Scope, event: HookEvent): boolean {
  const input = event.tool_input ?? {}
  const names = event.tool_aliases?.length ? event.tool_aliases : [event.tool_name ?? '']
  const is = (tools: string) => names.some((name) => among(tools, name))
  const text = (value: unknown) => (typeof value === 'string' && value ? known(value) : undefined)
  const named = text(input.file_path) ?? text(input.notebook_path) ?? text(input.path)
  const file = named && withHome(scope, named)
  const [patch, code, url] = [text(input.patch), text(input.code), text(input.url)]

  if (is('Bash PowerShell')) scope.trace.prints |= followShell(scope, event, input.command).from
  else if (patch && is('Write Edit MultiEdit')) {
    notePatch(scope, patch)
    if (file) write(scope, file)
  } else if (file && is('Write Edit MultiEdit NotebookEdit'))
    write(scope, file, is('Edit MultiEdit') ? undefined : text(input.content))
  else if (file && is('Delete')) remove(scope, file, true)
  else if (file && is('Read NotebookRead')) read(scope, file)
  else if (is('Grep')) {
    const listed = [file ?? [], [input.paths].flat().flatMap((path) => text(path) ?? [])].flat()
    for (const folder of listed.length > 0 ? listed : [known('.')])
      search(scope, withHome(scope, folder), [text(input.glob) ?? []].flat())
  } else if (code && is('RunCode')) scope.trace.prints |= followCode(scope, code).from
  else if (url && is('WebFetch')) {
    if (url.text.startsWith('file://')) read(scope, known(url.text.slice(7)))
    else contact(scope, url)
  } else if (is('Agent Task Skill TodoWrite AskUserQuestion ExitPlanMode EnterPlanMode ToolSearch'))
    return is('TodoWrite AskUserQuestion ToolSearch')
  else if (!is('Glob LS WebSearch')) followUnknown(scope, event.tool_name ?? '', input)
  return true
}
