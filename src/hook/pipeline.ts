import { timeBudget } from '../base/deadline.ts'
import { type HookEvent, isBeforeTool, isGate, isStop, withInput } from '../base/event.ts'
import { causeOf } from '../base/failure.ts'
import { attempt, homeOf } from '../base/files.ts'
import { printable } from '../base/printable.ts'
import type { Environment, Place } from '../base/world.ts'
import type { Effects } from '../effects/effects.ts'
import { hasSelectors, listensTo } from '../engine/candidates.ts'
import type { Context } from '../engine/context.ts'
import type { Decision } from '../engine/decision.ts'
import { evaluateRules } from '../engine/evaluate.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'
import { type ActiveProfile, isRefusal, type Rule, type RuleGroup, restricts } from '../rules/language/rule.ts'
import { type Layers, loadLayers, withReached } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { type Judged, writeLog } from '../store/log.ts'
import { clockTime, pausedUntil } from '../store/pause.ts'
import { writeStop } from '../store/stops.ts'
import { storedAsk } from '../systemone/stored.ts'
import { noteAddedLines, watchesLines, withNotedLines } from './added-lines.ts'
import { settleAsking, stopId } from './approval.ts'
import { effectsWithoutCall, liveContext } from './context.ts'
import { openConversation } from './conversation.ts'
import type { Delivery } from './delivery.ts'
import { keptDirectory, noteDirectory } from './directory.ts'
import { can, fitVerdict } from './fit.ts'
import { groupsInForce, withUnloadedRules } from './in-force.ts'
import { deliver, tellAboutLayers, tellAboutRules, tellAboutUnhooked, tellOnce, withLateNotices } from './notices.ts'
import { once } from './once.ts'
import { activeProfiles } from './profiles.ts'
import { type Commit, openTurn } from './prompt.ts'
import { isSkippable, markCall, stopSkipping } from './skip-marker.ts'
import { limitBlocks, noteCall, turnSoFar } from './stop.ts'
import { type Assessor, assessor, beganMs, type Keeping, keepCopies, settleCopies } from './unsaved.ts'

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

/** What an event is judged by. */
interface Opened {
  layers: Layers
  groups: RuleGroup[]
  profiles: ActiveProfile[]
  isPaused: boolean
  commitTurn?: Commit
  config?: string
  context: HookContext
}

type HookContext = Context & { assess: Assessor }

/** A decision, and what became of it. */
type Settled = Pick<Judged, 'outcome' | 'lifted' | 'code'>

/** Takes in the turn, and finds the rules in force. */
async function open(delivery: Delivery, options: HookOptions): Promise<Opened> {
  const { event, env, cwd, conversation } = delivery
  const opensTurn = event.hook_event_name === 'UserPromptSubmit' || event.hook_event_name === 'SessionStart'
  if (opensTurn && !conversation.turn) beganMs(conversation)
  const commitTurn = opensTurn ? await openTurn(delivery) : undefined
  const profiles = activeProfiles(env, options.profiles, conversation.turn?.profiles)
  const start = event.project_dir ?? conversation.turn?.start
  const where = { env, cwd, start, config: options.config, profiles }
  const around = await loadLayers(where)
  const context = contextFor(delivery, around.place, profiles)
  const touchesFiles = event.tool_name !== undefined || isStop(event.hook_event_name)
  const layers = touchesFiles ? await withReached(around, where, context.effects(event)) : around
  tellAboutLayers(delivery, layers, profiles)
  await tellAboutUnhooked(delivery, layers)
  const pauseEnd = pausedUntil(conversation.home)
  if (pauseEnd)
    tellOnce(
      delivery,
      `paused until ${clockTime(pauseEnd)}; only self-protection and any company rules are on`,
      `pause ${pauseEnd}`,
    )
  const isPaused = pauseEnd !== undefined
  const groups = groupsInForce(delivery, layers, isPaused)
  return { layers, groups, profiles, isPaused, commitTurn, context, config: options.config && layers.files[0] }
}

