import { type HookEvent, isFields } from '../../base/event.ts'
import { pathWithin } from '../../base/paths.ts'
import type { Decision, RuleTrace } from '../../engine/decision.ts'
import type { LogEntry } from '../../store/log.ts'
import { dim, type Style, styled, type Text } from '../terminal/text.ts'

const ACTION_STYLES: Record<string, Style> = {
  halt: 'red',
  deny: 'red',
  replace: 'magenta',
  rewrite: 'magenta',
  ask: 'yellow',
  allow: 'green',
  context: 'cyan',
  pass: 'dim',
}

/** Every word that `verdictOf` can give. */
export const VERDICT_WORDS = Object.keys(ACTION_STYLES)

export const styleOf = (action: string): Style => ACTION_STYLES[action] ?? 'plain'
export const actionText = (action: string): Text => styled(styleOf(action), action)

/** A decision in one word. */
export const verdictOf = ({ action, fired }: Decision): string =>
  action ?? (fired.some((it) => it.action === 'context') ? 'context' : 'pass')

/** The shadow rules that would have acted. */
export const shadowsOf = ({ trace }: Decision): RuleTrace[] => trace.rules.filter((rule) => rule.shadow && rule.action)

/** The rules' verdict, and what became of it if the host was told something else. */
export function verdictText({ decision, outcome, lifted }: LogEntry): Text {
  const verdict = verdictOf(decision)
  const shadow = shadowsOf(decision).find(({ action }) => action !== verdict)
  if (lifted) return [actionText(verdict), dim(` (${lifted})`)]
  if (outcome.action && outcome.action !== verdict) return [actionText(verdict), dim(' → '), actionText(outcome.action)]
  if (!shadow?.action) return actionText(verdict)
  return [verdict === 'pass' ? '' : [actionText(verdict), ', '], dim('shadow: '), actionText(shadow.action)]
}

/** The rules that acted, those behind the verdict first, and then the shadow rules. */
export function rulesText(decision: Decision): string {
  const leading = decision.fired.filter(({ action }) => action === decision.action)
  return [...new Set([...leading, ...decision.fired, ...shadowsOf(decision)].map(({ rule }) => rule))].join(', ')
}

/** The text that an event is mainly about. */
export function subjectOf(event: HookEvent): string {
  const input = isFields(event.tool_input) ? event.tool_input : {}
  const main = input.command ?? input.file_path ?? input.url ?? input.pattern ?? input.prompt ?? event.tool_input
  const subject = main ?? event.prompt ?? event.last_assistant_message ?? event.text ?? ''
  return typeof subject === 'string' ? subject : JSON.stringify(subject)
}

/** An event in one line. The commonest kind, a shell command about to run, gets the shortest form. */
export function eventText(event: HookEvent, maxChars = 1000): Text {
  const tool = typeof event.tool_input?.command === 'string' ? '$' : event.tool_name
  const kind = [event.hook_event_name === 'PreToolUse' ? '' : event.hook_event_name, tool].filter(Boolean).join(' ')
  const subject = subjectOf(event).slice(0, maxChars).toWellFormed()
  const isPath = event.tool_input?.file_path === subject
  return [dim(`${kind} `), isPath && event.cwd ? pathWithin(subject, event.cwd) : subject]
}

/** Local time: to the second for today, and to the minute with the date for other days. */
export function timeText(time: string, whole = false): string {
  const local = (date: Date) => new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON() ?? ''
  const text = local(new Date(time)).replace('T', ' ')
  if (whole) return text.slice(0, 19)
  return text.startsWith(local(new Date()).slice(0, 10)) ? text.slice(11, 19) : text.slice(5, 16)
}

export const msText = (ms: number): string => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`

export const PASSED: Text = { style: 'green', text: '✓ ' }
export const FAILED: Text = { style: 'red', text: '✗ ' }
export const WARNED: Text = { style: 'yellow', text: '! ' }
