import { groupBy } from '../../base/lists.ts'
import { shellWord } from '../../base/quote.ts'
import { neededEvents } from '../../hook/needed-events.ts'
import { unhookedEvents } from '../../hosts/on-demand.ts'
import { allProtected, type Finding, fail, note, ok, todo } from '../../install/finding.ts'
import { programFindings } from '../../install/program.ts'
import type { Machine, Setup } from '../../install/setup.ts'
import { versionOf } from '../../install/version.ts'
import { runningResidents, whyNoResident } from '../../resident/address.ts'
import type { Settings } from '../../rules/language/rule.ts'
import { isCompanyFile } from '../../rules/load/company.ts'
import { builtInPack, isBuiltIn } from '../../rules/load/groups.ts'
import { type Layers, loadLayers } from '../../rules/load/layers.ts'
import { clockTime, pausesAt } from '../../store/pause.ts'
import { checkModel } from '../../systemone/probe.ts'
import { describeRelay } from '../../systemone/relay/control.ts'
import { groupedRules, isInShadow } from '../runner/run-case.ts'
import { count } from '../terminal/text.ts'
import { diagnose } from './diagnose.ts'
import { SETUP_NAMES } from './setups.ts'

/** A finding, with the host or other subject that it is about. */
export type Diagnosis = Finding & { subject: string }

const NO_PACKS = 'the `recommended` packs are off, so nothing stops a dangerous command unless your own rules do'

function ruleFindings({ groups, files, problems, waiting, place }: Layers): Finding[] {
  const rules = groups.flatMap((group) => group.rules)
  const packs = groups
    .filter((group) => isBuiltIn(group) && group.rules.some((rule) => !rule.shadow))
    .map(({ source }) => source)
  const sources = [
    ...files.map((file) => (isCompanyFile(file) ? `${file} (company)` : file)),
    ...(packs.length > 0 ? ['the built-in packs'] : []),
  ]
  const findings = [
    rules.length > 0
      ? ok(`${count(rules.length, 'rule')} from ${sources.join(', ')}`)
      : fail('no rule is in force', 'Add rules, or remove `packs: []`.'),
    ...problems.map(({ message }) => fail(message, 'Correct the file, then run `xiangxin-hook check`.')),
  ]
  for (const { source } of groups.filter((group) => !isBuiltIn(group) && isInShadow(group)))
    findings.push(note(`${source} is in shadow, so its rules only log`, 'To enforce them, remove `shadow`.'))
  const recommended = builtInPack('recommended').packs ?? []
  if (rules.length > 0 && !recommended.some((name) => packs.includes(name)))
    findings.push(note(NO_PACKS, 'To have them, take `packs: []` or their `disable` out of your rule file.'))
  for (const [file, parts] of groupBy(waiting, (part) => part.file)) {
    const names = parts.map(({ name }) => name)
    findings.push(todo(`${file}: waits for trust: ${names.join(', ')}`, 'Run `xiangxin-hook trust`.'))
  }
  const { until, rules: paused } = pausesAt(place)
  for (const { rule, until } of paused)
    findings.push(
      note(
        `${rule} is paused here until ${clockTime(until)}`,
        `To end that, run \`xiangxin-hook pause ${shellWord(rule)} 0\`.`,
      ),
    )
  if (until)
    findings.push(todo(`paused until ${clockTime(until)}, so no test call was sent`, 'Run `xiangxin-hook pause 0`.'))
  return findings
}

async function modelFinding(home: string, settings: Settings): Promise<Finding> {
  const { endpoint, keySource, ms, lacksLogprobs, problem } = await checkModel(home, process.env, settings)
  if (problem)
    return todo(`model rules are off: ${problem}`, 'Run `xiangxin-hook login`, or correct `base_url` or `model`.')
  const relay =
    settings.relay === false ? 'the relay is off' : await describeRelay(home, process.env, settings.base_url)
  const text = `${settings.model} at ${endpoint} answered in ${ms} ms (${relay})`
  if (lacksLogprobs)
    return note(`${text}, with no logprobs, so each probability is 0 or 1`, 'Thresholds need a server that gives them.')
  if (keySource !== 'XIANGXIN_API_KEY') return ok(text)
  return note(`${text}, with a key from the environment, which some hosts drop`, 'Run `xiangxin-hook login`.')
}

/** One request for each endpoint and model that some rule asks. */
async function modelFindings({ groups, place }: Layers): Promise<Finding[]> {
  const asked = groupedRules(groups)
    .filter(({ rule }) => rule.questions)
    .map(({ rule, group: { settings } }) => ({ ...settings, model: rule.model ?? settings.model }))
  if (asked.length === 0) return [ok('no rule asks a model, so no key is needed')]
  const distinct = new Map(asked.map((it) => [[it.model, it.base_url, it.api, it.relay === false].join(), it]))
  return Promise.all([...distinct.values()].map((settings) => modelFinding(place.home, settings)))
}

function residentFinding({ allowsResident, place }: Layers): Finding {
  const obstacle = allowsResident ? whyNoResident() : 'a rule file says `resident: false`'
  if (obstacle) return ok(`the resident judge is off: ${obstacle}`)
  const pids = runningResidents(place.home)
  return ok(`the resident judge ${pids.length > 0 ? `is running as process ${pids.join(', ')}` : 'starts when needed'}`)
}

async function hostFindings(setup: Setup, machine: Machine, layers: Layers): Promise<Finding[]> {
  const unhooked = await unhookedEvents(setup.name, neededEvents(layers), layers.place, machine.env)
  return [...(await diagnose(setup, machine)), ...(unhooked?.warning ? [todo(unhooked.warning)] : [])]
}

/** All findings for the hosts, then those for the rules and the model. */
export async function examine(setups: Setup[], machine: Machine): Promise<Diagnosis[]> {
  const about = (subject: string) => (findings: Finding[]) => findings.map((finding) => ({ subject, ...finding }))
  const fix = `Name one: \`xiangxin-hook install HOST\`, with ${SETUP_NAMES.join(', ')}.`
  const none = about('hosts')(setups.length > 0 ? [] : [fail('no agent was found on this machine', fix)])
  const layers = await loadLayers({ env: machine.env, cwd: process.cwd() })
  // Asking a host for its version blocks this process, so that is done before any test with a time limit starts.
  for (const setup of setups) versionOf(setup, machine)
  const parts = setups.map((setup) => hostFindings(setup, machine, layers).then(about(setup.name)))
  const [model, ...hosts] = await Promise.all([modelFindings(layers).then(about('model')), ...parts])
  return [
    ...none,
    ...hosts.flat(),
    ...about('program')([...programFindings(machine), residentFinding(layers)]),
    ...about('rules')(ruleFindings(layers)),
    ...model,
  ]
}

/** All the findings in one sentence. */
export function verdictOn(findings: Finding[]): string {
  if (!allProtected(findings)) return 'Not fully protected: see the fixes above.'
  return findings.some(({ text }) => text === NO_PACKS) ? 'Only your own rules are in force.' : 'Protected.'
}
