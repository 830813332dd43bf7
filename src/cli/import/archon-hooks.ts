import { type Fields, isAfterTool, isFields, isStop } from '../../base/event.ts'
import type { Action } from '../../rules/language/rule.ts'
import { placeholdersIn } from '../../rules/language/template.ts'
import { actionsOn } from '../../rules/validate/rule-problems.ts'
import { type ArchonEvent, type ArchonHook, MATCHED_FIELDS } from './archon-workflow.ts'

/** A rule, short of its id and profile. */
export interface Draft {
  event: ArchonEvent
  tools?: string
  runs?: string
  reads?: string
  when?: string
  then: Action
  message?: string
  input?: Fields
}

/** Tells the user of something that does not carry over as it is. */
export type Warn = (text: string) => void

/** A string as our expressions write it. */
export const literal = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`

/** Archon's texts are static, so nothing in them may read as a placeholder. */
function staticText(value: unknown): string | undefined {
  if (value == null || value === '') return undefined
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  return placeholdersIn(text).length > 0 ? text.replace(/\{(?=\{)/g, '{ ') : text
}

/** In a matcher plain names are exact, while a regex is unanchored. Our `tools` always matches the whole name. */
function scopeOf(event: ArchonEvent, matcher: ArchonHook['matcher']): { tools?: string; when?: string } {
  const field = MATCHED_FIELDS[event]
  if (!field || !matcher || matcher === '*') return {}
  const isExact = /^[\w|-]+$/.test(matcher)
  if (field === 'tool_name') return { tools: isExact ? matcher : `.*(?:${matcher}).*` }
  return { when: `event.${field} matches ${literal(isExact ? `^(?:${matcher})$` : matcher)}` }
}

/** One thing that a response does, with the field that asks for it. Without `then`, rules have nothing like it. */
type Effect = [field: string, then: Action | undefined, message?: unknown]

const VERDICTS = new Map<unknown, Action>([
  ['allow', 'allow'],
  ['approve', 'allow'],
  ['ask', 'ask'],
  ['deny', 'deny'],
  ['block', 'deny'],
  ['decline', 'deny'],
  ['cancel', 'deny'],
])

/** Fields that only qualify another, or change nothing for the model. */
const COMPANIONS = ['hookEventName', 'permissionDecisionReason', 'reason', 'stopReason', 'suppressOutput']

function effectsOf(event: ArchonEvent, { hookSpecificOutput: specific, ...general }: Fields): Effect[] {
  const fields: Fields = { ...general, ...(isFields(specific) ? specific : { hookSpecificOutput: specific }) }
  return Object.entries(fields).flatMap(([field, value]): Effect[] => {
    if (value == null || COMPANIONS.includes(field)) return []
    switch (field) {
      case 'permissionDecision':
        return [[field, VERDICTS.get(value), fields.permissionDecisionReason]]
      case 'action':
        return [[field, VERDICTS.get(value)]]
      case 'decision': {
        if (isFields(value)) {
          const { behavior, message, interrupt, ...rest } = value
          const others = Object.keys(rest).map((key): Effect => [`decision.${key}`, undefined])
          return [[field, interrupt ? 'halt' : VERDICTS.get(behavior), message], ...others]
        }
        // After a tool, Claude Code's block only adds its reason, where our deny would withhold the result.
        return [[field, value === 'block' && isAfterTool(event) ? 'context' : VERDICTS.get(value), fields.reason]]
      }
      case 'continue':
        return value === false ? [[field, 'halt', fields.stopReason]] : []
      case 'additionalContext':
      case 'systemMessage':
        // The only way to tell the model something on Stop is to send it back.
        return [[field, isStop(event) && fields.continue !== false ? 'deny' : 'context', value]]
      case 'updatedToolOutput':
      case 'updatedMCPToolOutput':
        return [[field, 'replace', value]]
      case 'updatedInput':
        return [[field, isFields(value) && placeholdersIn(value).length === 0 ? 'rewrite' : undefined, value]]
      default:
        return [[field, undefined]]
    }
  })
}

const CAVEATS: Partial<Record<Action, string>> = {
  allow: 'a marker never activates an allow; select the profile with XIANGXIN_HOOKS_PROFILE',
  rewrite: "its fields are merged into the call's input, and a call that lacks one of them is denied",
}

/** The rules that do what one entry of `hooks:` does. */
export function hookRules(event: ArchonEvent, { matcher, response }: ArchonHook, note: Warn): Draft[] {
  return effectsOf(event, response).flatMap(([field, then, value]): Draft[] => {
    const message = then === 'rewrite' ? undefined : staticText(value)
    const lacksText = !message && (then === 'context' || then === 'replace')
    if (!then || lacksText || !actionsOn(event).includes(then)) {
      note(`${event} ${field} is not carried over: rules have no equivalent`)
      return []
    }
    const { tools, when } = scopeOf(event, matcher)
    const caveats = [
      CAVEATS[then],
      isStop(event) && then === 'deny' && 'it sends the agent back once a turn; raise max_blocks for more',
      ['SessionStart', 'Setup'].includes(event) && 'it fires before the marker is seen; move it to UserPromptSubmit',
      message && typeof value === 'string' && message !== value && '"{{" became "{ {", as it would start a placeholder',
    ]
    for (const caveat of caveats) if (caveat) note(`${event} ${field}: ${caveat}`)
    const conditions = [
      when,
      // Our PostToolUse also sees failed calls.
      event === 'PostToolUse' && 'hook_event_name == "PostToolUse"',
      field === 'updatedMCPToolOutput' && 'event.tool_aliases matches "^mcp__"',
    ]
    const input = then === 'rewrite' ? (value as Fields) : undefined
    return [{ event, tools, when: conditions.filter(Boolean).join(' and ') || undefined, then, message, input }]
  })
}
