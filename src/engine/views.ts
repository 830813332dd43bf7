import { resolve } from 'node:path'
import type { HookEvent } from '../base/event.ts'
import { replacementsIn } from '../calls/edits.ts'
import type { Effects } from '../calls/effects.ts'
import { parsePatch } from '../shell/patch.ts'

/** An event, or one file of a patch as if it were edited alone. */
export interface View {
  event: HookEvent
  effects(): Effects
}

/** A patch as one view for each of its files. Any other call stays whole. */
export function viewsPerFile(whole: View, cwd: string): View[] {
  const { event } = whole
  const patch = event.tool_input?.patch
  const files = typeof patch === 'string' && !event.tool_input?.file_path ? parsePatch(patch) : []
  if (files.length === 0) return [whole]
  let written: Set<string> | undefined
  return files.flatMap(({ path, movedTo, added, removed }) =>
    (movedTo ? [path, movedTo] : [path]).map((name): View => {
      const file_path = resolve(cwd, name)
      return {
        event: {
          ...event,
          tool_input: { ...event.tool_input, file_path, content: added, new_string: added, old_string: removed },
        },
        effects() {
          const effects = whole.effects()
          written ??= new Set(effects.writes)
          // Behind a symlink the file has another name, and then the whole patch stands in for it.
          if (!written.has(file_path)) return effects
          return { ...effects, writes: [file_path], deletes: effects.deletes.filter((it) => it === file_path) }
        },
      }
    }),
  )
}

/** A list of edits to one file, as if it were a single edit. */
export function asOneEdit(view: View): View {
  const input = view.event.tool_input
  const edits = input?.edits || input?.edit ? replacementsIn(input) : []
  if (edits.length === 0) return view
  const new_string = edits.map(({ text }) => text).join('\n')
  const old_string = edits.map(({ old }) => old).join('\n')
  return { ...view, event: { ...view.event, tool_input: { content: new_string, ...input, new_string, old_string } } }
}
