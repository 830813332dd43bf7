import { inSet } from '../rules/path-glob.ts'
import type { Command } from './effects.ts'
import { fileNamedBy, isInside } from './paths.ts'
import { isReadonlyCommand } from './readonly.ts'
import { runCommand } from './run.ts'
import type { Run } from './scope.ts'
import { among } from './table.ts'
import type { Trace } from './trace.ts'
import { known, textsOf } from './value.ts'
import { wrapped } from './wrappers.ts'

/** Our own program. */
export const GUARD = 'xiangxin-hook'

/** Which of our own commands a program stands in for, as an agent's command line can when it is given these words. */
function guardVerb(texts: string[]): string | undefined {
  const says = (hint: string, pattern: RegExp) =>
    texts.some((text) => text.length < 4096 && text.toLowerCase().includes(hint) && pattern.test(text))
  if (says('approve ', /^\s*approve [a-z]\d[a-z\d]{4}\s*$/i)) return 'approve'
  if (says('hooks', /^disableAllHooks$|"disableAllHooks"|^features\.\w*hooks=false$/)) return 'pause'
  if (!texts.some((text) => among('uninstall remove rm disable revoke', text))) return undefined
  return says('xiangxin', /^@?xiangxin/) || (texts[0] === 'features' && texts.includes('hooks'))
    ? 'uninstall'
    : undefined
}

/** Lists the control of the guard that an unfamiliar command amounts to, if any. */
export function restateGuardCall(run: Run): void {
  const verb = guardVerb(textsOf([...run.args, run.scope.stdin]))
  if (verb) runCommand(wrapped(run, { indirect: true }), [known(GUARD), known(verb)])
}

/** Nobody knows what such a command does with the files that it names, so the guard's own are taken to be changed. */
export function noteGuardFiles({ place, reads, writes }: Trace, command: Command): void {
  for (const arg of among(`${GUARD} ll`, command.program) ? [] : command.args) {
    const path = arg.includes('.') ? fileNamedBy(arg, command.cwd) : place.root
    if (path === place.root || (isInside(path, place.root) && !path.includes('/.', place.root.length))) continue
    const isOwn = inSet('guard', path, place) || inSet('hosts', path, place)
    if (isOwn && !reads.has(path) && !isReadonlyCommand(command)) writes.add(path)
  }
}
