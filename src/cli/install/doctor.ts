import { allProtected } from '../../install/finding.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { hostsHelp, print, printJson } from '../terminal/text.ts'
import { examine, verdictOn } from './examine.ts'
import { currentMachine } from './machine.ts'
import { chosenHosts, SETUP_NAMES } from './setups.ts'
import { findingsView } from './view.ts'

const FLAGS = { json: toggle('print JSON') }

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const machine = currentMachine()
  const findings = await examine(chosenHosts(positionals, machine), machine)
  const ok = allProtected(findings)
  if (flags.json) printJson({ ok, findings })
  else print(...findingsView(findings), '', verdictOn(findings))
  return ok ? 0 : 1
}

export const command = defineCommand({
  summary: 'test that each agent is really protected',
  usage: ['doctor [HOST…] [--json]'],
  about: `Tests that each agent on this machine is protected. Sends a harmless call that
must be denied through each installed command line, and checks the host's
version and consent, settings that switch hooks off, double installs, the rules
and their trust, the key and the endpoint. Each finding comes with its fix.
Exits 1 if something is unprotected.

${hostsHelp(SETUP_NAMES)}`,
  flags: FLAGS,
  operands: Infinity,
  agent: 'may',
  run,
})
