import { isatty } from 'node:tty'
import { Failure, messageOf, UsageError } from '../../base/failure.ts'
import { sum } from '../../base/lists.ts'
import { hasSelectors, listensTo } from '../../engine/candidates.ts'
import type { Decision, RuleTrace } from '../../engine/decision.ts'
import { evaluateRules } from '../../engine/evaluate.ts'
import { EMPTY_STATE } from '../../engine/inquire.ts'
import { liveContext } from '../../hook/context.ts'
import { activeProfiles } from '../../hook/profiles.ts'
import { readInput } from '../../hook/stdio.ts'
import type { ActiveProfile, Rule } from '../../rules/language/rule.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { mask } from '../../secrets/mask.ts'
import { writeLog } from '../../store/log.ts'
import type { Ask, Usage } from '../../systemone/protocol.ts'
import { defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { loadOrThrow } from '../runner/rules.ts'
import { count, dim, grouped, print, printJson, styled, type Text } from '../terminal/text.ts'

const FLAGS = {
  config: valued('FILE', 'use this rule file alone, and trust it'),
  profile: repeated('NAME', 'activate a profile'),
  json: toggle('print the results as JSON, with the tokens used'),
}

const MAX_MB = 64

const VERDICTS = { passed: 'passed', denied: 'failed', unjudged: 'could not be judged' }

/** The result of `review`, as `--json` prints it. */
interface ReviewReport {
  result: 'passed' | 'denied' | 'unjudged'
  /** Why some or all of it could not be judged. */
  problems: string[]
  rules: Pick<RuleTrace, 'rule' | 'outcome' | 'action' | 'message' | 'shadow' | 'answers'>[]
  usage: Usage & { requests: number; cached: number }
}

/** Throws unless all the rules that were meant to judge a review are in force. */
function assertComplete({ waiting, groups }: Layers, profiles: ActiveProfile[], isDiff: () => boolean): void {
  const needed = waiting.filter(({ name, value }) => name === 'base_url' || (value as Rule).event?.includes('Review'))
  if (needed.length > 0) {
    const names = needed.map(({ name }) => name).join(', ')
    throw new Failure(`these wait for trust: ${names}. Run "xiangxin-hook trust --yes" first, or pass --config`)
  }
  const rules = groups.flatMap((group) => group.rules).filter((rule) => listensTo(rule, 'Review'))
  const active = rules.filter(({ profile }) => !profile || profiles.some(({ name }) => name === profile))
  if (active.length === 0) throw new Failure('no rule in force has "event: Review"')
  const selective = active.find(hasSelectors)
  if (selective && !isDiff()) throw new Failure(`the rule ${selective.id} needs a unified diff, and this text is none`)
}

/** Counts the requests aloud, since a large diff takes a while. */
function withProgress(ask: Ask): Ask {
  let answered = 0
  return async (request, options) => {
    const result = await ask(request, options)
    if (++answered % 20 === 0) console.error(`${answered} requests done`)
    return result
  }
}

async function judge(text: string, config: string | undefined, profiles: ActiveProfile[]): Promise<Decision> {
  const layers = await loadOrThrow({ config, profiles })
  const live = liveContext(layers.place, process.env)
  console.error(`Reviewing ${count(text.length, 'character')}…`)
  const event = { hook_event_name: 'Review', cwd: layers.place.cwd, text }
  assertComplete(layers, profiles, () => live.effects(event).writes.length > 0)
  const ask = live.ask && withProgress(live.ask)
  const decision = await evaluateRules(event, layers.groups, { ...live, profiles, ask })
  const outcome = decision.action === 'deny' ? { action: decision.action, reason: decision.reason } : {}
  writeLog(layers.logs, { event, decision, outcome, profiles })
  return decision
}

function reportOn({ rules = [], requests = [], unfinished }: Partial<Decision['trace']>): ReviewReport {
  const acting = rules.filter(({ shadow }) => !shadow)
  const unknown = acting.filter(({ outcome, note }) => outcome === 'unknown' || note === EMPTY_STATE)
  const problems = [...unknown.map(({ rule, note }) => `${rule}: ${note}`), ...(unfinished ? [unfinished] : [])]
  const isDenied = acting.some(({ outcome, action }) => outcome === 'fired' && action === 'deny')
  const cached = requests.filter((request) => request.cached).length
  const undenied = problems.length > 0 ? 'unjudged' : 'passed'
  return {
    result: isDenied ? 'denied' : undenied,
    problems,
    rules: rules.map(({ rule, outcome, action, message, shadow, answers }) => ({
      rule,
      outcome,
      action,
      message,
      shadow,
      answers,
    })),
    usage: {
      requests: requests.length - cached,
      cached,
      input_tokens: sum(requests.map(({ usage }) => usage?.input_tokens ?? 0)),
      output_tokens: sum(requests.map(({ usage }) => usage?.output_tokens ?? 0)),
    },
  }
}

/** Judges the text on stdin with the Review rules. Empty text passes. */
async function review(config: string | undefined, profiles: ActiveProfile[]): Promise<ReviewReport> {
  try {
    const { text, whole } = readInput(MAX_MB * 2 ** 20)
    if (!whole) throw new Failure(`the text is past the limit of ${MAX_MB} MB`)
    return reportOn(text.trim() ? (await judge(text, config, profiles)).trace : {})
  } catch (error) {
    return { ...reportOn({}), result: 'unjudged', problems: [mask(messageOf(error))] }
  }
}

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
  const report = await review(flags.config, activeProfiles(process.env, flags.profile))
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
