import { isAfterTool, isBeforeTool, isStop } from '../base/event.ts'
import { say } from '../base/language.ts'
import { fewPaths, nearPath } from '../base/paths.ts'
import { type Action, isRefusal, restricts } from '../rules/language/rule.ts'
import { type Placeholder, renderText, shown } from '../rules/language/template.ts'
import { mask } from '../secrets/mask.ts'
import type { RuleTrace } from './decision.ts'
import { sourceNote } from './sources.ts'
import { awaitsCheck, type Trial } from './trial.ts'

const MAX_QUOTED_CHARS = 8000

const clipped = (text: string): string =>
  text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text

function render({ rule, scope, language }: Trial, template: string): string {
  const show = (value: unknown, { path, filters }: Placeholder) => {
    const isBrief = (rule.builtIn || rule.then === 'ask') && path.join() === 'call,matched' && filters.length === 0
    if (isBrief) return fewPaths(value as string[], (it) => nearPath(it, scope.root, scope.home), language)
    return rule.then === 'replace' ? shown(value) : clipped(shown(mask(value)))
  }
  return renderText(template, scope, show)
}

const tidied = (text: string): string => mask(text).trimEnd().toWellFormed()

/** A stop also names the line of the script that it is about. */
function wordsOf(trial: Trial): Pick<RuleTrace, 'message' | 'advice'> {
  const { rule, run, scope, language } = trial
  const unstated = run?.failed ? `${rule.run?.[0]} ${say(language, 'failed:', '运行失败：')}\n${run.output}` : ''
  const message = tidied(rule.message === undefined ? unstated : render(trial, rule.message))
  const note = restricts(rule.then) ? sourceNote(trial, scope.root, language) : ''
  return {
    message: note ? `${message} ${note}`.trimStart() : message,
    advice: rule.advice && tidied(render(trial, rule.advice)),
  }
}

/** What a rule does when its condition stayed unknown. */
function actionOnError({ rule, group, event, problem }: Trial): Action | undefined {
  const name = event.hook_event_name
  // Sending the agent back would not bring the model back.
  if (!restricts(rule.then) || isStop(name)) return undefined
  const onError = rule.on_error ?? group.settings.on_error
  if (onError === 'deny') return 'deny'
  if (onError === 'ignore' && problem?.kind !== 'content') return undefined
  if (isBeforeTool(name)) return 'ask'
  return isAfterTool(name) || name === 'UserPromptSubmit' ? 'context' : undefined
}

function outcomeOf(trial: Trial): Pick<RuleTrace, 'outcome' | 'action' | 'message' | 'advice' | 'note' | 'problem'> {
  if (trial.skipped) return { outcome: 'skipped', note: trial.skipped }
  if (trial.truth === false) return { outcome: 'passed' }
  if (awaitsCheck(trial)) return { outcome: 'unknown', note: 'its program was not run' }
  if (trial.truth === true) return { outcome: 'fired', action: trial.rule.then, ...wordsOf(trial) }
  const problem = trial.problem ?? { kind: 'outage', message: 'the answer lacks a value that the condition needs' }
  const action = actionOnError(trial)
  const subject =
    action === 'context'
      ? `This could not be checked by the rule ${trial.rule.id}, so treat it with care: `
      : say(trial.language, 'This could not be judged: ', '无法判断这次调用：')
  return { outcome: 'unknown', action, message: action && subject + problem.message, note: problem.message, problem }
}

/** How a rule came out over all its views. */
export function conclude(trials: Trial[]): RuleTrace[] {
  const [{ rule, group }] = trials as [Trial]
  const traces = trials.map((trial): RuleTrace => {
    const { selection, state, answers, run, absent } = trial
    const { source, origin } = group
    const { id, shadow, when, builtIn } = rule
    const evidence = { selection, state, answers, run, absent }
    return { rule: id, source, origin, builtIn, shadow, when, ...outcomeOf(trial), ...evidence }
  })
  if (traces.length === 1) return traces
  const dissent = rule.then === 'allow' ? traces.find((trace) => trace.outcome !== 'fired') : undefined
  if (dissent) return [dissent]
  const telling = traces.filter((trace) => trace.outcome === 'fired' || trace.outcome === 'unknown')
  return telling.length > 0 ? telling : traces.slice(0, 1)
}

/** Whether a trial is sure to act, whatever is still to be found out. */
export const hasFired = (trial: Trial): boolean =>
  trial.truth === true && !trial.skipped && !trial.rule.shadow && !awaitsCheck(trial)

export const refuses = (trial: Trial): boolean => hasFired(trial) && isRefusal(trial.rule.then)
