import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Departure, departuresOf, hostNamed } from '../cases/fallbacks.ts'
import { CONFIG_FLAG, fileArgument, isBuiltIn, layersHere } from '../cases/rules.ts'
import { groupedRules } from '../cases/run.ts'
import { HOSTS } from '../hosts/index.ts'
import type { Layers } from '../rules/layers.ts'
import { mask } from '../secrets/mask.ts'
import { attempt } from '../store/files.ts'
import { paragraph } from '../terminal/table.ts'
import { bold, count, dim, print, printJson, styled, type Text } from '../terminal/text.ts'
import { actionText, FAILED, PASSED, shortPath, WARNED } from '../views/summary.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook check [FILE] [options]

Validates the rules in force here, or one file. Lists the parts that await
trust, and what each host does in place of an action that it cannot take.
Exits 1 if a file does not load or a log cannot be written.

  --config FILE  the same as FILE
  --host NAME    report on this host only; may be repeated
  --json         print the findings as JSON`

const FLAGS = { ...CONFIG_FLAG, host: { type: 'string', multiple: true }, json: { type: 'boolean' } } as const
const MOST_NAMED = 6

/** The hook stays quiet when it cannot log, so this is where the user learns of it. */
function isWritable(log: string): boolean {
  let path = log
  while (!existsSync(path) && path !== dirname(path)) path = dirname(path)
  return (
    statSync(path).isDirectory() === (path !== log) && attempt(() => accessSync(path, constants.W_OK) ?? true) === true
  )
}

function filesView({ groups, files, problems, waiting, logs, place }: Layers, isNamed: boolean): Text[] {
  const rulesIn = (source: string) => groups.find((group) => group.source === source)?.rules.length ?? 0
  const packs = groups.filter((group) => isBuiltIn(group) && group.rules.length > 0)
  const fileLines = [...new Set(files)].flatMap((file) => {
    const name = bold(shortPath(file, place.home))
    const own = problems.filter((problem) => problem.file === file)
    const parts = waiting.filter((part) => part.file === file).map((part) => part.name)
    const meanwhile = own[0]?.hasFallback
      ? 'Its last version that loaded stays in force.'
      : 'Until it is fixed, calls that are not read-only need approval.'
    return [
      own.length > 0 ? [FAILED, name, ' does not load'] : [PASSED, name, `: ${count(rulesIn(file), 'rule')} in force`],
      ...own.flatMap(({ message }) =>
        mask(message)
          .split('\n')
          .map((line) => ['  ', styled('red', line)]),
      ),
      ...(own.length > 0 && !isNamed ? paragraph(meanwhile, 2) : []),
      ...(parts.length > 0
        ? paragraph([WARNED, `off until you run \`xiangxin-hook trust\`: ${parts.join(', ')}`], 2)
        : []),
    ]
  })
  const packsText = `: ${count(groupedRules(packs).length, 'rule')} from ${packs.map(({ source }) => source).join(', ')}`
  return [
    ...(files.length > 0 ? fileLines : [dim('No rule file, so the defaults apply. `xiangxin-hook init` writes one.')]),
    ...(packs.length > 0 && problems.length === 0 ? paragraph([PASSED, bold('packs'), packsText], 0, 2) : []),
    ...logs.filter((log) => !isWritable(log)).map((log) => [FAILED, `the log ${log} cannot be written`]),
  ]
}

function departureView({ event, action, instead, hosts, rules }: Departure): Text[] {
  const own = rules.filter(({ group }) => !isBuiltIn(group)).map(({ rule }) => rule.id)
  const names = [
    ...own.slice(0, MOST_NAMED),
    ...(own.length > MOST_NAMED ? [`${own.length - MOST_NAMED} more`] : []),
    ...(rules.length > own.length ? [count(rules.length - own.length, 'pack rule')] : []),
  ]
  return [
    ...paragraph([actionText(action), ` on ${event} ${instead}`], 2),
    ...paragraph([bold(hosts.join(', ')), dim(`  (${names.join(', ')})`)], 4),
  ]
}

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseUsage(args, FLAGS, 1)
  const hosts = flags.host?.flatMap((names) => names.split(',')).map(hostNamed) ?? HOSTS
  const config = fileArgument(flags.config, positionals[0])
  const layers = await layersHere({ config })
  const unwritable = layers.logs.filter((log) => !isWritable(log))
  const isOk = layers.problems.length === 0 && unwritable.length === 0
  const departures = layers.problems.length > 0 ? [] : await departuresOf(groupedRules(layers.groups), hosts)
  if (flags.json) {
    printJson({
      ok: isOk,
      files: layers.files,
      groups: layers.groups.map(({ source, origin, rules }) => ({ source, origin, rules: rules.map(({ id }) => id) })),
      errors: mask(layers.problems).map(({ file, message, hasFallback }) => ({
        file,
        message,
        last_good_in_force: hasFallback,
      })),
      unwritable_logs: unwritable,
      awaiting_trust: layers.waiting.map(({ file, name }) => ({ file, part: name })),
      fallbacks: departures.map((it) => ({ ...it, rules: it.rules.map(({ rule }) => rule.id) })),
    })
  } else {
    const heading =
      departures.length > 0
        ? ['', [bold('Where hosts differ'), dim(flags.host ? '' : '  (--host NAME shows one)')]]
        : []
    print(...filesView(layers, config !== undefined), ...heading, ...departures.flatMap(departureView))
  }
  return isOk ? 0 : 1
}
