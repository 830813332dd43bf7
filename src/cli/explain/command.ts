import { resolve } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import { EVENTS, type EventName, type HookEvent, isFields } from '../../base/event.ts'
import { Failure, UsageError } from '../../base/failure.ts'
import { attempt } from '../../base/files.ts'
import { didYouMean } from '../../base/suggest.ts'
import type { Decision } from '../../engine/decision.ts'
import { eventFromText } from '../../engine/examples.ts'
import { exactCallsOf, stoppersOf } from '../../exempt/entries.ts'
import { liveContext } from '../../hook/context.ts'
import { activeProfiles, isKnownProfile } from '../../hook/profiles.ts'
import { adapterFor, HOOK_NAMES } from '../../hosts/registry.ts'
import { withClaudeToolShape } from '../../hosts/tools.ts'
import type { ActiveProfile, RuleGroup } from '../../rules/language/rule.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { reachedBy } from '../../rules/load/reach.ts'
import { maskCommands } from '../../secrets/commands.ts'
import { mask } from '../../secrets/mask.ts'
import { clockTime, pausesAt } from '../../store/pause.ts'
import { assertKnown, defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { hostNamed } from '../hosts.ts'
import { fallbackText } from '../runner/fallbacks.ts'
import { CONFIG_FLAG, loadOrThrow, warnOfUntrusted } from '../runner/rules.ts'
import { type Case, groupedRules, runCase } from '../runner/run-case.ts'
import type { Field } from '../terminal/table.ts'
import { print, printJson, warn } from '../terminal/text.ts'
import { decisionView } from './decision-view.ts'
import { disableView } from './disable-view.ts'

const FLAGS = {
  event: valued('NAME', 'judge the text as this event (default PreToolUse)'),
  host: valued('NAME', 'whose event this is, and what that host would do about it'),
  cwd: valued('DIR', 'the folder that it happens in'),
  profile: repeated('NAME', 'with this profile active'),
  ...CONFIG_FLAG,
  all: toggle('judge on after a local refusal, and list quiet pack rules too'),
  run: toggle("execute the rules' `run` programs"),
  json: toggle('print the decision as the library gives it'),
}

/** Reads the payload as the named host would send it, or else as the first host that could have sent it. */
async function eventOnStdin(host: string | undefined): Promise<HookEvent> {
  const text = process.stdin.isTTY ? '' : await readAll(process.stdin)
  if (!text.trim()) throw new UsageError('give a command in quotes, or an event as JSON on stdin')
  const payload: unknown = attempt(() => JSON.parse(text))
  if (!isFields(payload))
    throw new Failure('stdin is not a JSON object. To explain a shell command, give it as an argument')
  let refusal: unknown
  for (const name of host ? HOOK_NAMES.filter((known) => known === host) : HOOK_NAMES) {
    try {
      const event = (await adapterFor(name, payload, process.env)).read(payload, process.env)
      if (event) return event
    } catch (error) {
      refusal ??= error
    }
  }
  const name = String(payload.hook_event_name)
  if (!refusal && EVENTS.includes(name as EventName)) return withClaudeToolShape({ ...payload, host } as HookEvent)
  throw refusal ?? new Failure(`no rule can apply to the event "${name}".${didYouMean(name, EVENTS)}`)
}

/** The rules that would stop a call, were it not for an exemption. */
async function exemptedRules(it: Case, groups: RuleGroup[], { fired }: Decision): Promise<string> {
  const exempting = groups.filter(({ exactCalls, exemptions }) => exactCalls ?? exemptions?.length)
  const bare = exempting.map((group) => ({ ...group, exactCalls: undefined, exemptions: undefined }))
  const stoppers = stoppersOf(await runCase(it, bare)).filter(({ outcome }) => outcome === 'fired')
  return [...new Set(stoppers.map(({ rule }) => rule))]
    .filter((id) => !fired.some(({ rule }) => rule === id))
    .join(', ')
}

function warnOfSurroundings(layers: Layers, profiles: ActiveProfile[]): void {
  warnOfUntrusted(layers)
  const known = groupedRules(layers.groups).flatMap(({ rule }) => rule.profile ?? [])
  for (const { name } of profiles)
    if (!isKnownProfile(layers.groups, name))
      warn(`no rule in force has the profile "${name}".${didYouMean(name, known)}`)
  const pauses = pausesAt(layers.place)
  for (const { rule, until } of [{ rule: 'the hook', until: pauses.until }, ...pauses.rules])
    if (until) warn(`${rule} is paused until ${clockTime(until)}. This is what it does when it is not`)
}

/** The event to judge: the text that was given, or else what is on stdin. */
async function eventFrom({ event: name, host, cwd }: Given<typeof FLAGS>, text?: string): Promise<HookEvent> {
  if (name !== undefined) assertKnown('event', name, EVENTS)
  if (name && text === undefined) throw new UsageError('--event needs the text to judge as an argument')
  if (host) hostNamed(host)
  const event =
    text === undefined
      ? await eventOnStdin(host)
      : withClaudeToolShape({ ...eventFromText(name ?? 'PreToolUse', text), host })
  return { ...event, cwd: resolve(cwd ?? event.cwd ?? '.') }
}

async function run(flags: Given<typeof FLAGS>, [text]: string[]): Promise<number> {
  const event = await eventFrom(flags, text)
  const profiles = activeProfiles(process.env, flags.profile)
  const where = { config: flags.config, cwd: event.cwd, start: event.project_dir, profiles }
  const around = await loadOrThrow(where)
  const live = liveContext(around.place, process.env)
  const effects = live.effects(event)
  const reached = reachedBy(effects, around.place)
  const layers = reached.length > 0 ? await loadOrThrow({ ...where, reached }) : around
  const { place, groups } = layers
  const it: Case = {
    event,
    context: (ask) => ({ place, profiles, exhaustive: flags.all, run: flags.run && ask ? live.run : undefined }),
  }
  const decision = await runCase(it, groups, live.ask)
  const { action, trace } = decision
  if (event.tool_name) trace.effects ??= effects

  warnOfSurroundings(layers, profiles)
  const shown = mask({ event, decision: maskCommands(decision, event.tool_input?.command, trace.effects?.commands) })
  if (flags.json) {
    printJson(shown.decision)
    return 0
  }
  const isUnrun = trace.rules.some(({ outcome, problem }) => outcome === 'unknown' && !problem)
  const remarks: Field[] = [
    [`on ${event.host}`, event.host && action && fallbackText(action, event.hook_event_name, hostNamed(event.host))],
    ['exempt from', await exemptedRules(it, groups, decision)],
    ['not final', isUnrun && "a rule's program was not run. Add --run to execute it"],
  ]
  const exactCalls = exactCallsOf({ event, decision }, groups, live)
  print(
    ...decisionView(shown.event, shown.decision, remarks, flags.all),
    ...disableView({ ...shown, exactCalls }, groups),
  )
  return 0
}

export const command = defineCommand({
  summary: 'show what a call would do, and how each rule judges it',
  usage: ["explain 'COMMAND' [options]", 'explain [options] < event.json'],
  about: `Shows what a shell command, or any host's event, would do and how each rule
judges it. The command is never executed, and nothing is logged.`,
  flags: FLAGS,
  operands: 1,
  tooMany: 'put the whole command in quotes, as one argument',
  agent: 'may',
  run,
})
