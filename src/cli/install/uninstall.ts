import { sweepBackups } from '../../install/backups.ts'
import { rewire } from '../../install/wire.ts'
import { defineCommand, type Given } from '../command.ts'
import { print, printJson } from '../terminal/text.ts'
import { FLAGS, HOSTS_HELP } from './install.ts'
import { currentMachine } from './machine.ts'
import { chosenHosts, SETUP_NAMES } from './setups.ts'
import { changeView } from './view.ts'

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const machine = currentMachine()
  const chosen = chosenHosts(positionals.length > 0 ? positionals : SETUP_NAMES, machine)
  const changes = chosen
    .flatMap((setup) => rewire('uninstall', setup, machine, flags))
    .filter(({ removed, refused }) => removed.length > 0 || refused)
  if (!flags['dry-run']) sweepBackups(machine.home)
  const steps = flags.project ? [] : chosen.flatMap((setup) => setup.removal?.(machine) ?? [])
  const remaining = chosen.flatMap((setup) =>
    rewire('uninstall', setup, machine, { project: !flags.project, 'dry-run': true }),
  )
  for (const { file, removed } of remaining)
    if (removed.length > 0)
      steps.push(`Our hooks are also in ${file}: ${flags.project ? 'leave out' : 'add'} --project to remove those.`)
  const lines = [...changes.flatMap((change) => changeView(change, flags['dry-run'])), ...steps]
  if (flags.json) printJson({ changes, steps })
  else if (lines.length > 0) print(...lines)
  else print(`No hooks of ours are in ${flags.project ? "this project's" : 'your'} settings.`)
  return changes.some(({ refused }) => refused) ? 1 : 0
}

export const command = defineCommand({
  summary: 'remove them again',
  usage: ['uninstall [HOST…] [--project] [--dry-run] [--json]'],
  about: `Removes our hooks, and nothing else, from the settings of each agent named, or
of all. Your rules stay.

${HOSTS_HELP}`,
  flags: FLAGS,
  operands: Infinity,
  agent: 'never',
  run,
})
