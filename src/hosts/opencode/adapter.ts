import { fieldsIn } from '../../base/data.ts'
import type { EventName, Fields, HookEvent } from '../../base/event.ts'
import { present, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput, withMcpAliases } from '../tools.ts'

/** Our name for each event that the plugin passes on. */
export const OPENCODE_EVENTS: Record<string, EventName> = {
  'tool.execute.before': 'PreToolUse',
  'tool.execute.after': 'PostToolUse',
  'chat.message': 'UserPromptSubmit',
  'session.idle': 'Stop',
}

const textParts = (parts: unknown): Fields[] =>
  Array.isArray(parts) ? parts.filter((part) => part?.type === 'text') : []
const joined = (parts: Fields[]): string => parts.map((part) => part.text).join('\n')

function promptFields(parts: Fields[], delegated: boolean): Fields {
  // Synthetic parts are OpenCode's own additions, such as an attached file, or a Stop reason of ours.
  const typed = parts.filter((part) => !part.synthetic)
  if (typed.length === 0 && parts.length > 0) return { prompt: joined(parts), prompt_origin: 'machine' }
  return { prompt: joined(typed), ...(delegated && { prompt_origin: 'delegated' }) }
}

/** OpenCode, through the plugin in `integrations/opencode`, which sends each handler's two arguments as they are. */
export const host: Host = {
  name: 'opencode',
  testedWith: '1.19.5',
  can: {
    PreToolUse: ['deny', 'rewrite'],
    PostToolUse: ['deny', 'context', 'replace'],
    UserPromptSubmit: ['deny', 'context'],
    Stop: ['deny'],
  },

  read({ input: sent, output: made, rootID, ...payload }) {
    const [input, output] = [fieldsIn(sent), fieldsIn(made)]
    const name = OPENCODE_EVENTS[String(payload.hook_event_name)] ?? payload.hook_event_name
    const delegated = rootID !== undefined && rootID !== input.sessionID
    // By the time a sub-agent is idle, its result has gone to the parent.
    if (name === 'Stop' && delegated) return undefined
    const event = readClaudeStyle(host, payload, {
      hook_event_name: name,
      session_id: rootID ?? input.sessionID,
      agent_id: delegated ? input.sessionID : undefined,
      tool_name: input.tool,
      tool_use_id: input.callID,
      tool_input: output.args ?? input.args,
      ...(name === 'PostToolUse' && { tool_response: output.output ?? output.content }),
      ...(name === 'UserPromptSubmit' && promptFields(textParts(output.parts), delegated)),
      ...(name === 'Stop' && { last_assistant_message: joined(textParts(output.parts)) }),
    } as HookEvent)
    return withMcpAliases(event, '_')
  },

  reply: ({ reason, context, input }, event) =>
    present({ refusal: reason, context, args: input && nativeInput(event, input) }),
}
