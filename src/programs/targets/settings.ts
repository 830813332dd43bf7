// The options and environment variables that tell a program where its target is.

import { baseName } from '../../base/paths.ts'
import { among } from '../../base/table.ts'
import type { Command } from '../../match/command.ts'
import { environmentOf } from '../environment.ts'
import { programNamed } from '../index.ts'
import type { Call, Shell } from '../spec.ts'
import { known, unknown, type Value } from '../value.ts'

/** Stands for a value that cannot be told. */
export const UNKNOWN_SETTING = '$'

/** Wrappers that hand on the environment as it is. Any other may bring settings of its own, as `doppler run` does. */
const PLAIN_WRAPPERS = `timeout gtimeout env time nice nohup exec sudo xargs sh bash zsh dash pwsh powershell cmd npx bunx pnpx npm pnpm
  yarn bundle uv poetry make just cross-env`

const loadsSettings = ({ program, args }: Command): boolean =>
  (among('source . eval', program) && !/^(activate|nvm\.sh)$/.test(baseName(args[0] ?? ''))) ||
  (program === 'export' && args.some((arg) => /^[$`]/.test(arg)))

/** Whether something earlier in the call, or a wrapper, may have set variables that cannot be seen. */
export const hasHiddenSettings = ({ via, commands }: Shell): boolean =>
  via.some((name) => !among(PLAIN_WRAPPERS, name) && !programNamed(name)?.spec.runsOn) || commands.some(loadsSettings)

/** A word, or the value that it has if it is one inherited variable. */
export function resolved(shell: Shell, word: Value): Value {
  const name = word.unknown ? /^\$\{?(\w+)\}?$/.exec(word.text)?.[1] : undefined
  const isInherited =
    name !== undefined && !shell.assigned(name) && !shell.machine.isRemote && !hasHiddenSettings(shell)
  const text = isInherited ? shell.environment[name] : undefined
  return text ? known(text) : word
}

/** A variable as the command would get it. One that is assigned but not exported may not reach it, so is unknown. */
export function settingOf(shell: Shell, command: Command, name: string): Value | undefined {
  const assigned = shell.assignedHere(name)
  if (shell.machine.isRemote && !assigned) return undefined
  const passed = environmentOf(command, shell, shell.environment)[name]
  if (!assigned) return passed ? known(passed) : undefined
  if (!assigned.text && !assigned.unknown) return undefined
  return passed ? resolved(shell, assigned) : unknown(0, assigned.text)
}

/** The value of an option that the program's spec need not list. */
export function optionValue({ options }: Pick<Call, 'options'>, names: string): string | undefined {
  const option = options.findLast((it) => it.names.some((name) => among(names, name)))
  return option && (option.value ?? option.next ?? UNKNOWN_SETTING)
}
