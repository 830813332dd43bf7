import { Failure } from '../../base/failure.ts'
import { pinHome } from '../../hook/home.ts'
import { neededEvents } from '../../hook/needed-events.ts'
import { allProtected } from '../../install/finding.ts'
import { settleProgram } from '../../install/program.ts'
import { sweepBackups } from '../../install/settings-file.ts'
import { rewire } from '../../install/wire.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { layersHere } from '../runner/rules.ts'
import { hostsHelp, print, printJson } from '../terminal/text.ts'
import { examine, verdictOn } from './examine.ts'
import { currentMachine, managedMachine } from './machine.ts'
import { hostsFor, SETUP_NAMES } from './setups.ts'
import { changeView, findingsView } from './view.ts'

/** The flags of `install` and `uninstall`. */
export const FLAGS = {
  project: toggle("edit this project's settings rather than yours"),
  shared: toggle('with --project: the settings that are committed, with no path of yours in them'),
  managed: toggle('edit the settings for all users of this machine, as its administrator'),
  'dry-run': toggle('show what would change, and write nothing'),
  json: toggle('print JSON'),
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const machine = flags.managed ? managedMachine('install') : currentMachine()
  // A user of a managed machine may add a host later.
  const chosen = hostsFor(flags, positionals, machine, flags.managed)
  if (chosen.length === 0) throw new Failure(`no agent was found on this machine. Name one: ${SETUP_NAMES.join(', ')}`)
  if (flags.project && machine.root === machine.home)
    throw new Failure('your home is not a project: leave out --project')

  const dryRun = flags['dry-run']
  const steps = chosen.some(({ wiring }) => wiring) ? settleProgram(machine, dryRun) : []
  const needed = neededEvents(await layersHere({ env: machine.env, reached: 'all', untrusted: true }))
  const changes = chosen.flatMap((setup) => rewire('install', setup, machine, { ...flags, needed }))
  if (!dryRun) {
    await pinHome(machine.home)
    sweepBackups(machine.home)
  }
  const findings = dryRun ? [] : await examine(chosen, machine)
  if (flags.json) printJson({ changes, steps, findings })
  else {
    print(...steps, ...changes.flatMap((change) => changeView(change, dryRun)))
    const restart = allProtected(findings) ? ' Restart any agent that is running.' : ''
    if (findings.length > 0) print('', ...findingsView(findings), '', verdictOn(findings) + restart)
  }
  return changes.some(({ refused }) => refused) || findings.some(({ level }) => level === 'fail') ? 1 : 0
}

export const command = defineCommand({
  summary: 'add the hooks to the agents on this machine',
  usage: ['install [HOST…] [--project [--shared]|--managed] [options]'],
  about: `Adds our hooks to the settings of each agent named, or of each one found on this
machine, and then runs \`doctor\`. All else in a file stays as it is, and a copy
of the old file goes to ~/.xiangxin/backups. Run from a path that will not last,
such as a clone, it first copies itself to ~/.local/bin, or with --managed to
/usr/local/bin. Exits 1 if a file was refused or a test failed. A consent step
that is left to you does not count.

${hostsHelp(SETUP_NAMES)}`,
  flags: FLAGS,
  operands: Infinity,
  agent: { asks: '!--dry-run' },
  run,
})
