import type { Fields, HookEvent } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'
import { withClaudeToolShape } from './tools.ts'

const TEXT_FIELDS = ['session_id', 'cwd', 'tool_name', 'prompt']

/** How hosts open the prompts that they write themselves. */
const MACHINE_PROMPT =
  /^\s*(<(task-notification|teammate-message|subagent_notification|hook_prompt)\b|Stop hook feedback:)/

/**
 * The event in a payload that uses Claude Code's field names, or nothing if the host's `can` does not list it.
 * `fields` are what the adapter has translated; they win over the payload's, and an undefined one removes it.
 */
export function readClaudeStyle(
  host: HostTraits,
  payload: Fields,
  fields: Partial<HookEvent> = {},
): HookEvent | undefined {
  // Some hosts of this shape, such as Crush, call the name `event`.
  const event = { hook_event_name: payload.event, ...payload, ...fields, host: host.name } as HookEvent
  const name = event.hook_event_name
  if (typeof name !== 'string') throw new Failure('the event has no hook_event_name')
  if (!Object.hasOwn(host.can, name)) return undefined
  for (const key of TEXT_FIELDS) {
    if (event[key] === null) event[key] = undefined
    if (event[key] !== undefined && typeof event[key] !== 'string') throw new Failure(`the event's ${key} is not text`)
  }
  if (name === 'PreToolUse' && !event.tool_name) throw new Failure('the event has no tool_name')
  if (name === 'PostToolUseFailure') event.tool_response ??= event.error
  if (name === 'UserPromptSubmit' && MACHINE_PROMPT.test(event.prompt ?? '')) event.prompt_origin = 'machine'
  return withClaudeToolShape(event)
}

/** The fields that have a value, or nothing if none has. Some hosts void a whole reply over one `null`. */
export function present(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value != null && value !== '')
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** A reply in Claude Code's form: `top` at the top level and `nested` in `hookSpecificOutput`, beside context and notice. */
export function claudeStyleReply(
  outcome: Outcome,
  eventName: string,
  top?: Fields,
  nested?: Fields,
): Fields | undefined {
  const specific = present({ ...nested, additionalContext: outcome.context })
  return present({
    ...top,
    systemMessage: outcome.notice,
    hookSpecificOutput: specific && { hookEventName: eventName, ...specific },
  })
}

/** The top-level fields that refuse, if the outcome has an action. */
export const block = ({ action, reason }: Outcome): Fields | undefined => action && { decision: 'block', reason }

/** The top-level fields that end the turn, if the outcome is to halt. */
export const halt = ({ action, reason }: Outcome): Fields | undefined =>
  action === 'halt' ? { continue: false, stopReason: reason } : undefined

/** The nested fields that give a verdict before a tool call. */
export const permission = ({ action, reason }: Outcome): Fields | undefined =>
  action && { permissionDecision: action === 'halt' ? 'deny' : action, permissionDecisionReason: reason }

/** The nested fields that answer a PermissionRequest. To `ask` is to leave it unanswered. */
export function approval({ action, reason }: Outcome): Fields | undefined {
  if (action === undefined || action === 'ask') return undefined
  if (action === 'allow') return { decision: { behavior: 'allow' } }
  return { decision: { behavior: 'deny', message: reason, ...(action === 'halt' && { interrupt: true }) } }
}

/** A prompt that may come as a list of parts. */
export const promptText = (prompt: unknown): unknown =>
  Array.isArray(prompt) ? prompt.flatMap((part) => part?.text ?? []).join('\n') : prompt

/** A value that may come as JSON text. */
export const fromJsonText = (value: unknown): unknown =>
  typeof value === 'string' ? (attempt(() => JSON.parse(value)) ?? value) : value
