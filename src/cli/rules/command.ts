import { stringify } from 'yaml'
import type { Fields } from '../../base/event.ts'
import { shortPath } from '../../base/paths.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { type Rule, type RuleGroup, SELECTOR_KEYS } from '../../rules/language/rule.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { keysAt } from '../../rules/validate/schema.ts'
import { mask } from '../../secrets/mask.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { CONFIG_FLAG, findRule, loadIncludingUntrusted, loadOrThrow, warnOfUntrusted } from '../runner/rules.ts'
import { groupedRules } from '../runner/run-case.ts'
import { actionText } from '../runner/summary.ts'
import { tabulated } from '../terminal/table.ts'
import { bold, dim, print, printJson, type Text } from '../terminal/text.ts'

const FLAGS = { ...CONFIG_FLAG, json: toggle('print JSON') }

const LAYERS = ['company', 'user', 'project', 'built-in'] as const

function layerOf(group: RuleGroup): (typeof LAYERS)[number] {
  if (group.isCompany) return 'company'
  if (isBuiltIn(group)) return 'built-in'
  return group.confinedTo ? 'project' : 'user'
}

/** A rule as one would write it, without what was worked out from that. */
function writtenRule(rule: Rule): Fields {
  const entries = keysAt(['rules', 0]).map((key): [string, unknown] => {
    const value = rule[key as keyof Rule]
    return [key, Array.isArray(value) && value.length === 1 && key !== 'run' ? value[0] : value]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** What a rule is about, in a line: its message with no placeholders, or else what it looks for. */
function summaryOf(rule: Rule): string {
  const selectors = SELECTOR_KEYS.flatMap((key) => (rule[key] ? `${key} ${rule[key].join(', ')}` : []))
  const message = rule.message
    ?.replace(/^\{\{call\.risk\}\}/, 'This would lose unsaved work.')
    .replace(/ \{\{call\.risk\}\}| \(\{\{[^}]*\}\}\)/g, '')
    .replace('{{call.matched}}', 'PATH')
    .replace(/\{\{.*?\}\}/g, '…')
  return message ?? (selectors.join('; ') || (rule.when ?? rule.event.join(', ')))
}

function ruleRow(rule: Rule, { source, exemptions = [], exactCalls = [] }: RuleGroup): Text[] {
  const exempted = [...exemptions, ...exactCalls].filter(({ id }) => id === rule.id || id === source).length
  const notes = [
    rule.shadow && 'shadow',
    rule.profile && `profile ${rule.profile}`,
    exempted > 0 && `${exempted} exempt`,
  ]
  const note = notes.filter(Boolean).join(', ')
  return [rule.id, actionText(rule.then ?? 'run'), [dim(note && `(${note}) `), mask(summaryOf(rule))]]
}

function groupView(group: RuleGroup, home: string): Text[] {
  const rows = group.rules.map((rule) => ruleRow(rule, group))
  return [[bold(shortPath(group.source, home)), dim(`  (${layerOf(group)})`)], ...tabulated(rows, { indent: 2 }), '']
}

const asJson = ({ rule, group }: GroupedRule) => ({ ...writtenRule(rule), layer: layerOf(group), source: group.source })

async function list({ config, json }: Given<typeof FLAGS>): Promise<void> {
  const layers = await loadOrThrow({ config, reached: 'all' })
  const groups = LAYERS.flatMap((layer) => layers.groups.filter((it) => layerOf(it) === layer && it.rules.length > 0))
  warnOfUntrusted(layers)
  if (json) printJson(groupedRules(groups).map(asJson))
  else if (groups.length === 0) print('No rule is in force.')
  else print(...groups.flatMap((it) => groupView(it, layers.place.home)), dim('`xiangxin-hook rules RULE` prints one.'))
}

async function show(id: string, { config, json }: Given<typeof FLAGS>): Promise<void> {
  const layers = await loadIncludingUntrusted(config)
  const found = findRule(id, layers)
  const { rule, group } = found
  if (json) return printJson(asJson(found))
  const where = isBuiltIn(group)
    ? `the built-in pack ${group.source}`
    : `${shortPath(group.source, layers.place.home)}:${rule.line}`
  const isInForce = groupedRules(layers.groups).some((it) => it.rule.id === id)
  print(
    dim(`# From ${where.replaceAll('\n', ' ')}${isInForce ? '' : ', and not in force here'}`),
    stringify([writtenRule(rule)], { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd(),
  )
}

export const command = defineCommand({
  summary: 'list the rules in force, or print one',
  usage: ['rules [RULE]'],
  about: `Lists the rules in force here, by layer. Given a rule's id, it prints that rule
as YAML, ready to be copied under "rules" in a rule file.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  async run(flags, [id]) {
    await (id === undefined ? list(flags) : show(id, flags))
    return 0
  },
})
