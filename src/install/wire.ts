import { join } from 'node:path'
import { Failure, messageOf } from '../base/failure.ts'
import { backUp } from './backups.ts'
import { commandLineFor, ourCommand } from './command-line.ts'
import { assertInside, readSettings, writeSettings } from './settings-file.ts'
import type { Machine, Setup, Wired, Wiring } from './setup.ts'
import { fitted } from './version.ts'

/** What `install` or `uninstall` did to one settings file, or would do. */
export interface Change {
  host: string
  file: string
  added: Wired[]
  removed: Wired[]
  backup?: string
  /** Why the file was left alone. */
  refused?: string
}

/** A host's settings files: the user's, then the project's. */
export function filesOf(setup: Setup, wiring: Wiring, machine: Machine): { file: string; inProject: boolean }[] {
  const user = join(setup.folder(machine), wiring.userFile)
  const project =
    machine.root === machine.home ? [] : (wiring.projectFiles ?? []).map((file) => join(machine.root, file))
  return [user, ...project].map((file) => ({ file, inProject: file !== user }))
}

type Plan = Pick<Change, 'added' | 'removed'>

/** Lines to which the user gave flags stay. Any other spelling of our hook gives way to the current one. */
function toInstall(hooks: Wired[], setup: Setup, wiring: Wiring, machine: Machine, needed: string[] = []): Plan {
  const { rejected = [], onDemand = [] } = wiring
  const events = wiring.events.filter((event) => !onDemand.includes(event) || needed.includes(event))
  const command = commandLineFor(setup, machine)
  const stays = (hook: Wired) =>
    ourCommand(hook.command, machine)?.flags.length || (hook.command === command && !hook.matcher && !hook.outdated)
  const ours = hooks.filter((hook) => ourCommand(hook.command, machine))
  // One that is on demand and in today's form was needed once, perhaps by another project.
  const isUnwanted = (hook: Wired) =>
    rejected.includes(hook.event) || (onDemand.includes(hook.event) && hook.outdated && !stays(hook))
  // A line on another event would fail once its old path is gone, so it is renewed too.
  const others = ours.filter((hook) => !hook.matcher && !isUnwanted(hook)).map((hook) => hook.event)
  const wanted = [...new Set([...events, ...others])]
  const missing = wanted.filter((event) => !ours.some((hook) => hook.event === event && !hook.matcher && stays(hook)))
  const removed = ours.filter((hook) => isUnwanted(hook) || (wanted.includes(hook.event) && !stays(hook)))
  return { added: missing.map((event) => ({ event, command })), removed }
}

interface Options {
  project?: boolean
  'dry-run'?: boolean
  /** The events that the rules here listen to. */
  needed?: string[]
}

/** Adds our hooks to a host's settings, or removes them. A file that cannot be edited safely is refused and left alone. */
export function rewire(action: 'install' | 'uninstall', host: Setup, machine: Machine, options: Options): Change[] {
  const setup = action === 'install' ? fitted(host, machine) : host
  const { wiring } = setup
  if (!wiring || (action === 'install' && wiring.shutOut?.(machine))) return []
  const files = filesOf(setup, wiring, machine).filter(({ inProject }) => inProject === Boolean(options.project))
  return files.slice(0, action === 'install' ? 1 : undefined).map(({ file, inProject }) => {
    const change: Change = { host: setup.name, file, added: [], removed: [] }
    try {
      if (inProject) assertInside(machine.root, file)
      const text = readSettings(file)
      const hooks = wiring.format.list(text)
      const ours = hooks.filter((hook) => ourCommand(hook.command, machine))
      const plan =
        action === 'install' ? toInstall(hooks, setup, wiring, machine, options.needed) : { added: [], removed: ours }
      if (plan.added.length + plan.removed.length === 0) return change
      const isRemoved = (hook: Wired) => plan.removed.some((one) => JSON.stringify(one) === JSON.stringify(hook))
      const edited = wiring.format.edit(text, isRemoved, plan.added)
      if (wiring.format.list(edited).length !== hooks.length + plan.added.length - plan.removed.length)
        throw new Failure('its layout is one that we cannot edit safely')
      if (options['dry-run']) return { ...change, ...plan }
      const backup = backUp(file, machine.home)
      writeSettings(file, edited, inProject, wiring.rejectsBom)
      if (action === 'uninstall') wiring.forget?.(machine, file)
      return { ...change, ...plan, backup }
    } catch (error) {
      return { ...change, refused: messageOf(error) }
    }
  })
}
