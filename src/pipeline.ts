import { timeBudget } from './deadline.ts'
import { hasSelectors, listensTo } from './engine/candidates.ts'
import type { ActiveProfile, Context } from './engine/context.ts'
import { evaluateRules } from './engine/evaluate.ts'
import { type HookEvent, isBeforeTool, isGate, isStop } from './event.ts'
import { causeOf } from './failure.ts'
import type { Environment, HostTraits, Outcome } from './hosts/host.ts'
import { effectsWithoutCall, liveContext } from './pipeline/context.ts'
import type { Delivery } from './pipeline/delivery.ts'
import { can, fitVerdict } from './pipeline/fit.ts'
import { groupsInForce, withUnloadedRules } from './pipeline/in-force.ts'
import { deliver, tellAboutLayers, tellAboutRules, tellOnce, withLateNotices } from './pipeline/notices.ts'
import { activeProfiles } from './pipeline/profiles.ts'
import { type Layers, loadLayers } from './rules/layers.ts'
import type { Rule } from './rules/rule.ts'
import { mask } from './secrets/mask.ts'
import { openConversation } from './store/conversation.ts'
import { attempt, homeOf } from './store/files.ts'
import { type Judged, writeLog } from './store/log.ts'
import { clockTime, pausedUntil } from './store/pause.ts'
import { storedAsk } from './systemone/stored.ts'
import { printable } from './terminal/printable.ts'

export interface HookOptions {
  env: Environment
  /** `--config`: this file alone, trusted. */
  config?: string
  /** `--profile`. */
  profiles?: string[]
}

/** The timeout that `install` gives a host. We finish within nine tenths of it, since a timeout lets the tool run. */
const HOST_SECONDS = 600

const someRule = ({ groups }: Layers, test: (rule: Rule) => boolean): boolean =>
  groups.some((group) => group.rules.some(test))

async function contextFor(delivery: Delivery, layers: Layers, profiles: ActiveProfile[]): Promise<Context> {
  const { event, conversation, deadline } = delivery
  const live = liveContext(layers.place, delivery.env, delivery.ask)
  const timed = timeBudget()
  const analyse = (call: HookEvent) => timed(() => live.effects(call))
  const turn = isStop(event.hook_event_name) ? (await import('./pipeline/stop.ts')).turnSoFar(delivery) : undefined
  if (turn) event.turn_tools = turn.tools
  let effects = turn?.effects ?? (isBeforeTool(event.hook_event_name) ? analyse(event) : undefined)
  // A call that could not be read still has a result to judge.
  const ownEffects = () =>
    (effects ??= attempt(() => analyse(event)) ?? { ...effectsWithoutCall(event), opaque: true, readonly: false })
  let checks = 0
  return {
    ...live,
    profiles,
    deadline,
    timed,
    get userRequest() {
      return conversation.read<{ text: string }>('request')?.text
    },
    effects: (judged) => (judged.tool_input === event.tool_input ? ownEffects() : analyse(judged)),
    run: async (argv, options) =>
      (await import('./pipeline/once.ts')).once(delivery, [checks++, argv, options.cwd], () => live.run(argv, options)),
  }
}

