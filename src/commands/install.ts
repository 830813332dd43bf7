import { Failure } from '../failure.ts'
import { sweepBackups } from '../hosts/setup/backups.ts'
import { examine, verdictOn } from '../hosts/setup/examine.ts'
import { allProtected } from '../hosts/setup/finding.ts'
import { chosenHosts, SETUP_NAMES } from '../hosts/setup/index.ts'
import { settleProgram } from '../hosts/setup/program.ts'
import { currentSite } from '../hosts/setup/site.ts'
import { rewire } from '../hosts/setup/wire.ts'
import { pinHome } from '../store/home.ts'
import { print, printJson } from '../terminal/text.ts'
import { changeView, findingsView } from '../views/setup.ts'
import { parseUsage } from './command.ts'

/** The flags of `install` and `uninstall`. */
export const FLAGS = {
  project: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  json: { type: 'boolean' },
} as const

export const FLAGS_HELP = `  --project  edit this project's settings rather than yours
  --dry-run  show what would change, and write nothing

Hosts:
${SETUP_NAMES.join(', ')}`

export const help = `Usage: xiangxin-hook install [HOST…] [--project] [--dry-run] [--json]

Adds our hooks to the settings of each agent named, or of each one found on this
machine, and then runs \`doctor\`. All else in a file stays as it is, and a copy
of the old file goes to ~/.xiangxin/backups. Run from a path that will not last,
such as a clone, it first copies itself to ~/.local/bin. Exits 1 if a file was
refused or a test failed. A consent step that is left to you does not count.

${FLAGS_HELP}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseUsage(args, FLAGS, Infinity)
  const site = currentSite()
  const chosen = chosenHosts(positionals, site)
  if (chosen.length === 0) throw new Failure(`no agent was found on this machine. Name one: ${SETUP_NAMES.join(', ')}`)
  if (values.project && site.root === site.home) throw new Failure('your home is not a project: leave out --project')
  const userOnly = values.project && chosen.filter(({ wiring }) => !wiring?.projectFiles)
  if (userOnly && userOnly.length > 0 && (positionals.length > 0 || userOnly.length === chosen.length))
    throw new Failure(`${userOnly[0]?.name} has no settings of a project's own: leave out --project`)

  const dryRun = values['dry-run']
  const steps = chosen.some(({ wiring }) => wiring) ? settleProgram(site, dryRun) : []
  const changes = chosen.flatMap((setup) => rewire('install', setup, site, values))
  if (!dryRun) {
    await pinHome(site.home)
    sweepBackups(site.home)
  }
  const findings = dryRun ? [] : await examine(chosen, site)
  if (values.json) printJson({ changes, steps, findings })
  else {
    print(...steps, ...changes.flatMap((change) => changeView(change, dryRun)))
    const restart = allProtected(findings) ? ' Restart any agent that is running.' : ''
    if (findings.length > 0) print('', ...findingsView(findings), '', verdictOn(findings) + restart)
  }
  return changes.some(({ refused }) => refused) || findings.some(({ level }) => level === 'fail') ? 1 : 0
}
