import type { Rule } from '../rules/language/rule.ts'
import type { Answer, Question } from '../systemone/protocol.ts'
import type { Inquiry } from './requests.ts'

// The smallest limit among known servers.
const MAX_OPTIONS = 26

type Choice = Extract<Question, { type: 'choice' }>
type Send = (inquiries: Inquiry[]) => Promise<void>

const withOptions = (question: Choice, options: string[]): Choice => ({
  ...question,
  criteria: Object.fromEntries(options.map((option) => [option, question.criteria[option]])),
})

function bestOf(skills: string[], answer: Answer): string {
  const { choice, probabilities = {} } = answer as Extract<Answer, { type: 'choice' }>
  const score = (skill: string) => probabilities[skill] ?? Number(skill === choice)
  return skills.reduce((best, skill) => (score(skill) > score(best) ? skill : best))
}

/** The question with only the best skill of each group, once those are few enough. The rule's own options always stay. */
async function narrowed(inquiry: Inquiry, name: string, own: string[], send: Send): Promise<Choice | undefined> {
  const question = inquiry.questions[name] as Choice
  const room = MAX_OPTIONS - own.length
  let skills = Object.keys(question.criteria).filter((option) => !own.includes(option))
  if (skills.length <= room || room < 2) return undefined
  while (skills.length > room) {
    const count = Math.ceil(skills.length / room)
    const groups = Array.from({ length: count }, (_, group) => skills.filter((_, index) => index % count === group))
    const round = groups.map((group): Inquiry => {
      const questions = { [name]: withOptions(question, [...own, ...group]) }
      return { ...inquiry, questions, answers: {}, problem: undefined, part: undefined }
    })
    await send(round)
    if (round.some((it) => it.problem)) return undefined
    skills = groups.map((group, index) => bestOf(group, round[index]?.answers[name] as Answer))
  }
  return withOptions(question, [...own, ...skills])
}

/** Asks a rejected inquiry again in rounds, if it offered more skills than some servers take as options. */
export async function askAboutFewerSkills(inquiry: Inquiry, rule: Rule, send: Send): Promise<void> {
  const fewer: Record<string, Question> = {}
  for (const [name, { skills, criteria }] of Object.entries(rule.questions ?? {})) {
    const question = skills && (await narrowed(inquiry, name, Object.keys(criteria ?? {}), send))
    if (question) fewer[name] = question
  }
  if (Object.keys(fewer).length === 0) return
  Object.assign(inquiry, { questions: { ...inquiry.questions, ...fewer }, problem: undefined })
  await send([inquiry])
}
