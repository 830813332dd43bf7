import { runCommand } from './run.ts'
import type { Run } from './scope.ts'
import { among } from './table.ts'
import { known, textsOf } from './value.ts'
import { wrapped } from './wrappers.ts'

/** Our own program. */
export const GUARD = 'xiangxin-hook'

/** Which of our own commands a program stands in for, as an agent's command line can when it is given these words. */
function guardVerb(texts: string[]): string | undefined {
  if (
    texts.some(
      (text) =>
        text.length < 64 && text.toLowerCase().includes('approve ') && /^\s*approve [a-z]\d[a-z\d]{4}\s*$/i.test(text),
    )
  )
    return 'approve'
  if (texts.some((text) => text.startsWith('--settings')) && texts.some((text) => text.includes('disableAllHooks')))
    return 'pause'
  const removes = texts.some((text) => among('uninstall remove rm disable', text))
  return removes && texts.some((text) => text.startsWith(GUARD) || text.startsWith('@xiangxinai/'))
    ? 'uninstall'
    : undefined
}

/** Lists the control of the guard that an unfamiliar command amounts to, if any. */
export function restateGuardCall(run: Run): void {
  const verb = guardVerb(textsOf([...run.args, run.scope.stdin]))
  if (verb) runCommand(wrapped(run, { indirect: true }), [known(GUARD), known(verb)])
}
