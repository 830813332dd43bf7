// What our own `undo` would write, so that it is no way around a rule.

import { storePath } from '../base/files.ts'
import { gitWith } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { GUARD } from '../programs/index.ts'
import { known } from '../programs/value.ts'
import { pathsOf } from '../shell/paths.ts'
import type { Scope } from '../shell/scope.ts'
import { choose, hasWorkToDo, recordsOfProject, type Undoable, undoableOf, type Whereabouts } from '../undo/choose.ts'
import { filesAmong, recordsSince } from '../undo/records.ts'

const CHANGE_NO_FILE = ['--list', '--diff', '--purge', '--help', '-h']

const optionsOf = ({ args }: Command): string[] => args.slice(0, args.includes('--') ? args.indexOf('--') : undefined)

const isUndo = (command: Command): boolean =>
  command.program === GUARD &&
  command.args[0] === 'undo' &&
  !optionsOf(command).some((it) => CHANGE_NO_FILE.includes(it))

/** What an `undo` could restore. If the call does more than that, the choice is not known yet. */
function* reachedBy(command: Command, where: Whereabouts, isAlone: boolean): Generator<Undoable> {
  const options = optionsOf(command)
  const scope = (['turn', 'conversation'] as const).find((name) => options.includes(`--${name}`))
  const operands = [...options.slice(1).filter((arg) => arg[0] !== '-'), ...command.args.slice(options.length + 1)]
  if (command.indirect || (!isAlone && scope))
    for (const record of command.indirect ? recordsSince(where.home) : recordsOfProject(where))
      yield undoableOf(record, where)
  for (const undoable of choose({ scope, operands }, where)) {
    yield undoable
    if (isAlone && hasWorkToDo(undoable, where.git)) return
  }
}

export function followUndo(scope: Scope): void {
  const { home, world } = scope.place
  const { commands, writes, opaque } = scope.findings
  const undos = commands.filter(isUndo)
  const isAlone = undos.length === 1 && writes.size === 0 && !opaque
  for (const command of undos) {
    // Copies in another home could have been made up.
    if (command.env?.HOME ?? command.env?.USERPROFILE) writes.add(storePath(home, 'undo'))
    for (const { changes } of reachedBy(command, { cwd: command.cwd, home, git: gitWith(world.env) }, isAlone))
      for (const path of filesAmong(changes).flatMap((change) => pathsOf(scope, known(change.path), false)))
        writes.add(path)
  }
}
