// What our own `undo` would write, so that it is no way around a rule.
import { storePath } from '../base/files.ts'
import type { Command } from '../match/command.ts'
import { GUARD } from '../programs/names.ts'
import { known } from '../programs/value.ts'
import { pathsOf } from '../shell/paths.ts'
import type { Scope } from '../shell/scope.ts'
import { keptCalls, type StoredCall } from '../unsaved/copies.ts'
import { candidates, changedFiles } from '../unsaved/restore.ts'

/** The kept calls that an `undo` could restore. If the call does more than that, the choice is not known yet. */
function* reachedBy({ args, cwd, indirect }: Command, home: string, isAlone: boolean): Generator<StoredCall> {
  if (indirect) return yield* keptCalls(home)
  const named = args.filter((arg) => arg !== '--')[1]
  for (const call of candidates({ cwd, home }, named)) {
    yield call
    if (isAlone && changedFiles(call).length > 0) return
  }
}

const isUndo = ({ program, args: [verb, flag = ''] }: Command): boolean =>
  program === GUARD && verb === 'undo' && !['--list', '--help', '-h'].includes(flag)

export function followUndo(scope: Scope): void {
  const { place } = scope
  const { commands, writes, opaque } = scope.findings
  const undos = commands.filter(isUndo)
  const isAlone = undos.length === 1 && writes.size === 0 && !opaque
  for (const command of undos) {
    // Copies in another home could have been made up.
    if (command.env?.HOME ?? command.env?.USERPROFILE) writes.add(storePath(place.home, 'undo'))
    for (const { files } of reachedBy(command, place.home, isAlone))
      for (const path of files.flatMap((file) => pathsOf(scope, known(file.path), false))) writes.add(path)
  }
}
