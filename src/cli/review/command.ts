import { isatty } from 'node:tty'
import { UsageError } from '../../base/failure.ts'
import { activeProfiles } from '../../hook/profiles.ts'
import { readInput } from '../../hook/stdio.ts'
import { defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { count, dim, grouped, print, printJson, styled, type Text } from '../terminal/text.ts'
import { type ReviewReport, review, unjudgedReport } from './review.ts'

const FLAGS = {
  config: valued('FILE', 'use this rule file alone, and trust it'),
  profile: repeated('NAME', 'activate a profile'),
  json: toggle('print the results as JSON, with the tokens used'),
}

const MAX_MB = 64

const VERDICTS = { passed: 'passed', denied: 'failed', unjudged: 'could not be judged' }

function ruleView({ rule, outcome, action, message, shadow }: ReviewReport['rules'][number]): Text[] {
  if (outcome !== 'fired' || !(action || message)) return []
  const label = action === 'deny' ? styled('red', 'deny') : styled('cyan', 'comment')
  return [[shadow ? dim('shadow') : label, ` ${rule}`, message ? `: ${message}` : '']]
}

const reviewView = ({ result, problems, rules, usage }: ReviewReport): Text[] => [
  ...rules.flatMap(ruleView),
  ...problems.map((problem) => [styled('yellow', 'not judged'), ` ${problem}`]),
  `The review ${VERDICTS[result]} (${count(usage.requests, 'request')}, ${grouped(usage.input_tokens + usage.output_tokens)} tokens).`,
]

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  if (isatty(0)) throw new UsageError('pipe in the text to review')
  const { text, whole } = readInput(MAX_MB * 2 ** 20)
  const profiles = activeProfiles(process.env, flags.profile)
  const report = whole
    ? await review(text, flags.config, profiles)
    : unjudgedReport(`the text is past the limit of ${MAX_MB} MB`)
  if (flags.json) printJson(report)
  else print(...reviewView(report))
  return report.result === 'passed' ? 0 : 1
}

export const command = defineCommand({
  summary: 'judge text on stdin, as a CI gate',
  usage: ['git diff main | xiangxin-hook review [options]'],
  about: `Judges the text on stdin, as {{text}}, with the rules whose event is Review.
If it is a diff, their writes, deletes and adds select from it.
Exits 1 if a deny rule fires; context rules only comment. Empty input passes.
A review that could not be judged does not, whatever on_error says.`,
  flags: FLAGS,
  agent: 'may',
  run,
})
