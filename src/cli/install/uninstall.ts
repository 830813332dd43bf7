import { sweepBackups } from '../../install/settings-file.ts'
import type { Machine, Setup } from '../../install/setup.ts'
import { rewire } from '../../install/wire.ts'
import { defineCommand, type Given } from '../command.ts'
import { hostsHelp, print, printJson } from '../terminal/text.ts'
import { FLAGS } from './install.ts'
import { currentMachine, managedMachine } from './machine.ts'
import { hostsFor, SETUP_NAMES } from './setups.ts'
import { changeView } from './view.ts'

interface Scope {
  flag?: 'project' | 'managed'
  whose: string
}

const USER: Scope = { whose: 'your' }
const SCOPES: Scope[] = [USER, { flag: 'project', whose: "this project's" }, { flag: 'managed', whose: 'the managed' }]

/** Says where else our hooks are, and how to remove those. */
function hooksElsewhere(scope: Scope, chosen: Setup[], machine: Machine): string[] {
  return SCOPES.filter((other) => other !== scope).flatMap(({ flag }) => {
    const options = { 'dry-run': true, ...(flag && { [flag]: true }) }
    const verb = scope.flag ? 'use' : 'add'
    const way = flag ? `${verb} --${flag}` : `leave out --${scope.flag}`
    return chosen
      .flatMap((setup) => rewire('uninstall', setup, machine, options))
      .filter(({ removed }) => removed.length > 0)
      .map(({ file }) => `Our hooks are also in ${file}: ${way} to remove those.`)
  })
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const machine = flags.managed ? managedMachine('uninstall') : currentMachine()
  const chosen = hostsFor(flags, positionals, machine, true)
  const changes = chosen
    .flatMap((setup) => rewire('uninstall', setup, machine, flags))
    .filter(({ removed, refused }) => removed.length > 0 || refused)
  if (!flags['dry-run']) sweepBackups(machine.home)
  const scope = SCOPES.find(({ flag }) => flag && flags[flag]) ?? USER
  const removals = scope === USER ? chosen.flatMap((setup) => setup.removal?.(machine) ?? []) : []
  const steps = [...removals, ...hooksElsewhere(scope, chosen, machine)]
  const lines = [...changes.flatMap((change) => changeView(change, flags['dry-run'])), ...steps]
  if (flags.json) printJson({ changes, steps })
  else if (lines.length > 0) print(...lines)
  else print(`No hooks of ours are in ${scope.whose} settings.`)
  return changes.some(({ refused }) => refused) ? 1 : 0
}

export const command = defineCommand({
  summary: 'remove them again',
  usage: ['uninstall [HOST…] [--project|--managed] [options]'],
  about: `Removes our hooks, and nothing else, from the settings of each agent named, or
of all. Your rules stay.

${hostsHelp(SETUP_NAMES)}`,
  flags: FLAGS,
  operands: Infinity,
  agent: 'never',
  run,
})
