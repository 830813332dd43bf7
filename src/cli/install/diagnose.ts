import { messageOf } from '../../base/failure.ts'
import { adapterFor } from '../../hosts/registry.ts'
import { commandLineFor, ourCommand } from '../../install/command-line.ts'
import { type Finding, fail, note, ok } from '../../install/finding.ts'
import { probeCommandLine } from '../../install/probe.ts'
import { hasBom } from '../../install/settings-file.ts'
import type { Installed, Machine, Setup, Wired, Wiring } from '../../install/setup.ts'
import { isSharedLine, sharedLine, withUsualMessage } from '../../install/shared-line.ts'
import { fitted, forAnyRelease, versionFinding } from '../../install/version.ts'
import { filesOf, loadedFiles, ourHooksIn } from '../../install/wire.ts'
import { PROBE } from '../../store/log.ts'
import { pausedUntil } from '../../store/pause.ts'

const scopeFlag = (inProject?: boolean) => (inProject ? ' --project' : '')

function reinstall({ name, wiring }: Setup, place?: Installed): string {
  if (place && place.file === wiring?.managed?.file)
    return `As an administrator, run \`xiangxin-hook install ${name} --managed\`.`
  const shared = place?.hooks.some(({ command }) => isSharedLine(command)) ? ' --shared' : ''
  return `Run \`xiangxin-hook install ${name}${scopeFlag(place?.inProject)}${shared}\`.`
}

/** A host that runs a command line, on this machine. */
interface WiredHost {
  setup: Setup
  wiring: Wiring
  machine: Machine
}

/** Sends the test call through a hook's command line, as its host would, and says what is wrong with the answer. */
async function probeHook({ setup, wiring, machine }: WiredHost, command: string): Promise<string | undefined> {
  const payload = wiring.probe(PROBE, machine.root)
  const adapter = await adapterFor(setup.name, payload, machine.env)
  const event = adapter.read(payload, machine.env)
  const expected = event && adapter.reply({ action: 'deny', reason: PROBE }, event, payload)
  const powershell = process.platform === 'win32' && wiring.powershell ? 'powershell.exe' : undefined
  const shell = wiring.exec ? false : powershell
  return probeCommandLine({ command, input: JSON.stringify(payload), expected, shell }, machine)
}

/** Whether one installed command line denies what it must. */
async function lineFinding(host: WiredHost, place: Installed, command: string): Promise<Finding> {
  const { setup, machine } = host
  const { file, inProject } = place
  const { throughRunner, flags = [] } = ourCommand(command, machine) ?? {}
  const fix = flags.length > 0 ? `Correct that line in ${file}.` : reinstall(setup, place)
  const failed = (problem: string) => fail(`${file}: ${command} ${problem}`, fix)
  if (throughRunner)
    return failed('starts a package runner on every call, which is slow and may fetch a different package')
  // A project's settings came with the repository, which must not get to run a program through us.
  if (inProject && command !== commandLineFor(setup, machine))
    return failed('is not the line that `install` writes here, so it was not tested')
  const problem = await probeHook(host, command)
  return problem ? failed(problem) : ok(`${file}: a test call through ${command} was denied`)
}

/** The same for shared lines. Only one that `install` writes is run, since the file came with the repository. */
async function sharedFinding(host: WiredHost, { file, hooks }: Installed): Promise<Finding> {
  const { setup, wiring } = host
  const [first = ''] = wiring.events
  const line = sharedLine(setup.name, first, wiring)
  const renew = `Run \`xiangxin-hook uninstall ${setup.name} --project --shared\`, and install them again.`
  if (!hooks.some(({ event, command }) => event === first && withUsualMessage(command) === line))
    return fail(`${file}: its shared hooks are not those that \`install\` writes, so they were not tested`, renew)
  const problem = await probeHook(host, line)
  if (problem) return fail(`${file}: the shared hook ${problem}`, 'Put xiangxin-hook on the PATH, or in ~/.local/bin.')
  return ok(`${file}: a test call through the shared hook was denied`)
}

