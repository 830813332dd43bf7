// What `rewrite` and `with` make of a call.
import type { Fields, HookEvent } from '../base/event.ts'
import { pathWithin } from '../base/paths.ts'
import { singleQuoted } from '../base/quote.ts'
import { renderText, renderValue, shown } from '../rules/language/template.ts'
import { mask } from '../secrets/mask.ts'
import type { TimedContext } from './context.ts'
import type { Fired, Trace } from './decision.ts'
import { type Match, substitute } from './substitute.ts'
import type { Trial } from './trial.ts'

const MAX_QUOTED_CHARS = 200

export interface Rewrite {
  /** The rules that take part. */
  rules: string[]
  /** The fields that change, if any can. */
  input?: Fields
  /** What stands in for the changes that could not be made. */
  stops: Fired[]
}

const shellQuoted = (value: unknown): string =>
  [value]
    .flat()
    .map((item) => singleQuoted(shown(item)))
    .join(' ')

/** The fields that a rule's `input` sets. In a new command, only the old command is code; all else is quoted. */
function rewrittenFields({ rule: { input = {} }, scope }: Trial): Fields {
  const fields = renderValue(input, scope) as Fields
  if (typeof input.command !== 'string') return fields
  const command = renderText(input.command, scope, (value, { path }) =>
    path[1] === 'command' ? shown(value) : shellQuoted(value),
  )
  return { ...fields, command }
}

function byInput(trial: Trial, event: HookEvent): Rewrite {
  const { id } = trial.rule
  const input = rewrittenFields(trial)
  const lacking = Object.keys(input).find((field) => event.tool_input?.[field] === undefined)
  if (!lacking) return { rules: [id], input, stops: [] }
  const message = `This call has no "${lacking}" to rewrite. Make it again so that it amounts to: ${JSON.stringify(input)}`
  return { rules: [id], stops: [{ rule: id, action: 'deny', message }] }
}

const wantedBy = ({ rule, scope }: Trial): string => mask(renderText(rule.with?.join(' ') ?? '', scope))

/** The agent can type a line again, but whether a script may run as it is, is for the user to say. */
function stopFor({ command, trial }: Match): Fired {
  const rule = trial.rule.id
  const wanted = wantedBy(trial)
  const found = mask([command.program, ...command.args].join(' ')).slice(0, MAX_QUOTED_CHARS)
  if (!command.source) {
    const message = `\`${found}\` cannot be rewritten where it stands. Make the call again with \`${wanted}\`.`
    return { rule, action: 'deny', message }
  }
  const source = pathWithin(command.source, trial.scope.root)
  const message = `${source} runs \`${found}\`, which cannot be rewritten there to use \`${wanted}\`.`
  return { rule, action: 'ask', message }
}

/** Of the rewrites that fired, the first applies. If that has `with`, so do all others that have it. */
export function rewriteBy(fired: [Trial, ...Trial[]], event: HookEvent, context: TimedContext): Rewrite {
  if (!fired[0].rule.with) return byInput(fired[0], event)
  const trials = fired.filter(({ rule }) => rule.with)
  const { line, missed } = substitute(trials, event, context)
  const input = line && line !== event.tool_input?.command ? { command: line } : undefined
  return { rules: trials.map(({ rule }) => rule.id), input, stops: missed.map(stopFor) }
}

/** Has each refusal that has `with` give the line to run instead. */
export function suggestLine(trials: Trial[], event: HookEvent, context: TimedContext, { rules }: Trace): void {
  const { line, missed } = substitute(trials, event, context)
  for (const trace of rules) {
    const trial = trials.find((it) => it.rule.id === trace.rule && it.group.source === trace.source)
    if (!trial || trace.outcome !== 'fired') continue
    const advice = missed.length > 0 ? `Use \`${wantedBy(trial)}\` instead.` : `Run this instead: ${line}`
    trace.message = `${trace.message ?? ''} ${advice}`.trimStart()
  }
}