function contextFor(delivery: Delivery, place: Place, profiles: ActiveProfile[]): HookContext {
  const { event, conversation, deadline } = delivery
  const live = liveContext(place, delivery.env, delivery.ask)
  const timed = timeBudget()
  const analyse = (call: HookEvent) => timed(() => live.effects(call))
  const turn = isStop(event.hook_event_name) ? turnSoFar(delivery) : undefined
  if (turn) event.turn_tools = turn.tools
  let effects = turn?.effects ?? (isBeforeTool(event.hook_event_name) ? analyse(event) : undefined)
  // A call that could not be read still has a result to judge.
  const ownEffects = () =>
    (effects ??= attempt(() => withNotedLines(delivery, analyse(event))) ?? {
      ...effectsWithoutCall(event),
      opaque: true,
      readonly: false,
    })
  // Losses are noted on the effects, so each form of a rewritten call must keep its own.
  const rewritten = new Map<string, Effects>()
  function rewrittenEffects(call: HookEvent): Effects {
    const key = JSON.stringify(call.tool_input)
    if (!rewritten.has(key)) rewritten.set(key, analyse(call))
    return rewritten.get(key) as Effects
  }
  const assess = assessor(place, live.world, conversation)
  let checks = 0
  return {
    ...live,
    profiles,
    deadline,
    timed,
    assess: (judged) => timed(() => assess(judged)),
    losses: (judged) => timed(() => assess(judged))?.losses ?? [],
    get userRequest() {
      return conversation.read('request')?.text
    },
    effects: (judged) => (judged.tool_input === event.tool_input ? ownEffects() : rewrittenEffects(judged)),
    run: (argv, options) => once(delivery, [checks++, argv, options.cwd], () => live.run(argv, options)),
  }
}

async function evaluate(delivery: Delivery, { layers, groups, isPaused }: Opened, context: Context): Promise<Decision> {
  const { event } = delivery
  const decision = await evaluateRules(event, groups, context)
  tellAboutRules(delivery, decision)
  if (!isBeforeTool(event.hook_event_name)) return decision
  return withUnloadedRules(decision, layers, context.effects(event), isPaused)
}

/** A Stop rule may have used up its `max_blocks`, and the user may have approved the call. */
async function afterLimits(
  delivery: Delivery,
  decision: Decision,
  groups: RuleGroup[],
): Promise<[Decision, Judged['lifted'], code?: string]> {
  if (isStop(delivery.event.hook_event_name)) {
    const left = await limitBlocks(delivery, decision, groups)
    return [left, left.action === decision.action ? undefined : 'max_blocks']
  }
  const asked = await settleAsking(delivery, decision, groups)
  return [asked.decision, asked.isApproved ? 'approved' : undefined, asked.code]
}

/** Turns the rules' decision into what this host is told. */
async function settle(delivery: Delivery, opened: Opened, decision: Decision): Promise<Settled> {
  const { event, host } = delivery
  const [left, lifted = opened.isPaused ? 'paused' : undefined, code] = await afterLimits(
    delivery,
    decision,
    opened.groups,
  )
  const fitted = fitVerdict(left, event.hook_event_name, host)
  // A prompt that is blocked starts no turn and ends no profile.
  const reason = fitted.action ? undefined : opened.commitTurn?.(opened.layers)
  const final = reason ? fitVerdict({ ...left, action: 'deny', reason }, event.hook_event_name, host) : fitted
  return { outcome: deliver(delivery, final), lifted, code }
}

const watchesCalls = (rule: Rule): boolean =>
  rule.event.some(isStop) && (hasSelectors(rule) || Boolean(rule.tools ?? rule.when?.includes('call.')))

/** Remembers what later events need of a call that goes ahead. */
function remember(delivery: Delivery, layers: Layers, context: Context, outcome: Outcome): void {
  const { event } = delivery
  const name = event.hook_event_name
  if (name !== 'PostToolUse' && !(isGate(name) && !isRefusal(outcome.action))) return
  const made = withInput(event, outcome.input)
  if (someRule(layers, watchesCalls)) noteCall(delivery, context.effects(made), layers.groups, layers.place)
  if (isGate(name) && someRule(layers, watchesLines)) noteAddedLines(delivery, context.effects(made))
  if (isGate(name)) noteDirectory(delivery, () => context.effects(made))
}

