import { examine, verdictOn } from '../hosts/setup/examine.ts'
import { allProtected } from '../hosts/setup/finding.ts'
import { chosenHosts, SETUP_NAMES } from '../hosts/setup/index.ts'
import { currentSite } from '../hosts/setup/site.ts'
import { print, printJson } from '../terminal/text.ts'
import { findingsView } from '../views/setup.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook doctor [HOST…] [--json]

Tests that each agent on this machine is protected. Sends a harmless call that
must be denied through each installed command line, and checks the host's
version and consent, settings that switch hooks off, double installs, the rules
and their trust, the key and the endpoint. Each finding comes with its fix.
Exits 1 if something is unprotected.

Hosts:
${SETUP_NAMES.join(', ')}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseUsage(args, { json: { type: 'boolean' } }, Infinity)
  const site = currentSite()
  const findings = await examine(chosenHosts(positionals, site), site)
  const ok = allProtected(findings)
  if (values.json) printJson({ ok, findings })
  else print(...findingsView(findings), '', verdictOn(findings))
  return ok ? 0 : 1
}
