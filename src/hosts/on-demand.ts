// Events that `install` hooks only when a rule needs them, in a host that reloads its settings.

import { fileVersion } from '../base/background.ts'
import { attempt } from '../base/files.ts'
import { say, type UserLanguage } from '../base/language.ts'
import type { Environment, Place } from '../base/world.ts'
import { stableProgram } from '../install/program.ts'
import type { Machine, Wiring } from '../install/setup.ts'
import { fitted } from '../install/version.ts'
import { editHooks, filesToEdit, loadedFiles, ourHooksIn } from '../install/wire.ts'
import { HOOK_NAMES, REGISTRY } from './registry.ts'

/** What a host's settings lack of the events that rules need. */
export interface Unhooked {
  /** The state of each settings file that was read. */
  versions: Record<string, string>
  /** The events that the hook can add by itself. */
  addable: string[]
  /** Adds them, and gives a warning if it fails. */
  add(): string | undefined
  /** Names the events that only `install` can add, if there are any. */
  warning?: string
}

export async function unhookedEvents(
  host: string,
  needed: string[],
  { home, root }: Place,
  env: Environment,
  language?: UserLanguage,
): Promise<Unhooked | undefined> {
  const entry = REGISTRY[host]
  if (!entry?.basics) return undefined
  const { setup } = await entry.setup()
  const wiring = setup.wiring as Wiring
  const machine: Machine = { hookNames: HOOK_NAMES, env, home, root, program: stableProgram(home, env) }
  const files = loadedFiles(setup, wiring, machine).map((place) => ({
    ...place,
    version: fileVersion(place.file) ?? '',
    hooks: attempt(() => ourHooksIn(place.file, wiring, machine)) ?? [],
  }))
  const hooked = files.flatMap(({ hooks }) => hooks.map((hook) => hook.event))
  const isMissing = (event: string) => needed.includes(event) && !hooked.includes(event)
  const missing = hooked.length > 0 ? wiring.events.filter((it) => !entry.basics?.includes(it) && isMissing(it)) : []

  // A company's file, a plugin's and one that is committed are not ours to edit.
  const own = [false, true].flatMap((project) => filesToEdit('install', setup, wiring, machine, { project }))
  const place = files.find(({ file, hooks }) => hooks.length > 0 && own.some((it) => it.file === file))
  const release = (place && missing.length > 0 && fitted(setup, machine).wiring) || wiring
  const addable = place ? missing.filter((event) => release.events.includes(event)) : []
  const others = missing.filter((event) => !addable.includes(event))
  const install = `xiangxin-hook install ${host}${wiring.shutOut?.(machine) ? ' --managed' : ''}`
  const warningOn = (events: string[]) =>
    say(
      language,
      `rules on ${events.join(', ')} do not run in ${host} until you run "${install}" here`,
      `${events.join('、')} 上的规则在 ${host} 里还不会运行，请在这里执行 ${install}`,
    )

  function add(): string | undefined {
    // The line before a tool has the flags that the user chose.
    const { command = '' } = place?.hooks.find(({ event }) => event === wiring.events[0]) ?? place?.hooks[0] ?? {}
    const added = addable.map((event) => ({ event, command }))
    const refused = place && editHooks(release, machine, place, () => ({ added, removed: [] })).refused
    if (!refused) return undefined
    const cause = say(language, `. ${place.file} could not be changed: `, `。无法修改 ${place.file}：`)
    return warningOn(addable) + cause + refused
  }
  const versions = Object.fromEntries(files.map(({ file, version }) => [file, version]))
  return { versions, addable, add, warning: others.length > 0 ? warningOn(others) : undefined }
}
