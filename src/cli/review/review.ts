import { Failure, messageOf } from '../../base/failure.ts'
import { hasSelectors, listensTo } from '../../engine/candidates.ts'
import type { Decision, RuleTrace } from '../../engine/decision.ts'
import { evaluateRules } from '../../engine/evaluate.ts'
import { EMPTY_STATE } from '../../engine/inquire.ts'
import { liveContext } from '../../hook/context.ts'
import type { ActiveProfile, Rule } from '../../rules/language/rule.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { mask } from '../../secrets/mask.ts'
import { writeLog } from '../../store/log.ts'
import type { Ask, Usage } from '../../systemone/protocol.ts'
import { loadOrThrow } from '../runner/rules.ts'
import { count } from '../terminal/text.ts'

/** The result of `review`, as `--json` prints it. */
export interface ReviewReport {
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
  const decision = await evaluateRules(event, layers.groups, {
    ...live,
    profiles,
    ask: live.ask && withProgress(live.ask),
  })
  const outcome = decision.action === 'deny' ? { action: decision.action, reason: decision.reason } : {}
  writeLog(layers.logs, { event, decision, outcome, profiles })
  return decision
}

function reportOn({ rules = [], requests = [], unfinished }: Partial<Decision['trace']>): ReviewReport {
  const acting = rules.filter(({ shadow }) => !shadow)
  const unknown = acting.filter(({ outcome, note }) => outcome === 'unknown' || note === EMPTY_STATE)
  const problems = [...unknown.map(({ rule, note }) => `${rule}: ${note}`), ...(unfinished ? [unfinished] : [])]
  const isDenied = acting.some(({ outcome, action }) => outcome === 'fired' && action === 'deny')
  const sum = (key: 'input_tokens' | 'output_tokens') =>
    requests.reduce((total, { usage }) => total + (usage?.[key] ?? 0), 0)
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
      input_tokens: sum('input_tokens'),
      output_tokens: sum('output_tokens'),
    },
  }
}

/** The report on a review that could not be carried out. */
export const unjudgedReport = (problem: string): ReviewReport => ({
  ...reportOn({}),
  result: 'unjudged',
  problems: [mask(problem)],
})

/** Judges a text with the Review rules. Empty text passes. */
export async function review(
  text: string,
  config: string | undefined,
  profiles: ActiveProfile[],
): Promise<ReviewReport> {
  try {
    return reportOn(text.trim() ? (await judge(text, config, profiles)).trace : {})
  } catch (error) {
    return unjudgedReport(messageOf(error))
  }
}
