import { restricts } from '../../rules/language/rule.ts'
import type { Draft, Warn } from './archon-hooks.ts'

/** The condition under which a call stands for Read. */
export const CODEX_READ = 'host == "codex" and "Bash" in event.tool_aliases and call.readonly'

export const CODEX_READ_NOTE = 'Codex has no Read tool, so there a shell command that only reads counts as Read'

const covers = ({ tools }: Draft, tool: string): boolean =>
  tools !== undefined && new RegExp(`^(?:${tools})$`).test(tool)

const stops = (draft: Draft, tool: string): boolean =>
  draft.event === 'PreToolUse' && restricts(draft.then) && covers(draft, tool)

const both = (first: string | undefined, second: string): string => (first ? `${first} and ${second}` : second)

/** Makes a node's rules mean the same on Codex: those against Bash spare its reads, and those for Read see them. */
export function withCodexReads(drafts: Draft[], note: Warn): Draft[] {
  const mayRead = !drafts.some((draft) => stops(draft, 'Read'))
  return drafts.flatMap((draft) => {
    if (mayRead && stops(draft, 'Bash')) {
      note(CODEX_READ_NOTE)
      return { ...draft, when: both(draft.when, `not (${CODEX_READ})`) }
    }
    if (!covers(draft, 'Read') || covers(draft, 'Bash')) return draft
    if (draft.then !== 'context' && !restricts(draft.then)) {
      note(`${draft.event} ${draft.then} for Read does nothing on Codex, which has no such tool`)
      return draft
    }
    note(CODEX_READ_NOTE)
    return [draft, { ...draft, tools: 'Bash', when: both(draft.when, CODEX_READ), reads: '/**' }]
  })
}
