// A kill of whatever a listing of processes turns up.

import { among } from '../../base/table.ts'
import type { Command } from '../../match/command.ts'
import { restate } from '../arguments.ts'
import { parsed } from '../matching.ts'
import type { Call, Shell } from '../spec.ts'
import { joined, wordsOf } from '../value.ts'

const LISTERS = 'pgrep pidof ps get-process gps'
/** They pass on all the processes that they are given. */
const FILTERS = 'awk cut tr sort uniq sed xargs kill foreach-object %'

const isExclusion = ({ program, args }: Command): boolean => program === 'grep' && args.includes('-v')

/** The arguments with which `pkill` would pick the same processes as a listing and the commands after it. */
function selectionBy(lister: Command, after: Command[]): string[] | undefined {
  const searches = after.filter((it) => among('grep egrep rg', it.program) && !isExclusion(it))
  const others = after.filter((it) => !searches.includes(it) && !isExclusion(it))
  if (!others.every(({ program }) => among(FILTERS, program))) return undefined
  if (lister.program === 'pgrep' && searches.length === 0) return lister.args
  const [search, narrower] = lister.program === 'ps' ? searches : [lister, ...searches]
  const names = search && !narrower ? parsed(search).words.filter(({ role }) => role !== 'value') : []
  // `[n]ode` keeps grep from finding itself.
  return names.length > 0 ? names.map(({ text }) => text.replace(/\[(\w)\]/, '$1')) : undefined
}

/** The `target` of `kill`. It lists `kill $(pgrep node)` and its kin as the `pkill` that they amount to. */
export function processTarget({ args, operands }: Call, shell: Shell): void {
  if (args[0]?.text === '-0') return
  const { printedBy = [] } = joined(operands.length > 0 ? args : [shell.stdin])
  const [lister, ...after] = printedBy.map(({ command }) => command)
  const selection = lister && among(LISTERS, lister.program) ? selectionBy(lister, after) : undefined
  if (selection) restate(shell, wordsOf(['pkill', ...selection]))
  // In `Get-Process | Where-Object { $_.Name -like '*node*' }`, the test is listed as a command.
  const [all, test] = shell.commands.slice(-3)
  const line = all?.program === 'get-process' && test ? [test.program, ...test.args].join(' ') : ''
  const name = /^\$_\.(?:process)?name -(?:eq|like|match) \*?([\w|]+)\*?$/i.exec(line)?.[1]
  if (name) restate(shell, wordsOf(['pkill', name]))
}
