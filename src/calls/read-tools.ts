// The tools that read and search files. Each gives the origins of what it shows.
import type { Fields, HookEvent } from '../base/event.ts'
import { filtered } from '../programs/filtered.ts'
import { searching } from '../programs/line-filters.ts'
import { known, type Value } from '../programs/value.ts'
import type { Line, LineFilter } from '../secrets/excerpt.ts'
import { read } from '../shell/reads.ts'
import type { Scope } from '../shell/scope.ts'
import { shellOf } from '../shell/shell.ts'
import { withHome } from '../shell/words.ts'

const countIn = (value: unknown): number => Math.max(0, Number(value) || 0)

export function readLines(scope: Scope, file: Value, { offset, limit }: Fields): number {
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

export function followSearch(
  scope: Scope,
  { tool_input: input = {}, host }: HookEvent,
  file: Value | undefined,
): number {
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
