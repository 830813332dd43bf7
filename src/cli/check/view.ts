import { shortPath } from '../../base/paths.ts'
import { isCompanyFile } from '../../rules/load/company.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { mask } from '../../secrets/mask.ts'
import type { Departure } from '../runner/fallbacks.ts'
import { waitingLines } from '../runner/rules.ts'
import { groupedRules, isInShadow } from '../runner/run-case.ts'
import { actionText, FAILED, PASSED, WARNED } from '../runner/summary.ts'
import { paragraph } from '../terminal/table.ts'
import { bold, count, dim, styled, type Text } from '../terminal/text.ts'
import type { Note } from './notes.ts'

const MAX_NAMED = 6

function fileView(file: string, { groups, problems, waiting, place, logs }: Layers, isNamed: boolean): Text[] {
  const name = [bold(shortPath(file, place.home)), isCompanyFile(file) ? ' (company)' : '']
  const group = groups.find(({ source }) => source === file)
  const isShadow = group !== undefined && isInShadow(group)
  const own = problems.filter((problem) => problem.file === file)
  const lines: Text[] = []
  if (own[0]) {
    const messages = own.flatMap(({ message }) => mask(message).split('\n'))
    lines.push([FAILED, name, ' does not load'], ...messages.map((line) => ['  ', styled('red', line)]))
    const meanwhile = own[0].hasFallback
      ? 'Its last version that loaded stays in force.'
      : 'Until it is fixed, calls that are not read-only need approval.'
    if (!isNamed) lines.push(...paragraph(meanwhile, 2))
  } else lines.push([PASSED, name, `: ${count(group?.rules.length ?? 0, 'rule')} in ${isShadow ? 'shadow' : 'force'}`])

  const parts = waiting.filter((part) => part.file === file)
  const warnings = waitingLines(parts, 'off')
  if (isShadow && logs.length === 0) warnings.unshift('no `log` is in force, so nothing records what they would do')
  return [...lines, ...warnings.flatMap((line) => paragraph([WARNED, line], 2))]
}

/** How each rule file and log stands. `isNamed` is for one file that is checked alone. */
export function filesView(layers: Layers, unwritable: string[], isNamed: boolean): Text[] {
  const lines = [...new Set(layers.files)].flatMap((file) => fileView(file, layers, isNamed))
  if (lines.length === 0) lines.push(dim('No rule file, so the defaults apply. `xiangxin-hook init` writes one.'))
  const packs = layers.groups.filter((group) => isBuiltIn(group) && group.rules.length > 0)
  if (packs.length > 0 && layers.problems.length === 0) {
    const names = packs.map((pack) => (isInShadow(pack) ? `${pack.source} (shadow)` : pack.source))
    const text = `: ${count(groupedRules(packs).length, 'rule')} from ${names.join(', ')}`
    lines.push(...paragraph([PASSED, bold('packs'), text], 0, 2))
  }
  return [...lines, ...unwritable.map((log) => [FAILED, `the log ${log} cannot be written`])]
}

/** What is valid, but may not do what was meant. */
export function notesView(notes: Note[], home: string): Text[] {
  return notes.flatMap(({ file, rule, message }) =>
    paragraph([WARNED, bold(rule ?? shortPath(file, home)), `: ${message}`], 0, 2),
  )
}

function departureView({ event, action, instead, hosts, rules }: Departure): Text[] {
  const own = rules.filter(({ group }) => !isBuiltIn(group)).map(({ rule }) => rule.id)
  const names = [
    ...own.slice(0, MAX_NAMED),
    ...(own.length > MAX_NAMED ? [`${own.length - MAX_NAMED} more`] : []),
    ...(rules.length > own.length ? [count(rules.length - own.length, 'pack rule')] : []),
  ]
  return [
    ...paragraph([actionText(action), ` on ${event} ${instead}`], 2),
    ...paragraph([bold(hosts.join(', ')), dim(`  (${names.join(', ')})`)], 4),
  ]
}

/** What hosts do in place of what the rules say. */
export function departuresView(departures: Departure[], isEveryHost: boolean): Text[] {
  if (departures.length === 0) return []
  const heading = [bold('Where hosts differ'), dim(isEveryHost ? '  (--host NAME shows one)' : '')]
  return ['', heading, ...departures.flatMap(departureView)]
}
