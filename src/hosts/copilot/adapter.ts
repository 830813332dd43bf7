import { type Fields, type HookEvent, isFields } from '../../base/event.ts'
import { attempt } from '../../base/files.ts'
import { block, fromJsonText, permission, present, readClaudeStyle } from '../claude-style.ts'
import type { Host } from '../host.ts'
import { nativeInput, withMcpAliases } from '../tools.ts'

/** A hook listed under a camelCase event is not told which. The first of these fields that it gets decides. */
const EVENT_BY_FIELD = {
  hookName: 'PermissionRequest',
  toolResult: 'PostToolUse',
  errorContext: 'StopFailure',
  error: 'PostToolUseFailure',
  toolName: 'PreToolUse',
  prompt: 'UserPromptSubmit',
  stopReason: 'Stop',
  agentName: 'SubagentStart',
  source: 'SessionStart',
  reason: 'SessionEnd',
}

/** A hook listed under one of Claude Code's events gets Claude Code's name for the tool, but not for its arguments. */
const OWN_NAMES: Record<string, string> = {
  Bash: process.platform === 'win32' ? 'powershell' : 'bash',
  Read: 'view',
  Write: 'create',
  Edit: 'edit',
  Grep: 'grep',
  Glob: 'glob',
  Agent: 'task',
}

function toolFields(payload: Fields): Fields {
  const name = payload.tool_name ?? payload.toolName
  const input = payload.tool_input ?? payload.toolArgs ?? payload.toolInput
  const result = payload.tool_result ?? payload.toolResult
  const isPatch = name === 'Edit' && typeof input === 'string'
  return {
    tool_name: isPatch ? 'apply_patch' : (OWN_NAMES[String(name)] ?? name),
    // GitHub's reference gives `toolArgs` as JSON text.
    tool_input: fromJsonText(input),
    tool_response: isFields(result) ? (result.text_result_for_llm ?? result.textResultForLlm) : undefined,
  }
}

/** GitHub Copilot CLI, through its own hook files or a project's `.claude/settings.json`. Both give the same event. */
export const host: Host = {
  name: 'copilot',
  lacks: ['last_assistant_message'],
  testedWith: '1.0.102',
  can: {
    PreToolUse: ['allow', 'ask', 'deny', 'context', 'rewrite'],
    PermissionRequest: ['allow', 'ask', 'deny'],
    PostToolUse: ['deny', 'context', 'replace'],
    PostToolUseFailure: ['context'],
    UserPromptSubmit: ['deny', 'context'],
    Stop: ['deny'],
    SubagentStop: ['deny'],
    SessionStart: ['context'],
    SessionEnd: [],
  },

  read(payload, env) {
    const { toolName, toolArgs, toolInput, toolResult, tool_result, ...rest } = payload
    const name =
      payload.hook_event_name ?? Object.entries(EVENT_BY_FIELD).find(([key]) => payload[key] !== undefined)?.[1]
    const parent = payload.parent_agent_id
    // A sub-agent has a session of its own, whose Stop is followed by SubagentStop.
    if (name === 'Stop' && parent) return undefined
    const event = readClaudeStyle(host, rest, {
      ...toolFields(payload),
      hook_event_name: name as string,
      session_id: parent ?? payload.session_id ?? payload.sessionId,
      project_dir: env.COPILOT_PROJECT_DIR,
      timestamp: attempt(() => new Date(payload.timestamp as string | number).toISOString()),
      ...(name === 'UserPromptSubmit' && parent ? { prompt_origin: 'delegated' } : {}),
    } as Partial<HookEvent>)
    return withMcpAliases(event, name === 'PermissionRequest' ? '/' : '-')
  },

  reply(outcome, event) {
    const { action, reason, context: additionalContext, input } = outcome
    const name = event.hook_event_name
    if (name === 'PermissionRequest')
      return action === 'ask' ? undefined : present({ behavior: action, message: reason })
    if (name === 'PreToolUse')
      return present({ ...permission(outcome), additionalContext, modifiedArgs: input && nativeInput(event, input) })
    // Unlike a block, this keeps the context beside it.
    if (name === 'PostToolUse' && action)
      return present({ modifiedResult: { resultType: 'success', textResultForLlm: reason }, additionalContext })
    return present({ ...block(outcome), additionalContext })
  },
}
