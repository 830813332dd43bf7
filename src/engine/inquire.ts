import { UNKNOWN } from '../rules/language/expression.ts'
import { mask } from '../secrets/mask.ts'
import { contentProblem, type Question } from '../systemone/protocol.ts'
import type { Context, TimedContext } from './context.ts'
import type { GroupedRule, RequestTrace } from './decision.ts'
import { type Inquiry, sendAll } from './requests.ts'
import { askAboutFewerSkills } from './skill-rounds.ts'
import { stateOf, windowsOf } from './state.ts'
import { awaitsAnswers, decisiveFor, type Trial, weigh } from './trial.ts'

/** The note on a rule that had nothing to ask about. */
export const EMPTY_STATE = 'its state is empty'

const MAX_WINDOWS = 32
const MAX_REVIEW_WINDOWS = 512
/** Over all the files of a patch. */
const MAX_INQUIRIES_PER_RULE = 128

/** A rule's questions, with the skills that are found as options. Nothing if it wants skills, and there are none. */
async function questionsOf({ rule, group }: GroupedRule, context: Context) {
  const questions: Record<string, Question> = {}
  for (const [name, { skills, ...question }] of Object.entries(rule.questions ?? {})) {
    if (skills && question.type === 'choice') {
      const found = await context.skills(skills, group.confinedTo)
      if (Object.keys(found).length === 0) return undefined
      // The rule's own options come first, and keep their meaning.
      question.criteria = { ...question.criteria, ...mask(found), ...question.criteria }
    }
    questions[name] = question as Question
  }
  return questions
}

/** Works out what to ask, as one inquiry per window. */
async function prepareInquiries(trial: Trial, context: TimedContext): Promise<Inquiry[]> {
  const { group, event } = trial
  const settings = { ...group.settings, model: trial.rule.model ?? group.settings.model }
  const chat = settings.api === 'chat' ? await import('./chat-rules.ts') : undefined
  const asksInChinese = !chat && trial.rule.builtIn && settings.model.startsWith('xiangxin-')
  const rule = asksInChinese ? (await import('../rules/load/chinese.ts')).askedInChinese(trial.rule) : trial.rule
  if (chat && rule.then === 'allow' && !rule.shadow && !context.isFitted(chat.fittedMark(trial))) {
    const remedy = `run \`xiangxin-hook tune ${rule.id} --write\``
    trial.problem = contentProblem(`it approves nothing until it is fitted to ${settings.model}; ${remedy}`)
    return []
  }
  const questions = await questionsOf({ rule, group }, context)
  if (!questions) {
    trial.skipped = 'no skills were found'
    return []
  }
  const most = event.hook_event_name === 'Review' ? MAX_REVIEW_WINDOWS : MAX_WINDOWS
  const { windows, isWhole } = windowsOf(stateOf({ ...trial, rule }), settings.max_chars, most)
  if (windows.length === 0) trial.skipped = EMPTY_STATE
  if (!isWhole)
    trial.problem ??= contentProblem(
      `the text is past the limit of ${most} windows of ${settings.max_chars} characters`,
    )
  const part = windows.length > 1 ? 'window' : undefined
  const shown = await chat?.shownFor(trial, context)
  return windows.map((state) => ({ settings, state, questions, shown, answers: {}, part }))
}

/** Weighs each window's answers and keeps those that decide: `allow` needs every window, other rules any one. */
async function weighAnswers(trial: Trial, inquiries: Inquiry[]): Promise<void> {
  const decisive = decisiveFor(trial)
  const isPartial = trial.problem !== undefined
  let kept: [Inquiry, Trial['truth']] | undefined
  for (const inquiry of inquiries) {
    trial.answers = inquiry.answers
    await weigh([trial])
    if (trial.truth === true && inquiry.problem && awaitsAnswers(trial)) trial.truth = UNKNOWN
    if (trial.problem?.kind !== 'content') trial.problem = inquiry.problem ?? trial.problem
    if (!kept || trial.truth !== !decisive) kept = [inquiry, trial.truth]
    if (trial.truth === decisive) break
  }
  if (!kept) return
  const [{ state, answers }, truth] = kept
  Object.assign(trial, { state, answers, truth: isPartial && truth !== decisive ? UNKNOWN : truth })
}

async function send(asking: [Trial, Inquiry[]][], context: Context): Promise<RequestTrace[]> {
  const started = Date.now()
  const isReview = asking[0]?.[0].event.hook_event_name === 'Review'
  const inquiries = asking.flatMap(([, own]) => own)
  const requests = await sendAll(inquiries, context, isReview)
  const retries = asking.flatMap(([{ rule, group }, own]) => {
    const deadline = Math.min(context.deadline ?? Infinity, isReview ? Infinity : started + group.settings.timeout_ms)
    const sendMore = async (more: Inquiry[]) =>
      void requests.push(...(await sendAll(more, { ...context, deadline }, false)))
    return own.filter((it) => it.problem?.kind === 'content').map((it) => askAboutFewerSkills(it, rule, sendMore))
  })
  await Promise.all(retries)
  return requests
}

/** Asks the model what each rule's trials await, and weighs the answers. */
export async function inquire(byRule: Trial[][], context: TimedContext): Promise<RequestTrace[]> {
  const asking: [Trial, Inquiry[]][] = []
  for (const trials of byRule) {
    let count = 0
    for (const trial of trials) {
      if (count >= MAX_INQUIRIES_PER_RULE) {
        trial.problem = contentProblem(`the call is past the limit of ${MAX_INQUIRIES_PER_RULE} requests for one rule`)
        continue
      }
      const own = await prepareInquiries(trial, context)
      if (trials.length > 1) for (const inquiry of own) inquiry.part ??= 'file'
      asking.push([trial, own])
      count += own.length
    }
  }
  // A repository's questions go apart, so that they can neither spoil the user's requests nor hold them up.
  const users = asking.filter(([{ group }]) => !group.confinedTo)
  const projects = asking.filter(([{ group }]) => group.confinedTo)
  const requests = (await Promise.all([send(users, context), send(projects, context)])).flat()
  for (const [trial, own] of asking) await weighAnswers(trial, own)
  return requests
}
