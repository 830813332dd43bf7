import { isDeepStrictEqual } from 'node:util'
import { Failure, messageOf } from '../../base/failure.ts'
import { attempt } from '../../base/files.ts'
import { assertInside, readSettings, writeSettings } from '../../install/settings-file.ts'
import { parseYaml } from '../../install/yaml-hooks.ts'
import { withItemIn, withReplaced } from '../../install/yaml-text.ts'
import type { Rule, RuleGroup } from '../../rules/language/rule.ts'
import { type Threshold, withThresholds } from '../../rules/language/thresholds.ts'
import { isCompanyFile } from '../../rules/load/company.ts'
import { loadConfigFile, parseConfig } from '../../rules/load/config.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { sameJson } from '../runner/logged.ts'
import type { Tuning } from './tuning.ts'

/** The file whose settings govern a built-in pack: the first that names it, the user's before a project's. */
function governing(pack: string, { groups, files }: Layers): RuleGroup {
  const own = groups.filter(({ source, isCompany }) => files.includes(source) && !isCompany)
  const ordered = [...own.filter((it) => !it.confinedTo), ...own.filter((it) => it.confinedTo)]
  return ordered.find(({ source }) => loadConfigFile(source).packs?.includes(pack)) ?? (groups[0] as RuleGroup)
}

/** The rule file that `--write` changes for a group's rules. */
export function fileToWrite(group: RuleGroup, layers: Layers): RuleGroup {
  const isEnforced = layers.groups.find(({ source }) => source === group.source)?.isCompany
  const file = isBuiltIn(group) ? governing(group.source, layers) : group
  if (isEnforced || isCompanyFile(file.source))
    throw new Failure(`${group.source} is set by your company's rules, which --write does not change`)
  if (file.confinedTo) assertInside(file.confinedTo, file.source)
  return file
}

/**
 * However the YAML is quoted, folded or aliased, the right place for a number is the one whose change alters that
 * condition and no other, so each place that holds the number is tried.
 */
function withNumber(text: string, source: string, rule: Rule, threshold: Threshold, value: number): string {
  const old = (rule.when as string).slice(threshold.literal.at, threshold.literal.end)
  const conditionsIn = (text: string) => parseConfig(text, source).rules.map((it) => [it.id, it.when])
  const before = conditionsIn(text)
  if (!before.some((it) => sameJson(it, [rule.id, rule.when])))
    throw new Failure(`${source} changed meanwhile. Run tune again`)
  const { when } = withThresholds(rule, [threshold], value)
  const wanted = before.map(([id, condition]) => [id, id === rule.id ? when : condition])

  const places: number[] = []
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + 1)) places.push(at)
  const ruleStart = text.split('\n', rule.line - 1).join('\n').length
  for (const at of [...places.filter((it) => it >= ruleStart), ...places.filter((it) => it < ruleStart)]) {
    const changed = text.slice(0, at) + String(value) + text.slice(at + old.length)
    const after = attempt(() => conditionsIn(changed))
    if (sameJson(after, wanted)) return changed
  }
  throw new Failure(
    `other rules share this condition through a YAML anchor, so ${source} is unchanged. Edit it by hand`,
  )
}

function withCondition(text: string, source: string, { rule, chosen }: Tuning, value: number): string {
  // From the last, so that the offsets of the others hold.
  const thresholds = chosen.thresholds.toSorted((a, b) => b.literal.at - a.literal.at)
  return thresholds.reduce((last, threshold, index) => {
    const soFar = withThresholds(rule, thresholds.slice(0, index), value)
    return withNumber(last, source, soFar, threshold, value)
  }, text)
}

function withThreshold(text: string, id: string, value: number): string {
  const old = parseYaml(text).getIn(['thresholds', id], true)
  if (old) return withReplaced(text, old, String(value))
  const item = { line: `${id}: ${value}`, inline: `"${id}": ${value}`, alone: JSON.stringify({ [id]: value }) }
  return withItemIn(text, 'thresholds', item)
}

/** The text with these thresholds, or nothing if its layout or aliases do not allow just that change. */
export function withThresholdsSetting(text: string, values: Record<string, number>): string | undefined {
  return attempt(() => {
    const edited = Object.entries(values).reduce((last, [id, value]) => withThreshold(last, id, value), text)
    const before = parseYaml(text).toJS()
    const wanted = { ...before, thresholds: { ...before?.thresholds, ...values } }
    return isDeepStrictEqual(parseYaml(edited).toJS(), wanted) ? edited : undefined
  })
}

/** Stores thresholds, by rule id: in the `thresholds` setting for built-in rules, and otherwise in the condition. */
export function writeThresholds({ source }: RuleGroup, tuning: Tuning, values: Record<string, number>): void {
  const text = readSettings(source)
  const changed = isBuiltIn(tuning.group)
    ? withThresholdsSetting(text, values)
    : withCondition(text, source, tuning, values[tuning.rule.id] as number)
  if (changed === undefined)
    throw new Failure(`${source} is unchanged because of its layout. Add: "thresholds": ${JSON.stringify(values)}`)
  try {
    writeSettings(source, changed, false)
  } catch (error) {
    throw new Failure(`${source} cannot be written: ${messageOf(error)}`)
  }
}
