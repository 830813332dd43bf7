// After a tool the old text is gone, so which lines were new is noted before it. Only their hashes are kept.
import { isAfterTool } from '../base/event.ts'
import { attempt, readIfPresent, shortHash } from '../base/files.ts'
import type { Effects } from '../calls/effects.ts'
import type { Rule } from '../rules/language/rule.ts'
import type { Delivery } from './delivery.ts'

export const watchesLines = (rule: Rule): boolean => rule.adds !== undefined && rule.event.some(isAfterTool)

const hashOf = (path: string, line: string): string => shortHash(`${path}\n${line.trim()}`)

const recordFor = ({ event }: Delivery, { writes }: Effects) =>
  `lines/${shortHash(event.tool_use_id ?? writes.join('\n'))}` as const

export function noteAddedLines(delivery: Delivery, effects: Effects): void {
  const hashes = effects.lines?.().flatMap(({ path, added }) => added.map((line) => hashOf(path, line)))
  if (hashes) attempt(() => delivery.conversation.write(recordFor(delivery, effects), { hashes }))
}

/** The effects of a call that has run, with the lines that were noted as new, if any were. */
export function withNotedLines(delivery: Delivery, effects: Effects): Effects {
  const { lines } = effects
  if (!lines || !isAfterTool(delivery.event.hook_event_name)) return effects
  function notedLines() {
    const noted = delivery.conversation.read(recordFor(delivery, effects))
    const hashes = new Set(noted?.hashes)
    return (lines?.() ?? []).map((file) => {
      if (!noted) return file
      const present = new Set([...file.added, ...(readIfPresent(file.path) ?? '').split(/\r?\n/)])
      return { ...file, added: [...present].filter((line) => hashes.has(hashOf(file.path, line))) }
    })
  }
  return { ...effects, lines: notedLines }
}
