import { isatty } from 'node:tty'
import { review, unjudgedReport } from '../cases/review.ts'
import { UsageError } from '../failure.ts'
import { readInput } from '../hosts/stdio.ts'
import { activeProfiles } from '../pipeline/profiles.ts'
import { print, printJson } from '../terminal/text.ts'
import { reviewView } from '../views/review.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: git diff main | xiangxin-hook review [options]

Judges the text on stdin, as {{text}}, with the rules whose event is Review.
Exits 1 if a deny rule fires; context rules only comment. Empty input passes.
A review that could not be judged does not, whatever on_error says.

  --config FILE   use this rule file alone, and trust it
  --profile NAME  activate a profile
  --json          print the results as JSON, with the tokens used`

const MOST_MB = 64

export async function run(args: string[]): Promise<number> {
  const { values } = parseUsage(args, {
    config: { type: 'string' },
    profile: { type: 'string', multiple: true },
    json: { type: 'boolean' },
  })
  if (isatty(0)) throw new UsageError('pipe in the text to review')
  const { text, whole } = readInput(MOST_MB * 2 ** 20)
  const profiles = activeProfiles(process.env, values.profile)
  const report = whole
    ? await review(text, values.config, profiles)
    : unjudgedReport(`the text is past the limit of ${MOST_MB} MB`)
  if (values.json) printJson(report)
  else print(...reviewView(report))
  return report.result === 'passed' ? 0 : 1
}
