// An MCP or other unknown tool is judged by the words in its name, and by what its arguments are called.

import { type Fields, isFields } from '../base/event.ts'
import { among } from '../base/table.ts'
import { hostIn } from '../match/hosts.ts'
import { isReadonlySql } from '../match/sql.ts'
import type { Edit, Language } from '../programs/spec.ts'
import { known, type Value, wordsOf } from '../programs/value.ts'
import { read } from '../shell/reads.ts'
import { runCommand } from '../shell/run.ts'
import { cwdOf, type Scope } from '../shell/scope.ts'
import { runIn } from '../shell/scripts.ts'
import { withHome } from '../shell/words.ts'
import { edit, remove } from '../shell/writes.ts'
import { replacementsIn } from './edits.ts'

/** The program that stands in the effects for a tool that takes SQL. */
const SQL_TOOL = 'sql-tool'
const PATH_KEY = /^(.*path|.*file|file_?name|(out(put)?_?)?dir|directory|folder|source|src|destination|dest|target)s?$/i
const MAX_DEPTH = 4

/** Whether the tool's name has one of some words. */
type Says = (words: string) => boolean

/** Each text among the arguments, with the name that it stands under. */
function textsIn(input: unknown, key = '', depth = 0): [key: string, text: string][] {
  if (typeof input === 'string') return [[key, input]]
  if (depth > MAX_DEPTH) return []
  if (Array.isArray(input)) return input.flatMap((item) => textsIn(item, key, depth + 1))
  return isFields(input) ? Object.entries(input).flatMap(([name, value]) => textsIn(value, name, depth + 1)) : []
}

function editsIn(input: Fields, says: Says): Omit<Edit, 'path'>[] {
  if (typeof input.content !== 'string') return replacementsIn(input)
  return [{ text: input.content, replaces: says('append insert') || input.mode === 'append' ? undefined : 'whole' }]
}

function followPaths(scope: Scope, input: Fields, says: Says): void {
  for (const [key, text] of textsIn(input)) {
    if (!PATH_KEY.test(key) || text.length >= 4096 || /\n|^(?!file)\w+:\/\//.test(text)) continue
    const path = withHome(scope, known(text.replace(/^file:\/\//, '')))
    const writes = says('write edit create update append move rename copy save patch replace insert put set download')
    if (says('delete remove rm unlink trash'))
      remove(scope, path, { recursive: input.recursive === true || says('directory dir folder') })
    else if (says('copy') && /^s/i.test(key)) read(scope, path)
    else if (writes || key.startsWith('out')) edit(scope, path, editsIn(input, says))
    else if (!says('list ls stat info exists tree')) read(scope, path)
  }
}

function languageNamed(is: Says): Language | undefined {
  if (is('powershell pwsh')) return 'powershell'
  if (is('shell bash sh zsh terminal')) return 'sh'
  if (is('python python3 py')) return 'python'
  if (is('javascript js node typescript ts')) return 'javascript'
  if (is('ruby perl php')) return 'perl'
  return is('code cell') ? 'code' : undefined
}

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string')

/** Follows the commands and code among the arguments, and gives what each prints. */
function followCommands(scope: Scope, input: Fields, says: Says): Value[] {
  const { command = input.argv, args, language } = input
  const argv = typeof command === 'string' && !command.includes(' ') && isWords(args) ? [command, ...args] : command
  if (isWords(argv))
    return [
      runCommand(
        scope,
        wordsOf(argv).map((word) => withHome(scope, word)),
      ),
    ]
  const stated = languageNamed(typeof language === 'string' ? (names) => among(names, language.toLowerCase()) : says)
  const shell = stated === 'powershell' ? stated : 'sh'
  return textsIn(input).flatMap(([key, text]) => {
    if (among('command commands cmd keys', key)) return runIn(shell, scope, known(text))
    return stated && among('code script', key) ? runIn(stated, scope, known(text)) : []
  })
}

/** A search's `query` is no SQL, even if it reads like some. */
function sqlIn(input: Fields, says: Says): string[] {
  const takesQueries = says('sql query execute exec migration statement') && !says('search docs doc documentation')
  const keys = takesQueries ? 'sql query queries statement statements sqlStatements' : 'sql'
  return textsIn(input).flatMap(([key, text]) => (among(keys, key) ? text : []))
}

/** Gives whether the tool is known to change nothing, as one that only takes a SQL query is. */
export function followUnknownTool(scope: Scope, name: string, input: Fields): boolean {
  const { findings } = scope
  const words = (name.split('__').at(-1) as string)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
  const says: Says = (wanted) => words.some((word) => among(wanted, word))
  if (typeof input.url === 'string') findings.hosts.add(hostIn(input.url))
  const sql = sqlIn(input, says)
  for (const stdin of sql)
    findings.commands.push({ program: SQL_TOOL, args: [], cwd: cwdOf(scope), stdin, wrapper: true })
  if (says('shell bash powershell terminal command commands process exec execute run ssh repl keys'))
    for (const output of followCommands(scope, input, says)) findings.prints |= output.from
  followPaths(scope, input, says)
  const onlyQueries =
    sql.length > 0 &&
    says('sql query execute statement select') &&
    !says('save create update delete') &&
    sql.every(isReadonlySql)
  findings.opaque ||= !onlyQueries
  return onlyQueries
}
