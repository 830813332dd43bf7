import { diagnose } from '../hosts/setup/diagnose.ts'
import { chosenHosts, SETUP_NAMES } from '../hosts/setup/index.ts'
import type { Finding, Setup, Site } from '../hosts/setup/setup.ts'
import { currentSite } from '../hosts/setup/site.ts'
import { type Layers, loadLayers } from '../rules/layers.ts'
import { clockTime, pausedUntil } from '../store/pause.ts'
import { checkModel } from '../systemone/probe.ts'
import { table } from '../terminal/table.ts'
import { bold, count, print, printJson, type Style, styled, type Text } from '../terminal/text.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook doctor [HOST…] [--json]

Tests that each agent on this machine is protected. Sends a harmless call that must be denied through each installed
command line, and checks the host's consent, settings that switch hooks off, double installs, the rules and their
trust, the key and the endpoint. Each finding comes with its fix. Exits 1 if something is unprotected.

Hosts: ${SETUP_NAMES.join(', ')}`

/** A finding, with the host or other subject that it is about. */
export type Diagnosis = Finding & { subject: string }

const STYLES: Record<Finding['level'], Style> = { ok: 'green', note: 'cyan', todo: 'yellow', fail: 'red' }

function ruleFindings({ groups, files, problems, waiting, place }: Layers): Finding[] {
  const findings = problems.map(
    ({ message }): Finding => ({
      level: 'fail',
      text: message,
      fix: 'Correct the file, then run `xiangxin-hook check`.',
    }),
  )
  for (const file of new Set(waiting.map((part) => part.file))) {
    const names = waiting.filter((part) => part.file === file).map(({ name }) => name)
    findings.push({
      level: 'todo',
      text: `${file}: off until trusted: ${names.join(', ')}`,
      fix: 'Run `xiangxin-hook trust`.',
    })
  }
  const until = pausedUntil(place.home)
  if (until)
    findings.push({ level: 'todo', text: `paused until ${clockTime(until)}`, fix: 'Run `xiangxin-hook pause 0`.' })
  const rules = groups.flatMap((group) => group.rules)
  const sources = [...files, ...(groups.some(({ origin }) => origin === 'pack') ? ['the built-in packs'] : [])]
  if (rules.length > 0)
    return [{ level: 'ok', text: `${count(rules.length, 'rule')} from ${sources.join(', ')}` }, ...findings]
  return [{ level: 'fail', text: 'no rule is in force', fix: 'Add rules, or remove `packs: []`.' }, ...findings]
}

/** One request for each endpoint and model that some rule asks. */
async function modelFindings({ groups, place }: Layers): Promise<Finding[]> {
  const asked = groups.flatMap(({ rules, settings }) =>
    rules
      .filter((rule) => rule.questions)
      .map((rule) => ({ model: rule.model ?? settings.model, base_url: settings.base_url })),
  )
  if (asked.length === 0) return [{ level: 'ok', text: 'no rule asks a model, so no key is needed' }]
  const distinct = new Map(asked.map((settings) => [JSON.stringify(settings), settings])).values()
  const findings = Array.from(distinct, async (settings): Promise<Finding> => {
    const { endpoint, keySource, ms, problem } = await checkModel(place.home, process.env, settings)
    if (problem)
      return {
        level: 'todo',
        text: `model rules are off: ${problem}`,
        fix: 'Run `xiangxin-hook login`, or correct `base_url` or `model`.',
      }
    const text = `${settings.model} at ${endpoint} answered in ${ms} ms`
    if (keySource !== 'XIANGXIN_API_KEY') return { level: 'ok', text }
    return {
      level: 'note',
      text: `${text}, with a key from the environment, which some hosts drop`,
      fix: 'Run `xiangxin-hook login`.',
    }
  })
  return Promise.all(findings)
}

/** All findings for the hosts, then those for the rules and the model. */
export async function examine(setups: Setup[], site: Site): Promise<Diagnosis[]> {
  const about = (subject: string) => (findings: Finding[]) => findings.map((finding) => ({ subject, ...finding }))
  const fix = `Name one: \`xiangxin-hook install HOST\`, with ${SETUP_NAMES.join(', ')}.`
  const none = about('hosts')(
    setups.length > 0 ? [] : [{ level: 'fail', text: 'no agent was found on this machine', fix }],
  )
  const layers = await loadLayers({ env: site.env, cwd: process.cwd() })
  const parts = setups.map((setup) => diagnose(setup, site).then(about(setup.name)))
  const [model, ...hosts] = await Promise.all([modelFindings(layers).then(about('model')), ...parts])
  return [...none, ...hosts.flat(), ...about('rules')(ruleFindings(layers)), ...model]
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
