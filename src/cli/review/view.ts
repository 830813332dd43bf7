import { count, dim, grouped, styled, type Text } from '../terminal/text.ts'
import type { Report } from './review.ts'

const VERDICTS = { passed: 'passed', denied: 'failed', unjudged: 'could not be judged' }

function ruleView({ rule, outcome, action, message, shadow }: Report['rules'][number]): Text[] {
  if (outcome !== 'fired' || !(action || message)) return []
  const label = action === 'deny' ? styled('red', 'deny') : styled('cyan', 'comment')
  return [[shadow ? dim('shadow') : label, ` ${rule}`, message ? `: ${message}` : '']]
}

/** The screen of `review`. */
export const reviewView = ({ result, problems, rules, usage }: Report): Text[] => [
  ...rules.flatMap(ruleView),
  ...problems.map((problem) => [styled('yellow', 'not judged'), ` ${problem}`]),
  `The review ${VERDICTS[result]} (${count(usage.requests, 'request')}, ${grouped(usage.input_tokens + usage.output_tokens)} tokens).`,
]
