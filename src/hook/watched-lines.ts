// After a tool the old text is gone, so the selectors of lines are tried before it, and the files that match are noted.
import { type Fields, type HookEvent, isAfterTool } from '../base/event.ts'
import { attempt, shortHash } from '../base/files.ts'
import { withRegexes } from '../base/regex.ts'
import { filesWithLine } from '../engine/content-selectors.ts'
import type { Context } from '../engine/context.ts'
import { LINE_KEYS, type Rule, type RuleGroup, selectsLines } from '../rules/language/rule.ts'
import type { Conversation } from './conversation.ts'

export const watchesLines = (rule: Rule): boolean => selectsLines(rule) && rule.event.some(isAfterTool)

const recordFor = ({ tool_use_id, tool_input }: HookEvent) =>
  `lines/${shortHash(tool_use_id ?? JSON.stringify(tool_input ?? {}))}` as const

export async function noteWatchedLines(
  conversation: Conversation,
  call: HookEvent,
  groups: RuleGroup[],
  context: Context,
): Promise<void> {
  const effects = context.effects(call)
  if (effects.writes.length === 0) return
  const facts: Fields = {}
  for (const rule of groups.flatMap(({ rules }) => rules).filter(watchesLines)) {
    for (const key of LINE_KEYS) {
      const regex = rule[key]
      // One that fails here is tried again after the tool, and reported then.
      if (regex) await withRegexes(() => filesWithLine(key, regex, effects, context, facts)).catch(() => {})
    }
  }
  attempt(() => conversation.write(recordFor(call), { facts }))
}

/** What was noted before a call that has now run. */
export const notedLines = (conversation: Conversation, event: HookEvent): Fields | undefined =>
  isAfterTool(event.hook_event_name) ? conversation.read(recordFor(event))?.facts : undefined
