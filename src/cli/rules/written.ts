import type { Fields } from '../../base/event.ts'
import { type Rule, SELECTOR_KEYS } from '../../rules/language/rule.ts'
import { keysAt } from '../../rules/validate/schema.ts'

/** A rule as one would write it, without what was worked out from that. */
export function writtenRule(rule: Rule): Fields {
  const entries = keysAt(['rules', 0]).map((key): [string, unknown] => {
    const value = rule[key as keyof Rule]
    return [key, Array.isArray(value) && value.length === 1 && key !== 'run' ? value[0] : value]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** What a rule is about, in a line: its message with no placeholders, or else what it looks for. */
export function summaryOf(rule: Rule): string {
  const selectors = SELECTOR_KEYS.flatMap((key) => (rule[key] ? `${key} ${rule[key].join(', ')}` : []))
  const message = rule.message
    ?.replace(/^\{\{call\.risk\}\}/, 'This would lose unsaved work.')
    .replace(/ \{\{call\.risk\}\}| \(\{\{[^}]*\}\}\)/g, '')
    .replace('{{call.matched}}', 'PATH')
    .replace(/\{\{.*?\}\}/g, '…')
  return message ?? (selectors.join('; ') || (rule.when ?? rule.event.join(', ')))
}
