import { type Fields, isBeforeTool } from '../event.ts'
import { holds, UNKNOWN } from '../rules/expression.ts'
import { stateTemplate } from '../rules/names.ts'
import { RegexLimit, withRegexes } from '../rules/regex.ts'
import {
  placeholdersIn,
  renderValue,
  solePlaceholder,
  type TemplateScope,
  valueOfPlaceholder,
} from '../rules/template.ts'
import { mask } from '../secrets/mask.ts'
import type { ModelProblem, Question } from '../systemone/protocol.ts'
import type { Candidate } from './candidates.ts'
import type { Context } from './context.ts'
import type { Inquiry } from './requests.ts'
import { type Evidence, scopeOf } from './scope.ts'
import { windowsOf } from './state.ts'

const RUN_TIMEOUT_MS = 120_000
const MOST_WINDOWS = 32
const MOST_REVIEW_WINDOWS = 512

/** A candidate on its way to an outcome. */
export interface Trial extends Candidate, Evidence {
  scope: TemplateScope
  truth: boolean | typeof UNKNOWN
  /** Why it was set aside. */
  skipped?: string
  problem?: ModelProblem
  /** One for each window of its state. */
  inquiries?: Inquiry[]
  state?: unknown
}

/** Evaluates the condition on the evidence so far. */
export async function weigh(trial: Trial): Promise<void> {
  const { condition } = trial.rule
  try {
    trial.truth = condition ? await withRegexes(() => holds(condition, trial.scope.lookup)) : true
  } catch (error) {
    if (!(error instanceof RegexLimit)) throw error
    trial.truth = UNKNOWN
    trial.problem = { kind: 'content', message: error.message }
  }
}

export function openTrial(candidate: Candidate, context: Context, facts: Fields): Trial {
  const trial = { ...candidate, absent: new Set(), truth: UNKNOWN } as Trial
  trial.scope = scopeOf(candidate, trial, context, facts)
  return trial
}

export const isOpen = (trial: Trial): boolean => trial.truth !== false && !trial.skipped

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
  await weigh(trial)
}

async function questionsOf({ rule, group }: Trial, context: Context): Promise<Record<string, Question> | undefined> {
  const questions: Record<string, Question> = {}
  for (const [name, { skills, ...question }] of Object.entries(rule.questions ?? {})) {
    if (skills && question.type === 'choice') {
      const found = await context.skills(skills, group.confinedTo)
      if (Object.keys(found).length === 0) return undefined
      question.criteria = { ...question.criteria, ...mask(found), ...question.criteria }
    }
    questions[name] = question as Question
  }
  return questions
}

/** Works out what to ask, as one inquiry per window. */
export async function prepareInquiries(trial: Trial, context: Context): Promise<Inquiry[]> {
  const { rule, group, event } = trial
  const questions = await questionsOf(trial, context)
  if (!questions) {
    trial.skipped = 'no skills were found'
    return []
  }
  const settings = { ...group.settings, model: rule.model ?? group.settings.model }
  const most = event.hook_event_name === 'Review' ? MOST_REVIEW_WINDOWS : MOST_WINDOWS
  const rendered = renderValue(stateTemplate(rule, event.hook_event_name), trial.scope)
  const { windows, isWhole } = windowsOf(rendered, settings.max_chars, most)
  if (windows.length === 0) trial.skipped = 'its state is empty'
  if (!isWhole)
    trial.problem = {
      kind: 'content',
      message: `the text is past the limit of ${most} windows of ${settings.max_chars} characters`,
    }
  trial.inquiries = windows.map((state) => ({ settings, state, questions, answers: {} }))
  return trial.inquiries
}

/** Weighs each window's answers and keeps those that decide: `allow` needs every window, other rules any one. */
export async function weighAnswers(trial: Trial): Promise<void> {
  const decisive = trial.rule.then !== 'allow'
  const isPartial = trial.problem !== undefined
  let kept: [Inquiry, Trial['truth']] | undefined
  for (const inquiry of trial.inquiries ?? []) {
    trial.answers = inquiry.answers
    await weigh(trial)
    if (trial.truth === true && inquiry.problem && awaitsAnswers(trial)) trial.truth = UNKNOWN
    if (trial.problem?.kind !== 'content') trial.problem = inquiry.problem ?? trial.problem
    if (!kept || trial.truth !== !decisive) kept = [inquiry, trial.truth]
    if (trial.truth === decisive) break
  }
  if (!kept) return
  const [{ state, answers }, truth] = kept
  Object.assign(trial, { state, answers, truth: isPartial && truth !== decisive ? UNKNOWN : truth })
}
