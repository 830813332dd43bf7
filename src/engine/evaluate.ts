import { DeadlinePassed, timeBudget } from '../base/deadline.ts'
import { type Fields, type HookEvent, isAfterTool, isBeforeTool, isStop, withInput } from '../base/event.ts'
import { say } from '../base/language.ts'
import { withRegexes } from '../base/regex.ts'
import type { Effects } from '../calls/effects.ts'
import { isRefusal, type Rule, type RuleGroup, restricts } from '../rules/language/rule.ts'
import { isBuiltIn } from '../rules/load/groups.ts'
import { type Candidate, findCandidates } from './candidates.ts'
import { conclude, hasFired, refuses } from './conclude.ts'
import type { Context, TimedContext } from './context.ts'
import type { Decision, Trace } from './decision.ts'
import { addUp } from './partial-allows.ts'
import type { Rewrite } from './rewrite.ts'
import { awaitsAnswers, awaitsCheck, openTrial, type Trial, weigh } from './trial.ts'
import { decide, firedIn, without } from './verdict.ts'
import type { View } from './views.ts'

const SETTLED = 'a local rule had already refused'

const isTimed = (context: Context): context is TimedContext => context.timed !== undefined

export const withRules = (groups: RuleGroup[], keep: (rule: Rule) => boolean): RuleGroup[] =>
  groups.map((group) => ({ ...group, rules: group.rules.filter(keep) }))

/** The rules that apply, as far as there is time to find them. */
function candidatesInTime(
  whole: View,
  groups: RuleGroup[],
  context: TimedContext,
  trace: Trace,
  facts: Fields,
): Candidate[][] {
  let found: Candidate[][] = []
  try {
    context.timed(() => {
      for (const views of findCandidates(whole, groups, context, facts)) found.push(views)
      const parts = found.flat().filter((it) => it.isPartial)
      // No check is run and no model asked for an approval that cannot come.
      if (parts.length > 0 && !addUp(parts, context)) found = found.filter((views) => !views.some((it) => it.isPartial))
    })
  } catch (error) {
    if (!(error instanceof DeadlinePassed)) throw error
    trace.unfinished = error.message
  }
  return found
}

/** Sets aside the `allow` rules that matched part of the call, unless those that fired still cover all of it. */
function setAsideShortAllows(byRule: Trial[][], context: TimedContext): void {
  const parts = byRule.flatMap((views) => (views.every(hasFired) ? views.filter((it) => it.isPartial) : []))
  if (parts.length === 0 || context.timed(() => addUp(parts, context))) return
  for (const part of parts) part.skipped = 'it covers only part of the call'
}

/** Runs the checks in order, until a refusal makes the rest needless. Gives whether one has settled the verdict. */
async function runChecks(trials: Trial[], context: TimedContext, canSettle: boolean): Promise<boolean> {
  let isSettled = canSettle && trials.some(refuses)
  for (const trial of trials.filter(awaitsCheck)) {
    // After a tool, a refusal does not undo the edit, so a program such as a formatter must still run.
    if (isSettled && !isAfterTool(trial.event.hook_event_name)) trial.skipped = SETTLED
    else await (await import('./check.ts')).runCheck(trial, context)
    isSettled ||= canSettle && refuses(trial)
  }
  return isSettled
}

/** Once a built-in rule asks the user about a call of one command, no built-in rule needs to ask the model. */
function skipAskedAlready(trials: Trial[], effects: () => Effects): void {
  const isAsked = trials.some((it) => hasFired(it) && it.rule.then === 'ask' && isBuiltIn(it.group))
  if (!isAsked || effects().commands.filter((command) => !command.wrapper).length > 1) return
  for (const trial of trials.filter(awaitsAnswers))
    if (isBuiltIn(trial.group)) trial.skipped = 'a local rule had already asked'
}

const mayBeRequested = ({ group, truth, skipped }: Trial): boolean =>
  group.source === 'judge-shell' && group.settings.send_prompts === true && truth === true && !skipped

