import { isGate, isStop } from '../base/event.ts'
import type { Environment } from '../base/world.ts'
import type { ActiveProfile, RuleGroup } from '../rules/language/rule.ts'
import { type Layers, loadLayers, withReached } from '../rules/load/layers.ts'
import { type Pauses, pausesAt } from '../store/pause.ts'
import type { Delivery } from './delivery.ts'
import { type EventContext, eventContext } from './event-context.ts'
import { groupsInForce, withPausedRules } from './in-force.ts'
import { aside, tellAboutLayers, tellAboutPauses } from './notices.ts'
import { activeProfiles } from './profiles.ts'
import { openTurn, type StoreTurn } from './prompt.ts'
import { tellAboutUndo } from './turns.ts'

export interface HookOptions {
  env: Environment
  /** The host that the command line names, whose settings another may have read. */
  named?: string
  /** `--config`: this file alone, trusted. */
  config?: string
  /** `--profile`. */
  profiles?: string[]
  /** We run as our own program, and so can start another copy of it. */
  isOwnProcess?: boolean
}

/** What an event is judged by. */
export interface Opened extends Pick<HookOptions, 'isOwnProcess'> {
  layers: Layers
  /** Those of the layers' groups that are in force now. */
  groups: RuleGroup[]
  profiles: ActiveProfile[]
  isPaused: boolean
  /** The rules that are paused by name in this project. */
  pausedRules: string[]
  commitTurn?: StoreTurn
  /** The path of the `--config` file. */
  config?: string
  context: EventContext
}

/** Has the model's connection opened while the agent is still thinking. */
async function warmModels({ conversation, env }: Delivery, groups: RuleGroup[]): Promise<void> {
  const asking = groups.filter(({ settings, rules }) => settings.relay !== false && rules.some((it) => it.questions))
  // A chat model has no default server.
  const named = asking.filter(({ settings }) => settings.base_url || settings.api !== 'chat')
  for (const baseUrl of new Set(named.map(({ settings }) => settings.base_url)))
    await (await import('../systemone/relay/control.ts')).warmConnection(conversation.home, env, baseUrl)
}

function announcedPauses(delivery: Delivery, { place }: Layers): Pauses {
  const pauses = pausesAt(place)
  tellAboutPauses(delivery, pauses)
  return pauses
}

/** Takes in the turn, and finds the rules in force. */
export async function open(delivery: Delivery, options: HookOptions): Promise<Opened> {
  const { event, env, cwd, conversation } = delivery
  const name = event.hook_event_name
  const opensTurn = name === 'UserPromptSubmit' || name === 'SessionStart'
  const commitTurn = opensTurn ? await openTurn(delivery) : undefined

  const profiles = activeProfiles(env, options.profiles, conversation.turn?.profiles)
  const start = event.project_dir ?? conversation.turn?.start
  const where = { env, cwd, start, config: options.config, profiles }
  const around = await loadLayers(where)
  delivery.language = around.language
  const context = eventContext(delivery, around.place, profiles)
  const touchesFiles = event.tool_name !== undefined || isStop(name)
  const layers = touchesFiles ? await withReached(around, where, context.effects(event)) : around
  await aside(delivery, () => tellAboutLayers(delivery, layers, profiles))

  const pauses = await aside(delivery, () => announcedPauses(delivery, layers))
  const [isPaused, pausedRules] = [pauses?.until !== undefined, pauses?.rules.map(({ rule }) => rule) ?? []]
  const groups = withPausedRules(groupsInForce(delivery, layers, isPaused), pausedRules)
  if (name === 'UserPromptSubmit') await aside(delivery, () => tellAboutUndo(delivery, layers))
  if (name === 'UserPromptSubmit') await aside(delivery, () => warmModels(delivery, groups))
  return {
    layers,
    groups,
    profiles,
    isPaused,
    pausedRules,
    commitTurn,
    isOwnProcess: options.isOwnProcess,
    context,
    config: options.config && layers.files[0],
  }
}

/** The rules for the coming events: those in force, and those of the folder where a call leaves the shell. */
export async function layersAhead({ event, env }: Delivery, opened: Opened): Promise<[Layers, ...Layers[]]> {
  const { layers, profiles, context, config } = opened
  const cwd = isGate(event.hook_event_name) && !config ? context.effects(event).endsIn : undefined
  return cwd === undefined || cwd === layers.place.cwd ? [layers] : [layers, await loadLayers({ env, cwd, profiles })]
}
