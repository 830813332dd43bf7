import { type Fields, isFields } from '../base/event.ts'
import { noAnswers, serverWords } from './problem.ts'
import type { Answer, ModelResult, Question, SystemOneRequest, Usage } from './protocol.ts'

/** Room for rounding: servers send as few as two decimals. */
const SLACK = 0.01

const isWithin = (value: unknown, most: number): value is number =>
  typeof value === 'number' && value >= 0 && value <= most + SLACK

/** The answer, cut down to the fields that we know, if it fits the question. */
function readAnswer(question: Question, answer: unknown): Answer | undefined {
  if (!isFields(answer) || (answer.type ?? question.type) !== question.type) return undefined
  if (question.type === 'noul') return isWithin(answer.noul, 1) ? { type: 'noul', noul: answer.noul } : undefined

  const options = Object.keys(question.criteria)
  const { choice, score, probabilities, confidence } = answer
  const details: { probabilities?: Record<string, number>; confidence?: number } = {}
  if (probabilities != null) {
    const pairs = Object.entries(probabilities)
    if (!pairs.every(([option, p]) => options.includes(option) && isWithin(p, 1))) return undefined
    details.probabilities = Object.fromEntries(pairs)
  }
  if (isWithin(confidence, 1)) details.confidence = confidence
  if (question.type === 'score')
    return isWithin(score, options.length - 1) ? { type: 'score', score, ...details } : undefined
  return typeof choice === 'string' && options.includes(choice) ? { type: 'choice', choice, ...details } : undefined
}

const tokenCount = (value: unknown): number => (isWithin(value, Number.MAX_SAFE_INTEGER) ? value : 0)

/** Validates a reply against its request. */
export function readReply({ questions }: Pick<SystemOneRequest, 'questions'>, reply: unknown): ModelResult {
  if (!isFields(reply) || !isFields(reply.answers)) return { answers: {}, problem: noAnswers(reply) }
  const given = reply.answers
  const counts: Fields = isFields(reply.usage) ? reply.usage : {}
  const usage: Usage = {
    input_tokens: tokenCount(counts.input_tokens),
    output_tokens: tokenCount(counts.output_tokens),
  }
  if (counts.lacks_logprobs) usage.lacks_logprobs = true
  const cutQuestions = Array.isArray(counts.truncated_questions) && counts.truncated_questions.length > 0
  if (counts.truncated || reply.truncated || cutQuestions) {
    const message = 'the server read only part of the request; lower max_chars'
    return { answers: {}, usage, problem: { kind: 'content', message } }
  }
  const read = Object.entries(questions).map(([id, question]) => [id, readAnswer(question, given[id])] as const)
  const answers = Object.fromEntries(read.filter((pair): pair is [string, Answer] => pair[1] !== undefined))
  const missing = read.filter(([, answer]) => !answer).map(([id]) => `"${id}"`)
  if (missing.length === 0) return { answers, usage }
  const cause = typeof reply.detail === 'string' ? `: ${serverWords(reply.detail)}` : ''
  const message = `the reply has no valid answer to ${missing.join(', ')}${cause}`
  return { answers, usage, problem: { kind: 'outage', message } }
}
