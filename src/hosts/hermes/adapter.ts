import { isAbsolute } from 'node:path'
import { type EventName, type Fields, type HookEvent, isFields } from '../../base/event.ts'
import type { Environment } from '../../base/world.ts'
import { present, promptText, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput } from '../tools.ts'

/** Our name for each of hermes's events. */
export const HERMES_EVENTS: Record<string, EventName> = {
  pre_tool_call: 'PreToolUse',
  post_tool_call: 'PostToolUse',
  pre_llm_call: 'UserPromptSubmit',
  pre_verify: 'Stop',
}

/** The longest `timeout` that hermes accepts. */
export const MAX_SECONDS = 300

/** How hermes opens the turns that it starts itself. A skill's or a cron job's preamble leads a person's words. */
const NOTICE =
  /^\s*\[((IMPORTANT|SYSTEM): (Background process|Watch.pattern|MCP servers)|System: |ASYNC DELEGATION |Continuing toward )/

function promptFields({ user_message, platform }: Fields): Fields {
  const prompt = promptText(user_message)
  if (platform === 'subagent') return { prompt, prompt_origin: 'delegated' }
  return NOTICE.test(String(prompt)) ? { prompt, prompt_origin: 'machine' } : { prompt }
}

function fieldsOf(name: EventName | undefined, extra: Fields): Fields {
  if (name === 'UserPromptSubmit') return promptFields(extra)
  if (name !== 'Stop') return { tool_use_id: extra.tool_call_id, tool_response: extra.result }
  const { final_response, attempt, changed_paths } = extra
  return { last_assistant_message: final_response, stop_hook_active: Number(attempt) > 0, changed_paths }
}

/** The payload's `cwd` is that of hermes's process, while tools start here. Another backend's folder is not ours. */
function toolFolder({ TERMINAL_CWD: folder = '', TERMINAL_ENV: backend }: Environment): Fields {
  return isAbsolute(folder) && (!backend || backend === 'local') ? { cwd: folder } : {}
}

/** hermes's shell hooks. It has a reply that asks the user, but some versions discard that and run the tool. */
export const host: Host = {
  name: 'hermes',
  keepsDirectory: true,
  maxSeconds: MAX_SECONDS,
  testedWith: '0.19.0',
  can: { PreToolUse: ['deny', 'rewrite'], PostToolUse: [], UserPromptSubmit: ['context'], Stop: ['deny'] },

  read({ extra: sent, ...payload }, env) {
    const extra = isFields(sent) ? sent : {}
    const name = HERMES_EVENTS[String(payload.hook_event_name)]
    // hermes also reports the calls that it refused to run.
    if (name === 'PostToolUse' && extra.status === 'blocked') return undefined
    const fields = { ...fieldsOf(name, extra), ...toolFolder(env), hook_event_name: name ?? payload.hook_event_name }
    return readClaudeStyle(host, payload, fields as HookEvent)
  },

  reply({ action, reason, input, context }, event, payload) {
    if (action) return { action: event.hook_event_name === 'Stop' ? 'continue' : 'block', message: reason }
    if (!input) return present({ context })
    const args = nativeInput(event, input)
    if ('profile' in payload) return { action: 'modify', args }
    // A release too old to send its profile would ignore `modify`, and run the call unchanged.
    return {
      action: 'block',
      message: `xiangxin-hook: a rule changes this call. Repeat it with ${JSON.stringify(args)}`,
    }
  },
}
