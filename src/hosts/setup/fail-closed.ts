import type { HookFormat, Wired } from './setup.ts'

const OR_REFUSE = ' || exit 2'

/**
 * For a host that has no fail-closed option, but refuses a call on exit code 2: on `event`, a program that is
 * missing or crashes gives that code. Not on Windows, whose shells do not all have `||`.
 */
export function failingClosed(event: string, format: HookFormat): HookFormat {
  const bare = (hook: Wired): Wired =>
    hook.command.endsWith(OR_REFUSE) ? { ...hook, command: hook.command.slice(0, -OR_REFUSE.length) } : hook
  const guarded = (hook: Wired): Wired =>
    hook.event === event && process.platform !== 'win32' ? { ...hook, command: hook.command + OR_REFUSE } : hook
  return {
    list: (text) => format.list(text).map(bare),
    edit: (text, drop, add) => format.edit(text, (hook) => drop(bare(hook)), add.map(guarded)),
  }
}
