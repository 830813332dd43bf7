// What a rule needs for a chat model, which was not trained on such questions: examples, and fitted thresholds.
import { DeadlinePassed } from '../base/deadline.ts'
import { Failure } from '../base/failure.ts'
import { withRegexes } from '../base/regex.ts'
import { PACK_SHOWN } from '../packs/compiled-questions.ts'
import { UNKNOWN } from '../rules/language/expression.ts'
import type { Example } from '../rules/language/rule.ts'
import { pinOf } from '../rules/validate/written.ts'
import type { Answer, Question, Shown } from '../systemone/protocol.ts'
import { findCandidates } from './candidates.ts'
import type { TimedContext } from './context.ts'
import type { GroupedRule } from './decision.ts'
import { readExample } from './examples.ts'
import { stateOf, windowsOf } from './state.ts'
import { openTrial, type Trial, weigh } from './trial.ts'

/** Of hits, and of misses. Each makes every request longer. */
const MAX_SHOWN = 8
const MAX_SHOWN_CHARS = 1000

/** Stands for all that a rule's probabilities depend on. */
export function fittedMark({ rule, group: { settings } }: GroupedRule): string {
  const { model = settings.model, state, questions, examples } = rule
  return pinOf({ server: settings.base_url, model, state, questions, examples })
}

/** Each answer that a model could be sure of. */
function sureAnswers(question: Question): [name: string, Answer][] {
  const { type } = question
  if (type === 'noul') return [true, false].map((yes) => [String(yes), { type, noul: Number(yes) }])
  const names = Object.keys(question.criteria)
  return names.map((name) => {
    const details = { probabilities: Object.fromEntries(names.map((it) => [it, Number(it === name)])), confidence: 1 }
    return [name, type === 'choice' ? { type, choice: name, ...details } : { type, score: Number(name), ...details }]
  })
}

/** The example as the rule would try it, if it would come to the model. */
async function trialOf(example: Example, { rule, group }: GroupedRule, real: TimedContext): Promise<Trial | undefined> {
  const { event, facts, run, userRequests } = await readExample(example, rule)
  const context = { ...real, facts, userRequests, readScript: () => undefined }
  const view = { event, effects: () => real.effects(event) }
  const alone = [{ ...group, rules: [rule], exemptions: undefined, exactCalls: undefined }]
  const [candidate] = await withRegexes(() => [...findCandidates(view, alone, context)].flat())
  if (!candidate) return undefined
  const trial = Object.assign(openTrial(candidate, context, {}), { run })
  await weigh([trial])
  return trial.truth === UNKNOWN ? trial : undefined
}

/** An example says only whether the rule fires. It shows a question's answer if that rules some answers out. */
async function answerShownBy(
  trial: Trial,
  id: string,
  question: Question,
  fires: boolean,
): Promise<string | undefined> {
  const fitting: string[] = []
  const answers = sureAnswers(question)
  for (const [name, answer] of answers) {
    trial.answers = { [id]: answer }
    await weigh([trial])
    if (trial.truth !== !fires) fitting.push(name)
  }
  return fitting.length < answers.length ? fitting[0] : undefined
}

/** The examples for each of a rule's questions: its pack's, or its own hits and misses in turn. */
export async function shownFor(grouped: GroupedRule, context: TimedContext): Promise<Record<string, Shown[]>> {
  const { builtIn, examples, questions = {} } = grouped.rule
  if (builtIn) return PACK_SHOWN
  const shown: Record<string, Shown[]> = {}
  for (let index = 0; index < 2 * MAX_SHOWN; index++) {
    const fires = index % 2 === 0
    const example = examples?.[fires ? 'hit' : 'miss']?.[index >> 1]
    const trial = example === undefined ? undefined : await trialOf(example, grouped, context).catch(unreadable)
    const [state] = trial ? windowsOf(stateOf(trial), Number.MAX_SAFE_INTEGER, 1).windows : []
    if (!trial || state === undefined || JSON.stringify(state).length > MAX_SHOWN_CHARS) continue
    for (const [id, question] of Object.entries(questions)) {
      const answer = await answerShownBy(trial, id, question, fires)
      if (answer !== undefined) shown[id] = [...(shown[id] ?? []), { state, answer }]
    }
  }
  // Examples that all have one answer would only teach the model to repeat it.
  return Object.fromEntries(
    Object.entries(shown).filter(([, list]) => list.some((it) => it.answer !== list[0]?.answer)),
  )
}

/** `test` reports an example that cannot be read. Here it is only left out. */
function unreadable(error: unknown): undefined {
  if (!(error instanceof Failure) || error instanceof DeadlinePassed) throw error
}
