import { shortPath } from '../../base/paths.ts'
import { isCompanyFile } from '../../rules/load/company.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { mask } from '../../secrets/mask.ts'
import type { Departure } from '../runner/fallbacks.ts'
import { waitingLines } from '../runner/rules.ts'
import { groupedRules } from '../runner/run-case.ts'
import { actionText, FAILED, PASSED, WARNED } from '../runner/summary.ts'
import { paragraph } from '../terminal/table.ts'
import { bold, count, dim, styled, type Text } from '../terminal/text.ts'
import type { Note } from './notes.ts'

const MAX_NAMED = 6

/** How each rule file and log stands. `isNamed` is for one file that is checked alone. */
export function filesView(
  { groups, files, problems, waiting, place, logs }: Layers,
  unwritable: string[],
  isNamed: boolean,
): Text[] {
  const rulesIn = (source: string) => groups.find((group) => group.source === source)?.rules.length ?? 0
  const packs = groups.filter((group) => isBuiltIn(group) && group.rules.length > 0)
  const fileLines = [...new Set(files)].flatMap((file) => {
    const name = [bold(shortPath(file, place.home)), isCompanyFile(file) ? ' (company)' : '']
    const isShadow = groups.some(
      ({ source, rules }) => source === file && rules.length > 0 && rules.every((it) => it.shadow),
    )
    const own = problems.filter((problem) => problem.file === file)
    const parts = waiting.filter((part) => part.file === file)
    const meanwhile = own[0]?.hasFallback
      ? 'Its last version that loaded stays in force.'
      : 'Until it is fixed, calls that are not read-only need approval.'
    return [
      own.length > 0
        ? [FAILED, name, ' does not load']
        : [PASSED, name, `: ${count(rulesIn(file), 'rule')} in ${isShadow ? 'shadow' : 'force'}`],
      ...own.flatMap(({ message }) =>
        mask(message)
          .split('\n')
          .map((line) => ['  ', styled('red', line)]),
      ),
      ...(own.length > 0 && !isNamed ? paragraph(meanwhile, 2) : []),
      ...(isShadow && logs.length === 0
        ? paragraph([WARNED, 'no `log` is in force, so nothing records what they would do'], 2)
        : []),
      ...waitingLines(parts, 'off').flatMap((line) => paragraph([WARNED, line], 2)),
    ]
  })
  const packsText = `: ${count(groupedRules(packs).length, 'rule')} from ${packs.map(({ source, rules }) => (rules[0]?.shadow ? `${source} (shadow)` : source)).join(', ')}`
  return [
    ...(files.length > 0 ? fileLines : [dim('No rule file, so the defaults apply. `xiangxin-hook init` writes one.')]),
    ...(packs.length > 0 && problems.length === 0 ? paragraph([PASSED, bold('packs'), packsText], 0, 2) : []),
    ...unwritable.map((log) => [FAILED, `the log ${log} cannot be written`]),
  ]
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
