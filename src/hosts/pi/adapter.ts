import { type Fields, isFields } from '../../base/event.ts'
import { present, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** pi's `edit` takes a list. A single replacement is brought to the top, where other hosts have it. */
function unlisted(input: Fields): Fields {
  const { edits, ...rest } = input
  return Array.isArray(edits) && edits.length === 1 && isFields(edits[0]) ? { ...rest, ...edits[0] } : input
}

const listed = ({ oldText, newText, ...rest }: Fields): Fields =>
  newText === undefined ? rest : { ...rest, edits: [{ oldText, newText }] }

/** pi, through the extension in `integrations/pi`, which sends Claude Code's field names. */
export const host: Host = {
  name: 'pi',
  testedWith: '1.11.0',
  can: {
    PreToolUse: ['ask', 'deny', 'rewrite', 'notice'],
    PostToolUse: ['deny', 'context', 'replace', 'notice'],
    PostToolUseFailure: ['deny', 'context', 'replace', 'notice'],
    UserPromptSubmit: ['deny', 'context', 'notice'],
    Stop: ['deny', 'notice'],
  },

  read(payload) {
    const { tool_name: tool, tool_input: input } = payload
    return readClaudeStyle(host, payload, tool === 'edit' && isFields(input) ? { tool_input: unlisted(input) } : {})
  },

  reply({ input, ...outcome }, event) {
    const changed = input && nativeInput(event, input)
    return present({ ...outcome, input: changed && event.tool_name === 'edit' ? listed(changed) : changed })
  },
}
