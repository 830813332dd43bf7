import { messageOf } from '../../failure.ts'
import { pausedUntil } from '../../store/pause.ts'
import { commandLineFor, ourCommand } from './command-line.ts'
import { type Finding, fail, note, ok } from './finding.ts'
import { probeHook } from './probe.ts'
import { hasBom, readSettings } from './settings-file.ts'
import type { Installed, Setup, Site, Wiring } from './setup.ts'
import { fitted, versionFinding } from './version.ts'
import { filesOf } from './wire.ts'

const scopeFlag = (inProject?: boolean) => (inProject ? ' --project' : '')

const reinstall = ({ name }: Setup, inProject?: boolean) =>
  `Run \`xiangxin-hook install ${name}${scopeFlag(inProject)}\`.`

/** Whether one installed command line denies what it must. */
async function lineFinding(
  setup: Setup,
  wiring: Wiring,
  site: Site,
  place: Installed,
  command: string,
): Promise<Finding> {
  const { file, inProject } = place
  const { throughRunner, flags = [] } = ourCommand(command, site) ?? {}
  const fix = flags.length > 0 ? `Correct that line in ${file}.` : reinstall(setup, inProject)
  const failed = (problem: string) => fail(`${file}: ${command} ${problem}`, fix)
  if (throughRunner)
    return failed('starts a package runner on every call, which is slow and may fetch a different package')
  // A project's settings came with the repository, which must not get to run a program through us.
  if (inProject && command !== commandLineFor(setup, site))
    return failed('is not the line that `install` writes here, so it was not tested')
  const problem = await probeHook(setup, wiring, site, command)
  return problem ? failed(problem) : ok(`${file}: a test call through ${command} was denied`)
}

/** Whether every event is hooked for all tools, and only once. */
function coverageFindings(setup: Setup, { events, rejected }: Wiring, installed: Installed[], fix: string): Finding[] {
  const findings: Finding[] = []
  const hooks = installed.flatMap((one) => one.hooks).filter((hook) => !hook.matcher)
  const timesOn = (event: string) => hooks.filter((hook) => hook.event === event).length
  const missing = events.filter((event) => timesOn(event) === 0)
  if (missing.length > 0) {
    const text = `no hook, or one that cannot stop every call, on ${missing.join(', ')}`
    findings.push(fail(text, fix))
  }
  for (const { file, hooks } of installed) {
    const unknown = hooks.map(({ event }) => event).filter((event) => rejected?.includes(event))
    if (unknown.length > 0)
      findings.push(fail(`this version may discard all of ${file}, as it does not know ${unknown.join(', ')}`, fix))
  }
  if (events.some((event) => timesOn(event) > 1)) {
    const uninstall = `xiangxin-hook uninstall ${setup.name}${scopeFlag(installed.some((one) => one.inProject))}`
    const text = `installed twice, in ${installed.map(({ file }) => file).join(' and ')}`
    findings.push(note(text, `Keep one: run \`${uninstall}\`, and install again if none is left.`))
  }
  return findings
}

async function wiringFindings(setup: Setup, site: Site): Promise<Finding[]> {
  const { wiring } = setup
  if (!wiring) return (await setup.findings?.(site, [])) ?? []
  const findings: Finding[] = []
  const installed: Installed[] = []
  const others = wiring.otherFiles?.(site).map((file) => ({ file, inProject: false })) ?? []
  const shutOut = wiring.shutOut?.(site)
  for (const place of shutOut ? others : [...filesOf(setup, wiring, site), ...others]) {
    try {
      const hooks = wiring.format.list(readSettings(place.file)).filter((hook) => ourCommand(hook.command, site))
      if (hooks.length > 0) installed.push({ ...place, hooks })
    } catch (error) {
      findings.push(fail(`${place.file} cannot be read: ${messageOf(error)}`, 'Correct the file.'))
    }
  }
  for (const place of installed) {
    if (wiring.rejectsBom && hasBom(place.file))
      findings.push(
        fail(
          `${setup.name} silently discards ${place.file}, because it starts with a byte order mark`,
          'Save it without one.',
        ),
      )
    // While paused nothing is denied, which `doctor` reports by itself.
    if (pausedUntil(site.home)) continue
    for (const command of new Set(place.hooks.map((hook) => hook.command)))
      findings.push(await lineFinding(setup, wiring, site, place, command))
  }
  const fix = shutOut?.fix ?? reinstall(setup, installed[0]?.inProject)
  if (installed.length === 0) findings.push(shutOut ?? fail('our hooks are not installed', fix))
  else findings.push(...coverageFindings(setup, wiring, installed, fix))
  return [...findings, ...((await setup.findings?.(site, installed)) ?? [])]
}

/** Tests whether a host is protected. */
export async function diagnose(setup: Setup, site: Site): Promise<Finding[]> {
  const version = versionFinding(setup, site)
  return [...(version ? [version] : []), ...(await wiringFindings(fitted(setup, site), site))]
}
