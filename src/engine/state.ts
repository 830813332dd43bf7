import { stateTemplate } from '../rules/language/references.ts'
import { mapStrings, renderValue, shown } from '../rules/language/template.ts'
import { mask } from '../secrets/mask.ts'
import type { Trial } from './trial.ts'

// Masked before it becomes JSON text, whose escapes would hide where a secret starts.
const showMasked = (value: unknown): string => shown(typeof value === 'object' ? mask(value) : value)

/** The rule's state, filled in. */
export const stateOf = ({ rule, event, scope }: Trial): unknown =>
  renderValue(stateTemplate(rule, event.hook_event_name), scope, showMasked)

/** Drops empty fields at any depth. A value with nothing left gives `undefined`. */
function withoutEmpty(value: unknown): unknown {
  if (typeof value === 'string') return value.trim() ? value : undefined
  if (typeof value !== 'object' || value === null) return value ?? undefined
  const kept = Object.entries(value).flatMap(([key, item]) => {
    const left = withoutEmpty(item)
    return left === undefined ? [] : [[key.toWellFormed(), left] as const]
  })
  if (kept.length === 0) return undefined
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept)
}

/** The states to send for one rendered state: masked, well formed, and with long strings in overlapping windows. */
export function windowsOf(rendered: unknown, maxChars: number, maxWindows: number) {
  const kept = withoutEmpty(rendered)
  if (kept === undefined) return { windows: [], isWhole: true }
  // Masked whole, since a secret cut in two would no longer look like one.
  const state = mask(typeof kept === 'object' ? kept : String(kept))
  const stride = maxChars - Math.floor(maxChars / 5)
  const countFor = (text: string) => 1 + Math.max(0, Math.ceil((text.length - maxChars) / stride))
  let needed = 1
  mapStrings(state, (text) => {
    needed = Math.max(needed, countFor(text))
  })

  const count = Math.min(needed, maxWindows)
  const windows = Array.from({ length: count }, (_, index) =>
    mapStrings(state, (text) => {
      const own = countFor(text)
      // Of a text with too many windows, the first half come from its start and the others from its end.
      const position = own > count && index >= count / 2 ? own - count + index : Math.min(index, own - 1)
      const start = Math.min(position * stride, Math.max(0, text.length - maxChars))
      return text.slice(start, start + maxChars).toWellFormed()
    }),
  )
  return { windows, isWhole: needed <= maxWindows }
}
