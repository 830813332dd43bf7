import { join } from 'node:path'
import { Failure, messageOf } from '../base/failure.ts'
import { backUp } from './backups.ts'
import { commandLineFor, ourCommand } from './command-line.ts'
import { assertInside, readSettings, writeSettings } from './settings-file.ts'
import type { HookFormat, Installed, Machine, Setup, Wired, Wiring } from './setup.ts'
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

type Place = Omit<Installed, 'hooks'>

/** A host's settings files: the user's, then the project's. */
export function filesOf(setup: Setup, wiring: Wiring, machine: Machine): Place[] {
  const user = join(setup.folder(machine), wiring.userFile)
  const project =
    machine.root === machine.home ? [] : (wiring.projectFiles ?? []).map((file) => join(machine.root, file))
  return [user, ...project].map((file) => ({ file, inProject: file !== user }))
}

/** Every file from which the host may load hooks of ours. */
export function loadedFiles(setup: Setup, wiring: Wiring, machine: Machine): Place[] {
  const others = new Set([...(wiring.managed ? [wiring.managed.file] : []), ...(wiring.otherFiles?.(machine) ?? [])])
  const own = wiring.shutOut?.(machine) ? [] : filesOf(setup, wiring, machine)
  return [...own, ...Array.from(others, (file) => ({ file, inProject: false }))]
}

export const formatOf = ({ format, managed }: Wiring, file: string): HookFormat =>
  file === managed?.file ? (managed.format ?? format.ungated ?? format) : format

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
    rejected.includes(hook.event) || (onDemand.includes(hook.event) && !hook.gated && !stays(hook))
  // A line on another event would fail once its old path is gone, so it is renewed too.
  const others = ours.filter((hook) => !hook.matcher && !isUnwanted(hook)).map((hook) => hook.event)
  const wanted = [...new Set([...events, ...others])]
  const missing = wanted.filter((event) => !ours.some((hook) => hook.event === event && !hook.matcher && stays(hook)))
  const removed = ours.filter((hook) => isUnwanted(hook) || (wanted.includes(hook.event) && !stays(hook)))
  return { added: missing.map((event) => ({ event, command })), removed }
}

type Action = 'install' | 'uninstall'

interface Options {
  project?: boolean
  managed?: boolean
  'dry-run'?: boolean
  /** The events that the rules here listen to. */
  needed?: string[]
}

function filesToEdit(action: Action, setup: Setup, wiring: Wiring, machine: Machine, options: Options): Place[] {
  if (options.managed) return wiring.managed ? [{ file: wiring.managed.file, inProject: false }] : []
  const files = filesOf(setup, wiring, machine).filter(({ inProject }) => inProject === Boolean(options.project))
  if (action === 'uninstall') return files
  return wiring.shutOut?.(machine) ? [] : files.slice(0, 1)
}

/** Adds our hooks to a host's settings, or removes them. A file that cannot be edited safely is refused and left alone. */
export function rewire(action: Action, host: Setup, machine: Machine, options: Options): Change[] {
  const setup = action === 'install' ? fitted(host, machine) : host
  const { wiring } = setup
  if (!wiring) return []
  return filesToEdit(action, setup, wiring, machine, options).map(({ file, inProject }) => {
    const format = formatOf(wiring, file)
    const change: Change = { host: setup.name, file, added: [], removed: [] }
    try {
      if (inProject) assertInside(machine.root, file)
      const text = readSettings(file)
      const hooks = format.list(text)
      const ours = hooks.filter((hook) => ourCommand(hook.command, machine))
      const plan =
        action === 'install' ? toInstall(hooks, setup, wiring, machine, options.needed) : { added: [], removed: ours }
      if (plan.added.length + plan.removed.length === 0) return change
      const isRemoved = (hook: Wired) => plan.removed.some((one) => JSON.stringify(one) === JSON.stringify(hook))
      const edited = format.edit(text, isRemoved, plan.added)
      if (format.list(edited).length !== hooks.length + plan.added.length - plan.removed.length)
        throw new Failure('its layout is one that we cannot edit safely')
      if (options['dry-run']) return { ...change, ...plan }
      const backup = backUp(file, machine.home)
      writeSettings(file, edited, inProject || Boolean(options.managed), wiring.rejectsBom)
      if (action === 'uninstall' && !options.managed) wiring.forget?.(machine, file)
      return { ...change, ...plan, backup }
    } catch (error) {
      return { ...change, refused: messageOf(error) }
    }
  })
}
