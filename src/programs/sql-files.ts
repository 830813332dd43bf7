// The files of statements that a database's client is given.

import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { includedBy, type Statement, statementsIn } from '../tasks/sql-file.ts'
import { folderOf, type TextFile } from '../tasks/step.ts'
import type { Call, Shell } from './spec.ts'
import { joined, textsOf } from './value.ts'

const MAX_STATEMENTS = 1000
const MAX_STATEMENT_CHARS = 2000

/** The files that the command line names, and those that its statements have the client read. */
function namedFiles(call: Call, shell: Shell): string[] {
  const texts = textsOf(
    call.args.flatMap((arg) => (arg.glob && arg.text.endsWith('.sql') ? (shell.matching(arg) ?? []) : arg)),
  )
  const isOutput = (at: number) => among('-o -L --output', texts[at - 1] ?? '') || texts[at]?.startsWith('--output')
  const plain = texts.filter((text, at) => /^[^(]+\.(sql|js)$/i.test(text) && !isOutput(at))
  const statements = [...texts, ...textsOf(call.values('-c -e')), shell.stdin.text].flatMap(statementsIn)
  const included = statements.flatMap(({ text }) => includedBy(text)?.name ?? [])
  return [...textsOf(call.values('--file')), ...plain.map((text) => text.replace(/^(-[\w-]+=|@)/, '')), ...included]
}

/** A statement without its data, which is none of a rule's business and must stay out of the log. */
function outline(statement: string): string {
  const text = statement.replace(/'[^']*'/g, "''").replace(/^(insert\s[^(]*).*/is, '$1')
  const half = MAX_STATEMENT_CHARS / 2
  return text.length > MAX_STATEMENT_CHARS ? `${text.slice(0, half)}${/\bwhere\b/i.test(text) ? ' where …' : ''}` : text
}

/** For a store that has no SQL: each line, up to where its data starts. */
export const commandLines = (text: string): Statement[] =>
  text.split('\n').map((each, at) => ({
    text: each.trim().replace(/^(\w+ \S+) (?![=(]).*|(?<=[\w"']):.*|^\/\/.*/, '$1'),
    line: at + 1,
  }))

/** MySQL escapes a quote with a backslash. */
export const mysqlStatements = (text: string): Statement[] => statementsIn(text.replace(/\\[\\']/g, ''))

/** Lists the command once more for each statement in its files, as if that were its input. */
export function listSqlFiles(call: Call, shell: Shell, split: typeof statementsIn): Command[] {
  const { args, command } = call
  // A file of statements that this call wrote is as good as their input.
  const written = args.flatMap((arg) => (arg.text.includes(' ') ? [] : (shell.supplied(arg) ?? [])))
  if (written.length > 0) command.stdin = joined([shell.stdin, ...written], ';\n').text
  const open = (name: string, folder = shell.cwd) => shell.open(absolute(name, folder)) ?? []
  const given = [shell.stdin, ...call.args].flatMap((value) => shell.filesIn(value.content ?? value))
  const files = new Map<string, TextFile>()
  for (const file of [...given, ...namedFiles(call, shell).flatMap((name) => open(name))]) files.set(file.path, file)
  const listed = new Map<string, Command>()
  for (const { path, text } of files.values()) {
    for (const statement of split(text)) {
      const included = includedBy(statement.text)
      const folder = included?.isRelative ? folderOf(path) : undefined
      for (const file of included ? [open(included.name, folder)].flat() : []) files.set(file.path, file)
      const stdin = outline(statement.text)
      // A long file still has its statements that may destroy something listed.
      const hasRoom = listed.size < MAX_STATEMENTS * (/^(drop|truncate|delete)\b/i.test(stdin) ? 2 : 1)
      if (hasRoom && !listed.has(stdin))
        listed.set(stdin, { ...command, stdin, implied: true, source: `${path}:${statement.line}` })
    }
  }
  for (const each of listed.values()) shell.list(each)
  return [...listed.values()]
}
