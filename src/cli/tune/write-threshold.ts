import { Failure, messageOf } from '../../base/failure.ts'
import { attempt } from '../../base/files.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { readSettings, writeSettings } from '../../install/settings-file.ts'
import { type Threshold, withThresholds } from '../../rules/language/thresholds.ts'
import { parseConfig } from '../../rules/load/config.ts'
import { sameJson } from '../runner/logged.ts'

/**
 * Changes one number in a rule's file. However the YAML is quoted, folded or aliased, the right place is the one
 * whose change alters that condition and no other, so each place that holds the number is tried.
 */
export function writeThreshold({ rule, group }: GroupedRule, threshold: Threshold, value: number): void {
  const { source } = group
  const when = rule.when as string
  const old = when.slice(threshold.literal.at, threshold.literal.end)
  const text = readSettings(source)
  const conditionsIn = (text: string) => parseConfig(text, source).rules.map((it) => [it.id, it.when])
  const before = conditionsIn(text)
  if (!before.some((it) => sameJson(it, [rule.id, when])))
    throw new Failure(`${source} changed meanwhile. Run tune again`)
  const wanted = before.map(([id, condition]) => [
    id,
    id === rule.id ? withThresholds(rule, [threshold], value).when : condition,
  ])

  const places: number[] = []
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + 1)) places.push(at)
  const ruleStart = text.split('\n', rule.line - 1).join('\n').length
  for (const at of [...places.filter((it) => it >= ruleStart), ...places.filter((it) => it < ruleStart)]) {
    const changed = text.slice(0, at) + String(value) + text.slice(at + old.length)
    const after = attempt(() => conditionsIn(changed))
    if (!sameJson(after, wanted)) continue
    try {
      writeSettings(source, changed, false)
      return
    } catch (error) {
      throw new Failure(`${source} cannot be written: ${messageOf(error)}`)
    }
  }
  throw new Failure(
    `other rules share this condition through a YAML anchor, so ${source} is unchanged. Edit it by hand`,
  )
}
