import { diagnose } from '../hosts/setup/diagnose.ts'
import { chosenHosts, SETUP_NAMES } from '../hosts/setup/index.ts'
import type { Finding, Setup, Site } from '../hosts/setup/setup.ts'
import { currentSite } from '../hosts/setup/site.ts'
import { table } from '../terminal/table.ts'
import { bold, print, printJson, type Style, styled, type Text } from '../terminal/text.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook doctor [HOST…] [--json]

Tests that each agent on this machine is protected. Sends a harmless call that must be denied through each installed
command line, and checks the host's consent, settings that switch hooks off, double installs, the rules and their
trust, the key and the endpoint. Each finding comes with its fix. Exits 1 if something is unprotected.

Hosts: ${SETUP_NAMES.join(', ')}`

/** A finding, with the host or other subject that it is about. */
export type Diagnosis = Finding & { subject: string }

const STYLES: Record<Finding['level'], Style> = { ok: 'green', note: 'cyan', todo: 'yellow', fail: 'red' }

/** All findings for the hosts, then those for the rules and the model. */
export async function examine(setups: Setup[], site: Site): Promise<Diagnosis[]> {
  const about = (subject: string) => (findings: Finding[]) => findings.map((finding) => ({ subject, ...finding }))
  const fix = `Name one: \`xiangxin-hook install HOST\`, with ${SETUP_NAMES.join(', ')}.`
  const none = about('hosts')(
    setups.length > 0 ? [] : [{ level: 'fail', text: 'no agent was found on this machine', fix }],
  )
  const parts = [...setups.map((setup) => diagnose(setup, site).then(about(setup.name)))]
  return [...none, ...(await Promise.all(parts)).flat()]
}

/** The findings under their subjects, for the terminal. */
export function describe(findings: Diagnosis[]): Text[] {
  const rowsOf = ({ level, text, fix }: Finding): Text[][] => [
    [styled(STYLES[level], level.padEnd(4)), text],
    ...(fix ? [['', ['→ ', fix]]] : []),
  ]
  return [...new Set(findings.map(({ subject }) => subject))].flatMap((subject) => [
    bold(subject),
    ...table(findings.filter((finding) => finding.subject === subject).flatMap(rowsOf), { indent: 2, wraps: true }),
  ])
}

/** Whether no finding leaves anything unprotected. */
export const allProtected = (findings: Finding[]): boolean =>
  findings.every(({ level }) => level === 'ok' || level === 'note')

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseUsage(args, { json: { type: 'boolean' } }, Infinity)
  const site = currentSite()
  const findings = await examine(chosenHosts(positionals, site), site)
  const ok = allProtected(findings)
  if (values.json) printJson({ ok, findings })
  else print(...describe(findings), '', ok ? 'Protected.' : 'Not fully protected: see the fixes above.')
  return ok ? 0 : 1
}
