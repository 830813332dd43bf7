import { checkDeadline, DeadlinePassed, type Timed } from '../base/deadline.ts'
import type { Fields } from '../base/event.ts'
import { causeOf, isBug } from '../base/failure.ts'
import type { UserLanguage } from '../base/language.ts'
import { RegexLimit, withRegexes } from '../base/regex.ts'
import { holds, UNKNOWN } from '../rules/language/expression.ts'
import { placeholdersIn, type TemplateScope } from '../rules/language/template.ts'
import type { Candidate } from './candidates.ts'
import type { TimedContext } from './context.ts'
import { type Evidence, scopeOf } from './scope.ts'

/** A candidate on its way to an outcome. */
export interface Trial extends Candidate, Evidence {
  scope: TemplateScope
  timed: Timed
  language?: UserLanguage
  truth: boolean | typeof UNKNOWN
  /** It is not known whether the rule applies, so it stays unknown whatever its condition says. */
  isUnsure: boolean
  /** Why it was set aside. */
  skipped?: string
  state?: unknown
}

/** The truth that one part of a call settles for all of it: `allow` needs every part, other rules any one. */
export const decisiveFor = ({ rule }: Trial): boolean => rule.then !== 'allow'

function weighNow(trial: Trial): void {
  const { condition } = trial.rule
  if (trial.isUnsure) return
  try {
    if (condition) checkDeadline()
    const truth = condition ? holds(condition, trial.scope.lookup) : true
    trial.truth = trial.isScriptCut && truth !== decisiveFor(trial) ? UNKNOWN : truth
  } catch (error) {
    // A limit or a bug makes only this rule unknown. The other rules are still judged.
    if (!(error instanceof RegexLimit || error instanceof DeadlinePassed || isBug(error))) throw error
    trial.truth = UNKNOWN
    trial.problem = { kind: 'content', message: causeOf(error) }
  }
}

/** Evaluates each condition on the evidence so far. */
export const weigh = (trials: Trial[]): Promise<void> =>
  withRegexes(() => trials[0]?.timed(() => trials.forEach(weighNow)))

export function openTrial(candidate: Candidate, context: TimedContext, facts: Fields): Trial {
  const { timed, language } = context
  const trial = { ...candidate, timed, language, truth: UNKNOWN, isUnsure: candidate.problem !== undefined } as Trial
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
  return (
    quotes &&
    placeholdersIn([message, input, trial.rule.with]).some(({ path }) => Object.hasOwn(questions, path[0] ?? ''))
  )
}
