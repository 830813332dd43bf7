import { checkDeadline } from '../base/deadline.ts'
import {
  type EventName,
  type Fields,
  type HookEvent,
  isAfterTool,
  isBeforeTool,
  isGate,
  isStop,
} from '../base/event.ts'
import { causeOf, isBug } from '../base/failure.ts'
import { isAtOrInside } from '../base/paths.ts'
import { matchesRegex, RegexLimit } from '../base/regex.ts'
import { among } from '../base/table.ts'
import type { Effects } from '../calls/effects.ts'
import type { Command } from '../match/command.ts'
import { extentsOf, topOfExtent } from '../match/glob-extent.ts'
import type { GlobScope } from '../match/path-glob.ts'
import { programNames } from '../programs/matching.ts'
import { type Rule, type RuleGroup, SELECTOR_KEYS, selectsLines } from '../rules/language/rule.ts'
import type { ModelProblem } from '../systemone/protocol.ts'
import { narrowed } from './content-selectors.ts'
import type { Context } from './context.ts'
import type { GroupedRule } from './decision.ts'
import { isExemptCall } from './exact-call.ts'
import { placeOf, type Selection, select, selectIn, withoutExempted } from './selectors.ts'
import { effectsSeenBy } from './sources.ts'
import { asOneEdit, type View, viewsPerFile } from './views.ts'

/** A rule that applies to a view, its condition aside. */
export interface Candidate extends GroupedRule, View {
  selection?: Selection
  /** The one command that it is tried for, if the rule reads what differs between commands. */
  command?: Command
  /** It is an `allow` that covers only part of the call. */
  isPartial?: boolean
  /** Set when it could not be told whether the rule applies. */
  problem?: ModelProblem
}

/** Whether a rule is tried on an event. One for PreToolUse also sees skills' commands, and one for PostToolUse failed calls. */
export function listensTo({ event }: Rule, name: string): boolean {
  if (isGate(name) && event.includes('PreToolUse')) return true
  if (isAfterTool(name) && event.includes('PostToolUse')) return true
  return event.includes(name as EventName)
}

export const hasSelectors = (rule: Rule): boolean =>
  Boolean(rule.runs ?? rule.unless ?? rule.reads ?? rule.writes ?? rule.deletes ?? rule.reaches ?? selectsLines(rule))

export const toolNames = (event: HookEvent): string[] =>
  event.tool_name ? [event.tool_name, ...(event.tool_aliases ?? [])] : []

/** Whether a rule's `tools` covers the event's tool, or on Stop one of the turn's. */
export function matchesTools(tools: string, event: HookEvent): boolean {
  const names = event.tool_name ? toolNames(event) : event.turn_tools
  if (!names) return true
  if (/^[\w|-]+$/.test(tools)) return tools.split('|').some((name) => names.includes(name))
  const whole = tools.startsWith('(?i)') ? `(?i)^(?:${tools.slice(4)})$` : `^(?:${tools})$`
  return names.some((name) => matchesRegex(whole, name))
}

const isActive = ({ profile, then }: Rule, { profiles }: Context): boolean =>
  !profile || (profiles ?? []).some((it) => it.name === profile && (it.trusted || then !== 'allow'))

/** Whether a turn may have written the rule's files unseen: some call was opaque, and no checkpoint covers them. */
function mayHaveWritten({ writes }: Rule, event: HookEvent, effects: Effects, place: GlobScope): boolean {
  if (!writes || !effects.opaque || !isStop(event.hook_event_name)) return false
  const isCompared = (extent: string) =>
    effects.compared?.some((it) => isAtOrInside(topOfExtent(extent), topOfExtent(it)))
  return !extentsOf(writes, place).every(isCompared)
}

