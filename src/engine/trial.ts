import { type Fields, isBeforeTool } from '../event.ts'
import { holds, UNKNOWN } from '../rules/expression.ts'
import { RegexLimit, withRegexes } from '../rules/regex.ts'
import { placeholdersIn, solePlaceholder, type TemplateScope, valueOfPlaceholder } from '../rules/template.ts'
import type { Candidate } from './candidates.ts'
import type { Context } from './context.ts'
import { type Evidence, scopeOf } from './scope.ts'

const RUN_TIMEOUT_MS = 120_000

/** A candidate on its way to an outcome. */
export interface Trial extends Candidate, Evidence {
  scope: TemplateScope
  truth: boolean | typeof UNKNOWN
  /** It may not even apply, so nothing can settle it. */
  isUnsure: boolean
  /** Why it was set aside. */
  skipped?: string
  state?: unknown
}

function weighNow(trial: Trial): void {
  const { condition } = trial.rule
  try {
    if (!trial.isUnsure) trial.truth = condition ? holds(condition, trial.scope.lookup) : true
  } catch (error) {
    if (!(error instanceof RegexLimit)) throw error
    trial.truth = UNKNOWN
    trial.problem = { kind: 'content', message: error.message }
  }
}

/** Evaluates each condition on the evidence so far. */
export const weigh = (trials: Trial[]): Promise<void> => withRegexes(() => trials.forEach(weighNow))

export function openTrial(candidate: Candidate, context: Context, facts: Fields): Trial {
  const { rule, group, event, effects, selection, problem } = candidate
  const trial = {
    rule,
    group,
    event,
    effects,
    selection,
    problem,
    truth: UNKNOWN,
    isUnsure: problem !== undefined,
  } as Trial
  trial.scope = scopeOf(candidate, trial, context, facts)
  return trial
}

const isOpen = (trial: Trial): boolean => trial.truth !== false && !trial.skipped && !trial.isUnsure

export const awaitsCheck = (trial: Trial): boolean => isOpen(trial) && trial.rule.run !== undefined && !trial.run

/** Whether answers could still change the outcome, or are the very text that the rule adds. */
export function awaitsAnswers(trial: Trial): boolean {
  const { questions, then, message, input } = trial.rule
  if (!questions || !isOpen(trial) || awaitsCheck(trial)) return false
  if (trial.truth === UNKNOWN) return true
  const quotes = then === 'context' || then === 'replace' || then === 'rewrite'
  return quotes && placeholdersIn([message, input]).some(({ path }) => Object.hasOwn(questions, path[0] ?? ''))
}

function argumentsFor(template: string, scope: TemplateScope): string[] {
  const placeholder = solePlaceholder(template)
  if (!placeholder) return [template]
  const isPath = placeholder.filters.length > 0 || /path|dir/.test(placeholder.path.at(-1) ?? '')
  return [valueOfPlaceholder(placeholder, scope) ?? []].flat().map((value) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value)
    return isPath && text.startsWith('-') ? `./${text}` : text
  })
}

/** Runs the rule's program, if it has all its arguments and there is a way to. */
export async function runCheck(trial: Trial, context: Context): Promise<void> {
  const { rule, event, scope, selection } = trial
  const argv = (rule.run ?? []).map((template) => argumentsFor(template, scope))
  const empty = argv.findIndex((values) => values.length === 0)
  if (empty >= 0) trial.skipped = `${rule.run?.[empty]} is empty`
  else if (rule.shadow && !rule.then) trial.skipped = 'in shadow, a program that only acts is not run'
  if (trial.skipped || !context.run) return
  const cwd = (isBeforeTool(event.hook_event_name) && selection?.commands[0]?.cwd) || scope.root
  const timeoutMs = Math.min(rule.run_timeout_ms ?? RUN_TIMEOUT_MS, (context.deadline ?? Infinity) - Date.now())
  trial.run = await context.run(argv.flat(), { cwd, stdin: JSON.stringify(event), timeoutMs })
  await weigh([trial])
}
