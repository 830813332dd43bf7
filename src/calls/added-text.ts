// What an event brings in, as opposed to what it takes away.
import type { HookEvent } from '../base/event.ts'
import { lineChangesFrom, replacementsIn } from '../shell/edits.ts'

/** A text without the lines that its diff removes or only shows as context. */
function withoutOldLines(text: string): string {
  const start = text.search(/^(?:@@|\*\*\* (?:Update|Delete) File)/m)
  return start < 0 ? text : text.slice(0, start) + text.slice(start).replace(/^[- ].*/gm, '')
}

/** The parts of an event in which a secret is new. An edit's result repeats the old text, so it does not count. */
export function addedBy({ tool_input: input = {}, tool_response, prompt, text }: HookEvent): unknown[] {
  const patch = typeof input.patch === 'string' ? input.patch : undefined
  if (patch) return [withoutOldLines(patch)]
  const edits = replacementsIn(input).filter(({ old }) => old !== undefined)
  if (edits.length === 0) return [input, tool_response, prompt, text && withoutOldLines(text)]
  const changes = lineChangesFrom(
    edits.map((edit) => ({ ...edit, path: '' })),
    () => undefined,
  )
  return changes.map(({ added }) => added.join('\n'))
}
