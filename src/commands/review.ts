import { isatty } from 'node:tty'
import { listensTo } from '../engine/candidates.ts'
import type { ActiveProfile } from '../engine/context.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import { evaluateRules } from '../engine/evaluate.ts'
import { EMPTY_STATE } from '../engine/inquire.ts'
import { Failure, messageOf, UsageError } from '../failure.ts'
import { readInput } from '../hosts/stdio.ts'
import { liveContext } from '../pipeline/context.ts'
import { activeProfiles } from '../pipeline/profiles.ts'
import { type Layers, loadLayers } from '../rules/layers.ts'
import type { Rule } from '../rules/rule.ts'
import { mask } from '../secrets/mask.ts'
import { writeLog } from '../store/log.ts'
import type { Ask, Usage } from '../systemone/protocol.ts'
import { count, grouped, print, printJson, styled } from '../terminal/text.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: git diff main | xiangxin-hook review [--config FILE] [--profile NAME] [--json]

Judges the text on stdin, as {{text}}, with the rules whose event is Review. Exits 1 if a deny rule fires;
context rules only comment. Empty input passes. A review that could not be judged does not, whatever on_error says.

  --config FILE    use this rule file alone, and trust it
  --profile NAME   activate a profile
  --json           print the results as JSON, with the tokens used`

const MOST_MB = 64

interface Report {
  result: 'passed' | 'denied' | 'unjudged'
  /** Why some or all of it could not be judged. */
  problems: string[]
  rules: Pick<RuleTrace, 'rule' | 'outcome' | 'action' | 'message' | 'shadow' | 'answers'>[]
  usage: Usage & { requests: number; cached: number }
}

/** Throws unless all the rules that were meant to judge a review are in force. */
function assertComplete({ problems, waiting, groups }: Layers, profiles: ActiveProfile[]): void {
  if (problems.length > 0) throw new Failure(problems.map(({ message }) => message).join('\n'))
  const needed = waiting.filter(({ name, value }) => name === 'base_url' || (value as Rule).event?.includes('Review'))
  if (needed.length > 0) {
    const names = needed.map(({ name }) => name).join(', ')
    throw new Failure(`these wait for trust: ${names}. Run "xiangxin-hook trust --yes" first, or pass --config`)
  }
  const rules = groups.flatMap((group) => group.rules).filter((rule) => listensTo(rule, 'Review'))
  if (!rules.some(({ profile }) => !profile || profiles.some(({ name }) => name === profile)))
    throw new Failure('no rule in force has "event: Review"')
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
  const { env } = process
  const layers = await loadLayers({ env, cwd: process.cwd(), config, profiles })
  const live = liveContext(layers.place, env)
  assertComplete(layers, profiles)
  console.error(`Reviewing ${count(text.length, 'character')}…`)
  const event = { hook_event_name: 'Review', cwd: layers.place.cwd, text }
  const decision = await evaluateRules(event, layers.groups, {
    ...live,
    profiles,
    ask: live.ask && withProgress(live.ask),
  })
  const outcome = decision.action === 'deny' ? { action: decision.action, reason: decision.reason } : {}
  writeLog(layers.logs, { event, decision, outcome, profiles })
  return decision
}

function reportOn({ rules, requests }: Pick<Decision['trace'], 'rules' | 'requests'>, failures: string[] = []): Report {
  const acting = rules.filter(({ shadow }) => !shadow)
  const unknown = acting.filter(({ outcome, note }) => outcome === 'unknown' || note === EMPTY_STATE)
  const problems = [...failures, ...unknown.map(({ rule, note }) => `${rule}: ${note}`)]
  const isDenied = acting.some(({ outcome, action }) => outcome === 'fired' && action === 'deny')
  const sum = (key: keyof Usage) => requests.reduce((total, { usage }) => total + (usage?.[key] ?? 0), 0)
  const cached = requests.filter((request) => request.cached).length
  return {
    result: isDenied ? 'denied' : problems.length > 0 ? 'unjudged' : 'passed',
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
      input_tokens: sum('input_tokens'),
      output_tokens: sum('output_tokens'),
    },
  }
}

function show({ result, problems, rules, usage }: Report): void {
  for (const { rule, outcome, action, message, shadow } of rules) {
    if (outcome !== 'fired' || !(action || message)) continue
    const label = shadow
      ? styled('dim', 'shadow')
      : action === 'deny'
        ? styled('red', 'deny')
        : styled('cyan', 'comment')
    print([label, ` ${rule}`, message ? `: ${message}` : ''])
  }
  for (const problem of problems) print([styled('yellow', 'not judged'), ` ${problem}`])
  const verdict = { passed: 'passed', denied: 'failed', unjudged: 'could not be judged' }[result]
  const tokens = grouped(usage.input_tokens + usage.output_tokens)
  print(`The review ${verdict} (${count(usage.requests, 'request')}, ${tokens} tokens).`)
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseUsage(args, {
    config: { type: 'string' },
    profile: { type: 'string', multiple: true },
    json: { type: 'boolean' },
  })
  if (isatty(0)) throw new UsageError('pipe in the text to review')
  const { text, whole } = readInput(MOST_MB * 2 ** 20)
  const profiles = activeProfiles(process.env, values.profile)
  const nothing = { rules: [], requests: [] }
  let report: Report
  try {
    if (!whole) throw new Failure(`the text is past the limit of ${MOST_MB} MB`)
    report = reportOn(text.trim() ? (await judge(text, values.config, profiles)).trace : nothing)
  } catch (error) {
    report = reportOn(nothing, [mask(messageOf(error))])
  }
  if (values.json) printJson(report)
  else show(report)
  return report.result === 'passed' ? 0 : 1
}
