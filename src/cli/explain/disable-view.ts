import { basename } from 'node:path'
import type { Disabled } from '../../rules/language/rule.ts'
import { paragraph } from '../terminal/table.ts'
import { dim, styled, type Text } from '../terminal/text.ts'
import type { Disables } from './disable.ts'

/** A YAML scalar, in quotes unless it is sure to be read as text. */
const scalar = (text: string): string =>
  /^(?:[a-z]{6}|[a-z]*[-/]|\.(?!inf$|nan$)[a-z]|~\/)[\w./-]*$/.test(text) ? text : JSON.stringify(text)

function entryText({ id, ...selectors }: Disabled): string {
  const parts = Object.entries(selectors).map(([key, value]) => {
    const items = [value].flat().map(scalar)
    return `, ${key}: ${items.length > 1 ? `[${items.join(', ')}]` : items}`
  })
  return parts.length > 0 ? `{id: ${scalar(id)}${parts.join('')}}` : scalar(id)
}

const line = (entries: Disabled[]): Text => styled('cyan', `disable: [${entries.map(entryText).join(', ')}]`)

/** The `disable` lines to paste: the narrow entries, and then the whole rules. */
export function disableView({ entries, packFile }: Disables): Text[] {
  if (entries.length === 0) return []
  const whole = line(entries.map(({ id }) => ({ id })))
  const switchOff = `To switch ${entries.length > 1 ? 'these rules' : 'this rule'} off`
  const file = packFile ? `the rule file that lists ${basename(packFile)} under packs` : '~/.xiangxin/hooks.yaml'
  const where = `add this to ${file}, or to the disable list that it has:`
  const isNarrow = entries.some((entry) => Object.keys(entry).length > 1)
  if (!isNarrow) return ['', ...paragraph(dim(`${switchOff}, ${where}`)), whole]
  return ['', ...paragraph(dim(`To exempt just this, ${where}`)), line(entries), dim(`${switchOff} altogether:`), whole]
}
