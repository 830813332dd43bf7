import { Failure, UsageError } from '../../base/failure.ts'
import { loosens, type Rule } from '../../rules/language/rule.ts'
import { type Threshold, thresholdsOf } from '../../rules/language/thresholds.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { defineCommand, type Given, toggle, valued } from '../command.ts'
import { skippedLines } from '../log/logs.ts'
import { MAX_REQUESTS_FLAG, rateLimitedAsk } from '../runner/rate-limited-ask.ts'
import { playbackFor } from '../runner/recorded.ts'
import { CONFIG_FLAG, findRule, loadIncludingUntrusted } from '../runner/rules.ts'
import { PASSED, shortPath } from '../runner/summary.ts'
import { paragraph } from '../terminal/table.ts'
import { print, printJson, warn } from '../terminal/text.ts'
import { evidenceFor } from './evidence.ts'
import { measure, rangeOf } from './measure.ts'
import { recommend, rowAt, sweep } from './recommend.ts'
import { type Tuning, tuningJson, tuningView } from './view.ts'
import { writeThreshold } from './write-threshold.ts'

const FLAGS = {
  on: valued('NAME|N', 'which threshold, if there are several: risk.p.deny, or 2'),
  write: toggle('put the recommended number into the rule file'),
  ...MAX_REQUESTS_FLAG,
  ...CONFIG_FLAG,
  json: toggle('print JSON'),
}

function chooseThreshold({ id, condition, questions = {} }: Rule, on: string | undefined): Threshold {
  const all = thresholdsOf(condition, Object.keys(questions))
  if (all.length === 0)
    throw new Failure(`the rule ${id} has no threshold: its \`when\` compares no answer with a number`)
  const [chosen, rival] = all.filter(({ name }, index) => on === undefined || on === name || on === String(index + 1))
  if (chosen && !rival) return chosen
  const choices = all.map(({ name, operator, value }, index) => `\n  --on ${index + 1}  ${name} ${operator} ${value}`)
  throw new UsageError(`choose one of the thresholds of ${id}:${choices.join('')}`)
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const [id, file] = positionals
  if (!id) throw new UsageError('tune needs the id of a rule')
  const layers = await loadIncludingUntrusted(flags.config)
  const { home } = layers.place
  const grouped = findRule(id, layers)
  const { rule, group } = grouped
  const threshold = chooseThreshold(rule, flags.on)
  if (flags.write && isBuiltIn(group)) {
    throw new Failure(`${id} is built in. To change it, copy it into your rule file and add it to \`disable\``)
  }

  const skipped = skippedLines()
  const labelled = evidenceFor(grouped, {
    real: layers.place,
    file,
    isDraft: flags.config !== undefined,
    onSkip: skipped.onSkip,
  })
  skipped.end()
  const model = rateLimitedAsk(home, flags)
  const ask = playbackFor(grouped, model.ask)
  const outcomes = await Promise.all(
    labelled.map(async (it) => ({ it, outcome: await measure(it, grouped, threshold, ask) })),
  ).finally(model.end)
  const cases = outcomes.flatMap(({ it, outcome }) => (typeof outcome === 'string' ? [] : { ...it, ...outcome }))
  const unjudged = outcomes.flatMap(({ it, outcome }) =>
    typeof outcome === 'string' ? { name: it.name, reason: outcome } : [],
  )

  // A sum of probabilities could reach 2, but is drawn only as far as it goes.
  const [low, most] = rangeOf(threshold.subject, rule)
  const reached = cases.reduce((top, { value = 0 }) => Math.max(top, Math.ceil(value)), 1)
  const high = threshold.subject.kind === 'name' ? most : reached
  const rows = sweep(cases, low, high)
  const advice = recommend(cases, rows, rule.then === 'allow')
  const tuning: Tuning = {
    ...grouped,
    threshold,
    cases,
    unjudged,
    range: [low, high],
    rows,
    now: rowAt(cases, threshold.value),
    advice,
  }

  const value =
    flags.write && advice.kind === 'recommended' && advice.threshold !== threshold.value ? advice.threshold : undefined
  if (!flags.json) print(...tuningView(tuning, flags.write ?? false))
  if (value !== undefined) writeThreshold(grouped, threshold, value)
  if (flags.json) printJson({ ...tuningJson(tuning), requests: model.sent(), written: value !== undefined })
  else if (value !== undefined)
    print(...paragraph([PASSED, `Changed ${threshold.value} to ${value} in ${shortPath(group.source, home)}`], 0, 2))
  if (value !== undefined && group.confinedTo && loosens(rule))
    warn('the changed rule is off until you run `xiangxin-hook trust`')
  return advice.kind === 'recommended' ? 0 : 1
}

export const command = defineCommand({
  summary: "pick a rule's threshold from evidence",
  usage: ['tune RULE [CASES.jsonl] [options]'],
  about: `Shows how each threshold would do on the rule's examples, on the events that you
labelled with \`log label\`, and on a file of cases, and recommends one.
A line of that file reads {"label": "hit", "command": "rm -rf data"}.
Exits 1 if it can recommend none.`,
  flags: FLAGS,
  operands: 2,
  agent: { asks: '--write' },
  run,
})
