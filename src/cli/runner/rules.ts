import { Failure, UsageError } from '../../base/failure.ts'
import { didYouMean } from '../../base/suggest.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { packExamples } from '../../packs/compiled-examples.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import { tunedRules } from '../../rules/language/thresholds.ts'
import { builtInPack, isBuiltIn, PACK_NAMES } from '../../rules/load/groups.ts'
import { type LayerOptions, type Layers, loadLayers } from '../../rules/load/layers.ts'
import type { PinnedPart } from '../../rules/load/untrusted.ts'
import { assertKnown, valued } from '../command.ts'
import { warn } from '../terminal/text.ts'
import { groupedRules } from './run-case.ts'

export const CONFIG_FLAG = { config: valued('FILE', 'use this rule file alone') }

/** The rules in force here, whether or not they load. */
export function layersHere(options: Partial<LayerOptions>): Promise<Layers> {
  if (options.config === '') throw new UsageError('--config needs a file')
  return loadLayers({ env: process.env, cwd: process.cwd(), ...options })
}

/** The rules in force. A file that does not load is an error, since its older version is not what the user means. */
export async function loadOrThrow(options: Partial<LayerOptions>): Promise<Layers> {
  const layers = await layersHere(options)
  if (layers.problems.length > 0) throw new Failure(layers.problems.map(({ message }) => message).join('\n'))
  return layers
}

/** Names the parts that await trust. `absent` is the word for those with no trusted version. */
export function waitingLines(waiting: PinnedPart[], absent: string): string[] {
  return [false, true].flatMap((hasFallback) => {
    const names = waiting.filter((part) => part.hasFallback === hasFallback).map(({ name }) => name)
    const state = hasFallback ? 'as last trusted' : absent
    return names.length > 0 ? [`${state} until you run \`xiangxin-hook trust\`: ${names.join(', ')}`] : []
  })
}

export function warnOfUntrusted({ waiting }: Layers): void {
  for (const line of waitingLines(waiting, 'left out')) warn(line)
}

/** The rules in force and those awaiting trust, to try without acting. An untrusted `base_url` still gets nothing. */
export async function loadIncludingUntrusted(config: string | undefined): Promise<Layers> {
  const trusted = await loadOrThrow({ config, reached: 'all' })
  if (trusted.waiting.length === 0) return trusted
  const { groups } = await loadOrThrow({ config, reached: 'all', untrusted: true })
  const settingsOf = ({ source }: RuleGroup) =>
    (trusted.groups.find((it) => it.source === source) ?? (trusted.groups[0] as RuleGroup)).settings
  return { ...trusted, groups: groups.map((group) => ({ ...group, settings: settingsOf(group) })) }
}

/** Built-in packs and those that they list, whole and with their examples, under the user's settings. */
export function packGroups(names: string[], { groups }: Layers): RuleGroup[] {
  const examples = packExamples()
  const wanted = new Set(names)
  const found: RuleGroup[] = []
  for (const source of wanted) {
    assertKnown('pack', source, PACK_NAMES)
    const { packs = [], rules } = builtInPack(source)
    for (const name of packs) wanted.add(name)
    const { settings } = groups.find((group) => group.source === source) ?? (groups[0] as RuleGroup)
    const tuned = tunedRules({ source, rules }, settings.thresholds)
    const withExamples = tuned.map((rule) => ({ ...rule, examples: examples[rule.id] }))
    found.push({ source, origin: 'pack', settings, rules: withExamples })
  }
  return found
}

/** The one rule with this id, among the user's own or else the built-in packs'. */
export function findRule(id: string, layers: Layers): GroupedRule {
  const own = groupedRules(layers.groups.filter((group) => !isBuiltIn(group)))
  const all = [...own, ...groupedRules(packGroups(PACK_NAMES, layers))]
  const [found, other] = all.filter(({ rule }) => rule.id === id)
  const ids = all.map(({ rule }) => rule.id)
  if (!found) throw new Failure(`no rule has the id "${id}".${didYouMean(id, ids)}`)
  if (other && !isBuiltIn(other.group)) {
    throw new Failure(
      `both ${found.group.source} and ${other.group.source} have a rule "${id}". Choose one with --config`,
    )
  }
  return found
}

/** The rule file that was named as an argument or by `--config`. */
export function fileArgument(flag: string | undefined, argument: string | undefined): string | undefined {
  if (flag !== undefined && argument !== undefined) throw new UsageError('give FILE or --config, not both')
  return flag ?? argument
}
