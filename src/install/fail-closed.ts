import type { HookFormat, Wired } from './setup.ts'

const EXIT = / \|\| exit [12]$/

const bare = (hook: Wired): Wired => ({ ...hook, command: hook.command.replace(EXIT, '') })

/** The format, reading each hook as `view` shows it. */
const seenThrough = (view: (hook: Wired) => Wired, format: HookFormat): HookFormat => ({
  list: (text) => format.list(text).map(view),
  edit: (text, drop, add) => format.edit(text, (hook) => drop(view(hook)), add),
})

/** A format that knows the lines of `failingClosed`, and writes plain ones. */
export const ignoringExit = (format: HookFormat): HookFormat => seenThrough(bare, format)

/**
 * For a host that has no fail-closed option, but goes by exit codes. A program that is missing or crashes gives 2 on
 * `event`, which refuses the call, and elsewhere 1, which only warns. Not on Windows, whose shells do not all have `||`.
 * With `renews`, a line on `event` that lacks the exit code counts as partial, so that `install` replaces it.
 */
export function failingClosed(event: string, format: HookFormat, { renews = false } = {}): HookFormat {
  const failsOpen = (hook: Wired) => renews && hook.event === event && !EXIT.test(hook.command)
  const { list, edit } = seenThrough((hook) => (failsOpen(hook) ? { ...hook, matcher: 'unknown' } : bare(hook)), format)
  const guarded = (hook: Wired): Wired => ({
    ...hook,
    command: `${hook.command} || exit ${hook.event === event ? 2 : 1}`,
  })
  return { list, edit: (text, drop, add) => edit(text, drop, process.platform === 'win32' ? add : add.map(guarded)) }
}