async function judge(delivery: Delivery, options: HookOptions): Promise<Outcome> {
  const { event, host, env, cwd, conversation } = delivery
  const name = event.hook_event_name
  const opens = name === 'UserPromptSubmit' || name === 'SessionStart'
  const commitTurn = opens ? await (await import('./pipeline/prompt.ts')).openTurn(delivery) : undefined
  const profiles = activeProfiles(env, options.profiles, conversation.turn?.profiles)
  const start = event.project_dir ?? conversation.turn?.start
  const layers = await loadLayers({ env, cwd, start, config: options.config, profiles })
  tellAboutLayers(delivery, layers, profiles)
  const pauseEnd = pausedUntil(conversation.home)
  if (pauseEnd)
    tellOnce(delivery, `paused until ${clockTime(pauseEnd)}; only self-protection is on`, `pause ${pauseEnd}`)
  const groups = groupsInForce(delivery, layers, pauseEnd !== undefined)

  const context = await contextFor(delivery, layers, profiles)
  let decision = await evaluateRules(event, groups, context)
  if (!pauseEnd && isBeforeTool(name)) decision = withUnloadedRules(decision, layers, context.effects(event))
  tellAboutRules(delivery, decision)

  let settled = decision
  let lifted: Judged['lifted'] = pauseEnd ? 'paused' : undefined
  if (isStop(name)) {
    settled = await (await import('./pipeline/stop.ts')).limitBlocks(delivery, decision, groups)
    if (settled.action !== decision.action) lifted = 'max_blocks'
  } else if (decision.action === 'ask' || (decision.action === 'allow' && name === 'PermissionRequest')) {
    const asked = await (await import('./pipeline/approval.ts')).settleAsking(delivery, decision)
    settled = asked.decision
    if (asked.isApproved) lifted = 'approved'
  }
  let fitted = fitVerdict(settled, name, host)
  // A prompt that is blocked starts no turn and ends no profile.
  const refusal = fitted.action ? undefined : commitTurn?.(layers)
  if (refusal) fitted = fitVerdict({ ...settled, action: 'deny', reason: refusal }, name, host)
  const outcome = deliver(delivery, fitted)

  const isWatched = (rule: Rule) =>
    rule.event.some(isStop) && (hasSelectors(rule) || Boolean(rule.tools ?? rule.when?.includes('call.')))
  const goesAhead = name === 'PostToolUse' || (isGate(name) && outcome.action !== 'deny')
  if (goesAhead && someRule(layers, isWatched)) {
    const made = outcome.input ? { ...event, tool_input: { ...event.tool_input, ...outcome.input } } : event
    ;(await import('./pipeline/stop.ts')).noteCall(delivery, context.effects(made))
  }
  if (layers.logs.length > 0 && someRule(layers, (rule) => listensTo(rule, name))) {
    // With these, `replay` can try rules that do not exist yet.
    if (event.tool_name || isStop(name)) decision.trace.effects ??= context.effects(event)
    const judged = { event, decision, outcome, profiles, lifted, userRequest: context.userRequest }
    return withLateNotices(delivery, outcome, writeLog(layers.logs, judged))
  }
  return outcome
}

/** One event from start to end. Never rejects. */
export async function handle(given: HookEvent, host: HostTraits, options: HookOptions): Promise<Outcome> {
  const event = { ...given, host: host.name }
  try {
    const { env } = options
    const cwd = event.cwd || event.project_dir || process.cwd()
    const conversation = openConversation(homeOf(env), event.session_id || `${host.name} ${event.project_dir ?? cwd}`)
    // First of all, since this also teaches `mask` the user's keys.
    const ask = storedAsk(conversation.home, env)
    const arrived = Date.now()
    const deadline = arrived + (host.maxSeconds ?? HOST_SECONDS) * 900
    return await judge(
      { event, host, env, cwd, conversation, ask, arrived, deadline, notices: [], contexts: [] },
      options,
    )
  } catch (error) {
    return unjudged(event, host, error)
  }
}

/** The outcome for an event that could not be judged: it asks or refuses before a tool call, and elsewhere only warns. */
export function unjudged(event: HookEvent, host: HostTraits, error: unknown): Outcome {
  const name = event.hook_event_name
  const text = printable(
    mask(`xiangxin-hook could not judge this ${isBeforeTool(name) ? 'call' : 'event'}: ${causeOf(error)}`),
  )
  if (isGate(name)) return { action: can(host, name, 'ask') ? 'ask' : 'deny', reason: text }
  const warnsModel = can(host, name, 'context') && !isStop(name)
  return { notice: can(host, name, 'notice') ? text : undefined, context: warnsModel ? text : undefined }
}
