// What a command is aimed at: a cluster, a database or some processes.
import { among } from '../../base/table.ts'
import type { Scope } from '../../shell/scope.ts'
import type { Call } from '../spec.ts'
import { clientJudge } from './databases.ts'
import { ormJudge } from './orms.ts'
import { followKill } from './processes.ts'

function noteDatabase(scope: Scope, call: Call): void {
  const judge = clientJudge(call.program) ?? ormJudge(call.program)
  if (!judge) return
  // Each statement of a SQL file is listed as a command of its own, and one can switch the database for the next.
  const { commands } = scope.findings
  const listed = commands.slice(commands.lastIndexOf(call.command)).filter(({ args }) => args === call.command.args)
  const given = [...call.options.flatMap(({ value }) => value ?? []), ...call.operands.map(({ text }) => text)]
  if (judge(scope, call, [...given, ...listed.flatMap(({ stdin }) => stdin ?? [])]))
    for (const command of listed) command.scratch = true
}

/** Works out the target of a command that has been followed. */
export function followTarget(scope: Scope, call: Call): void {
  if (among('kill stop-process spps', call.program)) followKill(scope, call)
  else noteDatabase(scope, call)
}
