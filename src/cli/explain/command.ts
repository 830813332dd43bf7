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
import type { RuleGroup } from '../../rules/language/rule.ts'
import { reachedBy } from '../../rules/load/reach.ts'
import { maskCommands } from '../../secrets/commands.ts'
import { mask } from '../../secrets/mask.ts'
import { clockTime, pausedUntil } from '../../store/pause.ts'
import { defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { hostNamed } from '../hosts.ts'
import { fallbackText } from '../runner/fallbacks.ts'
import { CONFIG_FLAG, loadOrThrow, warnOfUntrusted } from '../runner/rules.ts'
import { type Case, runCase } from '../runner/run-case.ts'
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

const isEventName = (name: unknown): boolean => EVENTS.includes(name as EventName)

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
  if (!refusal && isEventName(name)) return withClaudeToolShape({ ...payload, host } as HookEvent)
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

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const [text] = positionals
  const name = flags.event ?? 'PreToolUse'
  if (!isEventName(name)) throw new UsageError(`unknown event "${name}".${didYouMean(name, EVENTS)}`)
  if (flags.event && text === undefined) throw new UsageError('--event needs the text to judge as an argument')
  if (flags.host) hostNamed(flags.host)

  const given =
    text === undefined
      ? await eventOnStdin(flags.host)
      : withClaudeToolShape({ ...eventFromText(name, text), host: flags.host })
  const event: HookEvent = { ...given, cwd: resolve(flags.cwd ?? given.cwd ?? '.') }
  const profiles = activeProfiles(process.env, flags.profile)
  const where = { config: flags.config, cwd: event.cwd, start: event.project_dir, profiles }
  const around = await loadOrThrow(where)
  const live = liveContext(around.place, process.env)
  const reached = reachedBy(live.effects(event), around.place)
  const layers = reached.length > 0 ? await loadOrThrow({ ...where, reached }) : around
  const it: Case = {
    event,
    context: (ask) => ({
      place: layers.place,
      profiles,
      exhaustive: flags.all,
      run: flags.run && ask ? live.run : undefined,
    }),
  }
  const decision = await runCase(it, layers.groups, live.ask)
  if (event.tool_name) decision.trace.effects ??= live.effects(event)

  warnOfUntrusted(layers)
  const known = layers.groups.flatMap(({ rules }) => rules.flatMap(({ profile }) => profile ?? []))
  for (const { name } of profiles)
    if (!isKnownProfile(layers.groups, name))
      warn(`no rule in force has the profile "${name}".${didYouMean(name, known)}`)
  const pauseEnd = pausedUntil(layers.place.home)
  if (pauseEnd) warn(`the hook is paused until ${clockTime(pauseEnd)}. This is what it does when it is not`)
  const shown = mask({
    event,
    decision: maskCommands(decision, event.tool_input?.command, decision.trace.effects?.commands),
  })
  if (flags.json) printJson(shown.decision)
  else {
    const fallback =
      event.host && decision.action && fallbackText(decision.action, event.hook_event_name, hostNamed(event.host))
    const isUnrun = decision.trace.rules.some(({ outcome, problem }) => outcome === 'unknown' && !problem)
    print(
      ...decisionView(
        shown.event,
        shown.decision,
        [
          [`on ${event.host}`, fallback],
          ['exempt from', await exemptedRules(it, layers.groups, decision)],
          ['not final', isUnrun && "a rule's program was not run. Add --run to execute it"],
        ],
        flags.all,
      ),
      ...disableView({ ...shown, exactCalls: exactCallsOf({ event, decision }, layers.groups, live) }, layers.groups),
    )
  }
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
