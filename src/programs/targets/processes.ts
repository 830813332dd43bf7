// A kill of whatever a listing of processes turns up.
import { among } from '../../base/table.ts'
import type { Command } from '../../match/command.ts'
import { runCommand } from '../../shell/run.ts'
import { deeper, type Scope } from '../../shell/scope.ts'
import { parsed } from '../matching.ts'
import type { Call } from '../spec.ts'
import { wordsOf } from '../value.ts'

const LISTERS = 'pgrep pidof ps get-process gps'
/** They pass on all the processes that they are given. */
const FILTERS = 'awk cut tr sort uniq sed xargs kill foreach-object %'

const isExclusion = ({ program, args }: Command): boolean => program === 'grep' && args.includes('-v')

/** The arguments with which `pkill` would pick the same processes as a listing and the commands after it. */
function selectionBy(lister: Command, after: Command[], isPiped: boolean): string[] | undefined {
  const searches = after.filter((it) => among('grep egrep rg', it.program) && !isExclusion(it))
  const others = after.filter((it) => !searches.includes(it) && !isExclusion(it))
  if (isPiped && !others.every(({ program }) => among(FILTERS, program))) return undefined
  if (lister.program === 'pgrep' && searches.length === 0) return lister.args
  const [search, narrower] = lister.program === 'ps' ? searches : [lister, ...searches]
  const names = search && !narrower ? parsed(search).words.filter(({ role }) => role !== 'value') : []
  // `[n]ode` keeps grep from finding itself.
  return names.length > 0 ? names.map(({ text }) => text.replace(/\[(\w)\]/, '$1')) : undefined
}

/** Lists `kill $(pgrep node)` and its kin as the `pkill` that they amount to. */
export function followKill(scope: Scope, { args, command, operands }: Call): void {
  const earlier = scope.findings.commands.slice(0, scope.findings.commands.lastIndexOf(command))
  const at = earlier.findLastIndex(({ program }) => among(LISTERS, program))
  const lister = earlier[at]
  if (!lister || args[0]?.text === '-0') return
  const isSubstituted = args.some((arg) => arg.unknown && arg.text.toLowerCase().includes(`${lister.program} `))
  const isPiped =
    scope.via.at(-1) === 'xargs' || operands.length === 0 || args.some(({ text }) => text.startsWith('$_'))
  const selection = isSubstituted || isPiped ? selectionBy(lister, earlier.slice(at + 1), !isSubstituted) : undefined
  if (selection) runCommand(deeper(scope, { implied: true }), wordsOf(['pkill', ...selection]))
}
