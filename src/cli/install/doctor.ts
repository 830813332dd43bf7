import { allProtected } from '../../install/finding.ts'
import { defineCommand, toggle } from '../command.ts'
import { hostsHelp, print, printJson } from '../terminal/text.ts'
import { examine, verdictOn } from './examine.ts'
import { currentMachine } from './machine.ts'
import { chosenHosts, SETUP_NAMES } from './setups.ts'
import { findingsView } from './view.ts'

export const command = defineCommand({
  summary: 'test that each agent is really protected',
  usage: ['doctor [HOST…] [--json]'],
  about: `Tests that each agent on this machine is protected. Sends a harmless call that
must be denied through each installed command line, and checks the host's
version and consent, settings that switch hooks off, double installs, the rules
and their trust, the key and the endpoint. Each finding comes with its fix.
Exits 1 if something is unprotected.

${hostsHelp(SETUP_NAMES)}`,
  flags: { json: toggle('print JSON') },
  operands: Infinity,
  agent: 'may',
  async run({ json }, names) {
    const machine = currentMachine()
    const findings = await examine(chosenHosts(names, machine), machine)
    const ok = allProtected(findings)
    if (json) printJson({ ok, findings })
    else print(...findingsView(findings), '', verdictOn(findings))
    return ok ? 0 : 1
  },
})