/** Whether a rule could act once this call has run, in the folder where it leaves the shell. */
async function isNeededAfter(delivery: Delivery, opened: Opened, { config }: HookOptions): Promise<boolean> {
  const { layers, profiles, context } = opened
  const needsResults = (rule: Rule) => isSkippable(rule, delivery.host.name) || watchesCalls(rule)
  // The hook after the call may have been given other rules.
  if (config || someRule(layers, needsResults)) return true
  const cwd = context.effects(delivery.event).endsIn
  return cwd !== undefined && someRule(await loadLayers({ env: delivery.env, cwd, profiles }), needsResults)
}

/** Keeps a stop and writes the logs. Gives what went wrong with those. */
function record(delivery: Delivery, opened: Opened, decision: Decision, settled: Settled): string[] {
  const { event, conversation } = delivery
  const { layers, profiles, context, config } = opened
  const name = event.hook_event_name
  const judged = { event, decision, ...settled, profiles, config }
  if (isBeforeTool(name) && restricts(settled.outcome.action)) writeStop(conversation.home, stopId(delivery), judged)
  if (layers.logs.length === 0 || !someRule(layers, (rule) => listensTo(rule, name))) return []
  // With these, `replay` can try rules that do not exist yet.
  if (event.tool_name || isStop(name)) decision.trace.effects ??= context.effects(event)
  return writeLog(layers.logs, { ...judged, userRequest: context.userRequest })
}

/** Copies what a call would lose, unless the rules refuse it. */
function keepFor(delivery: Delivery, context: HookContext, { action, input }: Decision): Keeping | undefined {
  const { event } = delivery
  if (!isGate(event.hook_event_name) || isRefusal(action)) return undefined
  const effects = context.effects(withInput(event, input))
  const assessment = context.assess(effects)
  return assessment && keepCopies(delivery, context.place.root, effects, assessment)
}

/** Has the model's connection opened while the agent is still thinking. */
async function warmModels({ conversation, env }: Delivery, groups: RuleGroup[]): Promise<void> {
  const asking = groups.filter(({ settings, rules }) => settings.relay !== false && rules.some((it) => it.questions))
  for (const baseUrl of new Set(asking.map(({ settings }) => settings.base_url)))
    await (await import('../systemone/relay/control.ts')).warmConnection(conversation.home, env, baseUrl)
}

async function judge(delivery: Delivery, options: HookOptions): Promise<Outcome> {
  const opened = await open(delivery, options)
  const { context } = opened
  if (delivery.event.hook_event_name === 'UserPromptSubmit') await warmModels(delivery, opened.groups)
  let decision = await evaluate(delivery, opened, context)
  const keeping = keepFor(delivery, context, decision)
  if (keeping?.isIncomplete) decision = await evaluate(delivery, opened, context)
  const settled = await settle(delivery, opened, decision)
  remember(delivery, opened.layers, context, settled.outcome)
  const kept = keeping ? settleCopies(delivery, keeping, isRefusal(settled.outcome.action)) : []
  const late = [...kept, ...record(delivery, opened, decision, settled)]
  const outcome = withLateNotices(delivery, settled.outcome, late)
  if (!isRefusal(outcome.action)) await markCall(delivery, () => isNeededAfter(delivery, opened, options))
  return outcome
}

/** One event from start to end. Never rejects. */
export async function handle(given: HookEvent, host: HostTraits, options: HookOptions): Promise<Outcome> {
  const event = { ...given, host: host.name }
  try {
    const { env } = options
    const reported = event.cwd || event.project_dir || process.cwd()
    const conversation = openConversation(
      homeOf(env),
      event.session_id || `${host.name} ${event.project_dir ?? reported}`,
    )
    const kept = keptDirectory(event, host, conversation)
    if (kept) Object.assign(event, { cwd: kept, project_dir: event.project_dir ?? reported })
    const cwd = kept ?? reported
    // First of all, since this also teaches `mask` the user's keys.
    const ask = storedAsk(conversation.home, env)
    const arrived = Date.now()
    const deadline = arrived + (host.maxSeconds ?? HOST_SECONDS) * 1000 * 0.9
    const delivery: Delivery = {
      event,
      host,
      env,
      cwd,
      conversation,
      ask,
      arrived,
      deadline,
      notices: [],
      contexts: [],
    }
    return await judge(delivery, options).catch((error) => {
      stopSkipping(delivery)
      throw error
    })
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
