import { join } from 'node:path'
import { Failure, messageOf } from '../base/failure.ts'
import { commandLineFor, ourCommand } from './command-line.ts'
import { assertInside, backUp, readSettings, writeSettings } from './settings-file.ts'
import type { HookFormat, Installed, Machine, Setup, Wired, Wiring } from './setup.ts'
import { isSharedLine, sharedLine } from './shared-line.ts'
import { fitted, forAnyRelease } from './version.ts'

/** What `install` or `uninstall` did to one settings file, or would do. */
export interface SettingsChange {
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

const formatOf = ({ format, managed }: Wiring, file: string): HookFormat =>
  file === managed?.file ? (managed.format ?? format.ungated ?? format) : format

/** Our hooks in a settings file. Throws a `Failure` if the file cannot be understood. */
export function ourHooksIn(file: string, wiring: Wiring, machine: Machine): Wired[] {
  const hooks = formatOf(wiring, file).list(readSettings(file))
  return hooks.filter((hook) => ourCommand(hook.command, machine))
}

type Plan = Pick<SettingsChange, 'added' | 'removed'>

/** Lines to which the user gave flags stay. Any other spelling of our hook gives way to the current one. */
function toInstall(ours: Wired[], setup: Setup, wiring: Wiring, machine: Machine, options: Options): Plan {
  const { rejected = [], costly = [] } = wiring
  const basics = (!options.managed && !options.shared && wiring.basics) || wiring.events
  const isNeeded = (event: string) => options.needed?.includes(event)
  // These hooks are removed. If another project's rules need one, the hook adds it again there.
  const dropped = wiring.events.filter((event) => !basics.includes(event) && !isNeeded(event))
  const events = wiring.events.filter((event) => isNeeded(event) || (basics.includes(event) && !costly.includes(event)))
  const command = commandLineFor(setup, machine)
  const hasFlags = (hook: Wired) => Boolean(ourCommand(hook.command, machine)?.flags.length)
  const isCurrent = (hook: Wired) => hasFlags(hook) || (hook.command === command && !hook.matcher && !hook.outdated)
  const stays = (hook: Wired) => isSharedLine(hook.command) || (!options.shared && isCurrent(hook))
  const lineOn = (event: string) => (options.shared ? sharedLine(setup.name, event, wiring) : command)
  const isUnwanted = (hook: Wired) => rejected.includes(hook.event) || (dropped.includes(hook.event) && !hasFlags(hook))
  // Lines that the user put on further events are renewed too, since they name the program's old path.
  const others = ours.filter((hook) => !hook.matcher && !isUnwanted(hook)).map((hook) => hook.event)
  const wanted = [...new Set([...events, ...others])]
  const missing = wanted.filter((event) => !ours.some((hook) => hook.event === event && !hook.matcher && stays(hook)))
  const removed = ours.filter((hook) => isUnwanted(hook) || (wanted.includes(hook.event) && !stays(hook)))
  return { added: missing.map((event) => ({ event, command: lineOn(event) })), removed }
}

type Action = 'install' | 'uninstall'

interface Options {
  project?: boolean
  shared?: boolean
  managed?: boolean
  'dry-run'?: boolean
  /** The events that the rules here listen to. */
  needed?: string[]
}

export function filesToEdit(action: Action, setup: Setup, wiring: Wiring, machine: Machine, options: Options): Place[] {
  if (options.managed) return wiring.managed ? [{ file: wiring.managed.file, inProject: false }] : []
  if (options.shared) return wiring.shared ? [{ file: join(machine.root, wiring.shared.file), inProject: true }] : []
  const files = filesOf(setup, wiring, machine).filter(({ inProject }) => inProject === Boolean(options.project))
  if (action === 'uninstall') return files
  return wiring.shutOut?.(machine) ? [] : files.slice(0, 1)
}

/** Edits one settings file, by a plan for our hooks in it. A file that cannot be edited safely is refused and left alone. */
export function editHooks(
  wiring: Wiring,
  machine: Machine,
  { file, inProject }: Place,
  planFor: (ours: Wired[]) => Plan,
  isDryRun = false,
): Omit<SettingsChange, 'host'> {
  const format = formatOf(wiring, file)
  try {
    if (inProject) assertInside(machine.root, file)
    const text = readSettings(file)
    const hooks = format.list(text)
    const plan = planFor(hooks.filter((hook) => ourCommand(hook.command, machine)))
    if (plan.added.length + plan.removed.length === 0) return { file, ...plan }
    const isRemoved = (hook: Wired) => plan.removed.some((one) => JSON.stringify(one) === JSON.stringify(hook))
    const edited = format.edit(text, isRemoved, plan.added)
    if (format.list(edited).length !== hooks.length + plan.added.length - plan.removed.length)
      throw new Failure('its layout is one that we cannot edit safely')
    if (isDryRun) return { file, ...plan }
    const backup = backUp(file, machine.home)
    writeSettings(file, edited, inProject || file === wiring.managed?.file, wiring.rejectsBom)
    return { file, ...plan, backup }
  } catch (error) {
    return { file, added: [], removed: [], refused: messageOf(error) }
  }
}

/** Adds our hooks to a host's settings, or removes them. */
export function rewire(action: Action, host: Setup, machine: Machine, options: Options): SettingsChange[] {
  let setup = host
  if (action === 'install') setup = options.shared ? forAnyRelease(host) : fitted(host, machine)
  const { wiring } = setup
  if (!wiring) return []
  const planFor = (ours: Wired[]) =>
    action === 'install' ? toInstall(ours, setup, wiring, machine, options) : { added: [], removed: ours }
  return filesToEdit(action, setup, wiring, machine, options).map((place) => ({
    host: setup.name,
    ...editHooks(wiring, machine, place, planFor, options['dry-run']),
  }))
}