/** Whether the lines after a tool start us when a rule could act, and only then. */
function gateFindings({ setup, wiring, machine }: WiredHost, place: Installed): Finding[] {
  const { file, hooks } = place
  const [first] = wiring.events
  const flagsOf = (hook?: Wired) => ourCommand(hook?.command ?? '', machine)?.flags.join(' ')
  const before = flagsOf(hooks.find(({ event }) => event === first))
  // The hook before the call decides, by its own rules, whether the one after it runs.
  const apart = hooks.find((hook) => hook.gated && flagsOf(hook) && flagsOf(hook) !== before)
  if (apart) {
    const text = `${file}: the line on ${apart.event} has flags that the one on ${first} lacks, so it may be skipped`
    return [fail(text, 'Take the shell test off the start of that line.')]
  }
  const isSlow = hooks.some((hook) => hook.outdated && !flagsOf(hook))
  return isSlow ? [note(`${file}: the hooks work, but are in an older, slower form`, reinstall(setup, place))] : []
}

/** Whether every event is hooked for all tools, and only once. */
function coverageFindings({ setup, wiring }: WiredHost, installed: Installed[], fix: string): Finding[] {
  const { events, rejected, basics = events } = wiring
  const findings: Finding[] = []
  const hooks = installed.flatMap((one) => one.hooks).filter((hook) => !hook.matcher)
  const isHooked = (event: string) => hooks.some((hook) => hook.event === event)
  const missing = events.filter((event) => !isHooked(event) && basics.includes(event))
  const own = hooks.filter(({ command }) => !isSharedLine(command))
  const shareable = forAnyRelease(setup).wiring?.events ?? []
  if (missing.length > 0 && own.length === 0 && !missing.some((event) => shareable.includes(event))) {
    const text = `shared hooks leave out ${missing.join(', ')}, since older releases would discard the file`
    findings.push(note(text, `To hook that too, run \`xiangxin-hook install ${setup.name}\`.`))
  } else if (missing.length > 0)
    findings.push(fail(`no hook, or one that cannot stop every call, on ${missing.join(', ')}`, fix))
  for (const { file, hooks } of installed) {
    const unknown = hooks.map(({ event }) => event).filter((event) => rejected?.includes(event))
    if (unknown.length > 0)
      findings.push(fail(`this version may discard all of ${file}, as it does not know ${unknown.join(', ')}`, fix))
  }
  if (events.some((event) => own.filter((hook) => hook.event === event).length > 1)) {
    const uninstall = `xiangxin-hook uninstall ${setup.name}${scopeFlag(installed.some((one) => one.inProject))}`
    const text = `installed twice, in ${installed.map(({ file }) => file).join(' and ')}`
    findings.push(note(text, `Keep one: run \`${uninstall}\`, and install again if none is left.`))
  }
  return findings
}

async function wiringFindings(setup: Setup, machine: Machine): Promise<Finding[]> {
  const { wiring } = setup
  if (!wiring) return (await setup.findings?.(machine, [])) ?? []
  const host = { setup, wiring, machine }
  const findings: Finding[] = []
  const installed: Installed[] = []
  const shutOut = wiring.shutOut?.(machine)
  for (const place of loadedFiles(setup, wiring, machine)) {
    try {
      const hooks = ourHooksIn(place.file, wiring, machine)
      if (hooks.length > 0) installed.push({ ...place, hooks })
    } catch (error) {
      findings.push(fail(`${place.file} cannot be read: ${messageOf(error)}`, 'Correct the file.'))
    }
  }
  for (const place of installed) {
    const discarded = `${setup.name} silently discards ${place.file}, because it starts with a byte order mark`
    if (wiring.rejectsBom && hasBom(place.file)) findings.push(fail(discarded, 'Save it without one.'))
    // While paused nothing is denied, which `doctor` reports by itself.
    if (pausedUntil(machine.home)) continue
    const commands = [...new Set(place.hooks.map((hook) => hook.command))]
    if (commands.some(isSharedLine)) findings.push(await sharedFinding(host, place))
    for (const command of commands.filter((line) => !isSharedLine(line)))
      findings.push(await lineFinding(host, place, command))
  }
  const fix = shutOut?.fix ?? reinstall(setup, installed[0])
  if (installed.length === 0) findings.push(shutOut ?? fail('our hooks are not installed', fix))
  else findings.push(...coverageFindings(host, installed, fix))
  const own = installed.filter(({ file }) => filesOf(setup, wiring, machine).some((it) => it.file === file))
  findings.push(...own.flatMap((place) => gateFindings(host, place)))
  return [...findings, ...((await setup.findings?.(machine, installed)) ?? [])]
}

/** Tests whether a host is protected. */
export async function diagnose(setup: Setup, machine: Machine): Promise<Finding[]> {
  const version = versionFinding(setup, machine)
  return [...(version ? [version] : []), ...(await wiringFindings(fitted(setup, machine), machine))]
}