/** Tries each rule that applies, the cheapest evidence first: the call itself, then checks, then the model. */
async function tryRules(
  event: HookEvent,
  groups: RuleGroup[],
  context: TimedContext,
  trace: Trace,
): Promise<Trial[][]> {
  const name = event.hook_event_name
  const facts: Fields = {}
  const effects = () => {
    trace.effects ??= context.effects(event)
    return trace.effects
  }
  // A call that cannot be read must not pass merely because no rule looks at it.
  if (isBeforeTool(name)) context.timed(effects)
  const candidates = await withRegexes(() => candidatesInTime({ event, effects }, groups, context, trace, facts))
  const byRule = candidates.map((views) => views.map((view) => openTrial(view, context, facts)))
  const trials = byRule.flat()
  await weigh(trials)

  // On Stop a refusal may turn out to have used up its `max_blocks`, so it settles nothing.
  const canSettle = !context.exhaustive && !isStop(name) && name !== 'Review'
  const isSettled = await runChecks(trials, context, canSettle)
  if (isSettled) for (const trial of trials.filter(awaitsAnswers)) trial.skipped = SETTLED
  else if (canSettle) skipAskedAlready(trials, effects)
  const asking = byRule.map((views) => views.filter(awaitsAnswers)).filter((views) => views.length > 0)
  const started = Date.now()
  if (asking.length > 0) trace.requests.push(...(await (await import('./inquire.ts')).inquire(asking, context)))
  const stopping = asking.flat().filter(mayBeRequested)
  if (stopping.length > 0) {
    const { softenIfRequested } = await import('./requested.ts')
    trace.requests.push(...(await softenIfRequested(stopping, context, facts, started)))
  }

  setAsideShortAllows(byRule, context)
  trace.rules.push(...byRule.flatMap(conclude))
  if (Object.keys(facts).length > 0) trace.facts = facts
  return byRule
}

/** The rewrites that fired. The company's go first, so that no other layer displaces them. */
function rewritesAmong(trials: Trial[]): Trial[] {
  const fired = trials.filter((trial) => trial.rule.then === 'rewrite' && hasFired(trial))
  return [...fired.filter(({ group }) => group.isCompany), ...fired.filter(({ group }) => !group.isCompany)]
}

/** Judges the rewritten call too. The stricter verdict stands, so approval needs both forms approved. */
async function withRewrite(
  { rules, input, stops }: Rewrite,
  event: HookEvent,
  groups: RuleGroup[],
  context: Context,
  trace: Trace,
) {
  const fired = [...firedIn(trace.rules).filter((it) => it.action !== 'rewrite' || rules.includes(it.rule)), ...stops]
  if (!input) return decide(fired, trace)
  const others = withRules(groups, (rule) => rule.then !== 'rewrite')
  const second = await evaluateRules(withInput(event, input), others, { ...context, facts: undefined })
  trace.rules.push(...second.trace.rules.map((it) => ({ ...it, note: it.note ?? 'on the rewritten call' })))
  trace.requests.push(...second.trace.requests)
  const bothAllow = [fired, second.fired].every((list) => list.some((it) => it.action === 'allow'))
  const kept = [...fired, ...second.fired].filter((it) => bothAllow || it.action !== 'allow')
  return decide(kept, trace, input)
}

/** Whether a rule of ours asked about this call before the tool, or may have. */
async function mayHaveAsked(event: HookEvent, groups: RuleGroup[], context: Context): Promise<boolean> {
  const guards = withRules(groups, (rule) => restricts(rule.then) && !rule.shadow)
  const { action, trace } = await evaluateRules({ ...event, hook_event_name: 'PreToolUse' }, guards, context)
  return action !== undefined || trace.rules.some((it) => it.outcome === 'unknown' && !it.problem)
}

/** A call that was judged only in part keeps a refusal. Otherwise it asks, and is never approved. */
function withUnread(decision: Decision, event: HookEvent, { language }: Context): Decision {
  const { fired, trace, input } = decision
  const limit = trace.effects?.unread ?? trace.unfinished
  if (!limit || !isBeforeTool(event.hook_event_name)) return decision
  const message = say(language, limit, `这次调用太大或太复杂，没能检查完。（${limit}）`)
  const kept = fired.filter((it) => it.action !== 'allow')
  return decide([...kept, { rule: 'limit', action: 'ask', message }], trace, input)
}

/** An event and the rules in force give a decision. Throws a `Failure` if the call cannot be read. */
export async function evaluateRules(event: HookEvent, groups: RuleGroup[], given: Context): Promise<Decision> {
  const context = isTimed(given) ? given : { ...given, timed: timeBudget() }
  const started = performance.now()
  const trace: Trace = { place: context.place, rules: [], requests: [], ms: 0 }
  const trials = (await tryRules(event, groups, context, trace)).flat()
  const advising = trials.filter((trial) => trial.rule.with && refuses(trial))
  if (advising.length > 0) (await import('./rewrite.ts')).suggestLine(advising, event, context, trace)
  let decision = decide(firedIn(trace.rules), trace)

  const [rewrite, ...others] = rewritesAmong(trials)
  if (rewrite && !isRefusal(decision.action)) {
    const { rewriteBy } = await import('./rewrite.ts')
    decision = await withRewrite(rewriteBy([rewrite, ...others], event, context), event, groups, context, trace)
  }
  decision = withUnread(decision, event, context)
  // The prompt may be one that our own rule caused, which no approval of ours may answer.
  const answersPrompt = decision.action === 'allow' && event.hook_event_name === 'PermissionRequest'
  if (answersPrompt && (await mayHaveAsked(event, groups, context)))
    decision = without(decision, (it) => it.action === 'allow')
  trace.ms = performance.now() - started
  return decision
}
