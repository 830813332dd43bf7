import type { HookFormat, Wired } from './setup.ts'

/**
 * For a host that has no fail-closed option, but goes by exit codes. A program that is missing or crashes gives 2 on
 * `event`, which refuses the call, and elsewhere 1, which only warns. Not on Windows, whose shells do not all have `||`.
 */
export function failingClosed(event: string, format: HookFormat): HookFormat {
  const bare = (hook: Wired): Wired => ({ ...hook, command: hook.command.replace(/ \|\| exit [12]$/, '') })
  const guarded = (hook: Wired): Wired => ({
    ...hook,
    command: `${hook.command} || exit ${hook.event === event ? 2 : 1}`,
  })
  return {
    list: (text) => format.list(text).map(bare),
    edit: (text, drop, add) =>
      format.edit(text, (hook) => drop(bare(hook)), process.platform === 'win32' ? add : add.map(guarded)),
  }
}