function candidate({ rule, group }: GroupedRule, view: View, context: Context, facts: Fields): Candidate | undefined {
  checkDeadline()
  const place = placeOf(group, context)
  const exemptions = group.exemptions?.filter((entry) => entry.id === rule.id || entry.id === group.source) ?? []
  const isExempt = (call: Effects) => exemptions.some((entry) => select(entry, call, place, true))
  const seen = () => effectsSeenBy(rule, view.effects(), isExempt)
  const effects = () => exemptions.reduce((left, entry) => withoutExempted(entry, left, place), seen())
  if (exemptions.length > 0 && !SELECTOR_KEYS.some((key) => rule[key]) && isExempt(seen())) return undefined
  if (!hasSelectors(rule)) return { rule, group, event: view.event, effects }
  const left = effects()
  const found = selectIn(group, rule, left, context, rule.then === 'allow')
  const isPartial = !found && rule.then === 'allow' && left.commands.length > 1
  const selected =
    found ??
    (isPartial ? select(rule, left, place) : undefined) ??
    (mayHaveWritten(rule, view.event, left, place) ? select({ ...rule, writes: undefined }, left, place) : undefined)
  const selection = selected && narrowed(selected, rule, left, context, facts)
  return selection && { rule, group, event: view.event, effects: () => left, selection, isPartial }
}

/** A check before a tool runs once in each folder that a matched command runs in. */
function perDirectory(found: Candidate): Candidate[] {
  const { selection } = found
  if (!found.rule.run || !selection?.commands.length || !isBeforeTool(found.event.hook_event_name)) return [found]
  return [...new Set(selection.commands.map((command) => command.cwd))].map((cwd) => ({
    ...found,
    selection: { ...selection, commands: selection.commands.filter((command) => command.cwd === cwd) },
  }))
}

/** These only set the stage for the commands after them. */
const STAGING = 'cd pushd popd export unset set source .'

/** One line can run its commands on different branches, or with different variables. */
function perCommand(found: Candidate): Candidate[] {
  const { rule, event, selection } = found
  if (!event.tool_name || !rule.perCommand) return [found]
  const commands = selection?.commands.length
    ? selection.commands
    : found.effects().commands.filter(({ wrapper, program }) => !wrapper && !among(STAGING, program))
  if (commands.length === 0) return [found]
  return commands.map((command) => ({
    ...found,
    command,
    selection: selection && { ...selection, commands: [command] },
  }))
}

/** Tells cheaply, by its programs, whether a rule's `runs` could match some command. */
function quickTest({ commands }: Effects): (rule: Rule) => boolean {
  const names = [...new Set(commands.flatMap(programNames))].map((name) => ` ${name} `)
  return ({ programs }) => (programs ? names.some((name) => programs.includes(name)) : names.length > 0)
}

/** The rules that listen to an event, less those whose programs it does not run. */
function* listening(whole: View, groups: RuleGroup[], context: Context): Generator<GroupedRule> {
  let mayRun: ((rule: Rule) => boolean) | undefined
  for (const group of groups) {
    for (const rule of group.rules) {
      if (!listensTo(rule, whole.event.hook_event_name) || !isActive(rule, context)) continue
      if (rule.runs) {
        checkDeadline()
        mayRun ??= quickTest(whole.effects())
        if (!mayRun(rule)) continue
      }
      yield { rule, group }
    }
  }
}

/** The rules that apply to an event, in file order, each with one candidate per view. */
export function* findCandidates(
  whole: View,
  groups: RuleGroup[],
  context: Context,
  facts: Fields = {},
): Generator<Candidate[]> {
  let perFile: View[] | undefined
  function viewsFor(rule: Rule): View[] {
    if (!rule.perFile) return [whole]
    perFile ??= viewsPerFile(asOneEdit(whole), context.place.cwd)
    return perFile
  }

  function candidatesOf(grouped: GroupedRule): Candidate[] {
    const { rule, group } = grouped
    if (rule.tools && !matchesTools(rule.tools, whole.event)) return []
    const views = viewsFor(rule)
    const matched = views.flatMap((view) => candidate(grouped, view, context, facts) ?? [])
    const isEnough = rule.then === 'allow' ? matched.length === views.length : matched.length > 0
    if (!isEnough) return []
    const parts = matched.flatMap(perDirectory).flatMap(perCommand)
    return group.exactCalls ? parts.filter((part) => !isExemptCall({ ...part, ...whole }, context)) : parts
  }

  for (const grouped of listening(whole, groups, context)) {
    try {
      const found = candidatesOf(grouped)
      if (found.length > 0) yield found
    } catch (error) {
      // One rule's trouble must not take the others with it.
      if (!(error instanceof RegexLimit || isBug(error))) throw error
      yield [{ ...grouped, ...whole, problem: { kind: 'content', message: causeOf(error) } }]
    }
  }
}
