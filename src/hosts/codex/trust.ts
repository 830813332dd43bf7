import { isDeepStrictEqual } from 'node:util'
import { parse } from 'smol-toml'
import { landingOf } from '../../base/disk.ts'
import { attempt } from '../../base/files.ts'
import { backUp } from '../../install/backups.ts'
import { readSettings, settingsIn, writeSettings } from '../../install/settings-file.ts'
import { dropTables } from '../../install/toml-hooks.ts'

interface Config {
  hooks?: { state?: Record<string, unknown> }
}

/** An event as Codex spells it in a hook's key, which is `FILE:event_name:GROUP:HANDLER`. */
export const keyName = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase()

/** Whether a hook's key is of this file, and goes on with `rest`. */
export const isIn = (key: string, file: string, rest = ''): boolean =>
  [file, landingOf(file)].some((path) => key.startsWith(`${path}:${rest}`))

/** The `event_name:GROUP:HANDLER` of each hook in a file. */
function placesIn(file: string): string[] {
  const { hooks = {} } = settingsIn<{ hooks: Record<string, { hooks?: unknown[] }[]> }>(file, JSON.parse)
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap((group, at) => (group.hooks ?? []).map((_, index) => `${keyName(event)}:${at}:${index}`)),
  )
}

const stateIn = (text: string) => (parse(text, { integersAsBigInt: 'asNeeded' }) as Config).hooks?.state ?? {}

/** All of a config but the trust under `keys`. */
function without(text: string, keys: string[]): unknown {
  const { hooks, ...rest } = parse(text, { integersAsBigInt: 'asNeeded' }) as Config
  const { state = {}, ...events } = hooks ?? {}
  return [rest, events, Object.entries(state).filter(([key]) => !keys.includes(key))]
}

/** Takes out of Codex's `config` the trust in hooks that `file` no longer has. If in doubt it changes nothing. */
export function forgetRemovedHooks(config: string, file: string, home: string): void {
  attempt(() => {
    // A file that Codex cannot read tells us nothing of its hooks.
    JSON.parse(readSettings(file) || '{}')
    const [text, places] = [readSettings(config), placesIn(file)]
    const isGone = (key: string) => isIn(key, file) && !places.some((place) => key.endsWith(`:${place}`))
    const gone = Object.keys(stateIn(text)).filter(isGone)
    const edited = dropTables(text, (table) => Object.keys(stateIn(table)).some(isGone))
    if (edited === text || !isDeepStrictEqual(without(edited, gone), without(text, gone))) return
    backUp(config, home)
    writeSettings(config, edited.trim() ? edited : '', false)
  })
}
