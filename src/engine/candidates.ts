import { resolve } from 'node:path'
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
import { matchesRegex, RegexLimit } from '../base/regex.ts'
import { among } from '../base/table.ts'
import { replacementsIn } from '../effects/edits.ts'
import type { Effects } from '../effects/effects.ts'
import { parsePatch } from '../effects/patch.ts'
import type { Command } from '../match/command.ts'
import { extentsOf } from '../match/glob-extent.ts'
import { type GlobScope, globScope } from '../match/path-glob.ts'
import { programNames } from '../programs/matching.ts'
import { type Rule, type RuleGroup, SELECTOR_KEYS } from '../rules/language/rule.ts'
import type { ModelProblem } from '../systemone/protocol.ts'
import { narrowed } from './content-selectors.ts'
import type { Context } from './context.ts'
import type { GroupedRule } from './decision.ts'
import { isExemptCall } from './exact-call.ts'
import { exempt, type Selection, select } from './selectors.ts'
import { effectsSeenBy } from './sources.ts'

/** An event, or one file of a patch as if it were edited alone. */
export interface View {
  event: HookEvent
  effects(): Effects
}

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
export const listensTo = (rule: Rule, name: string): boolean =>
  rule.event.includes((isGate(name) ? 'PreToolUse' : isAfterTool(name) ? 'PostToolUse' : name) as EventName) ||
  rule.event.includes(name as EventName)

export const hasSelectors = (rule: Rule): boolean =>
  Boolean(rule.runs ?? rule.unless ?? rule.reads ?? rule.writes ?? rule.deletes ?? rule.adds ?? rule.reaches)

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

/** A patch as one view for each of its files. Any other call stays whole. */
export function viewsPerFile(whole: View, cwd: string): View[] {
  const { event } = whole
  const patch = event.tool_input?.patch
  const files = typeof patch === 'string' && !event.tool_input?.file_path ? parsePatch(patch) : []
  if (files.length === 0) return [whole]
  let written: Set<string> | undefined
  return files.flatMap(({ path, movedTo, added, removed }) =>
    (movedTo ? [path, movedTo] : [path]).map((name): View => {
      const file_path = resolve(cwd, name)
      return {
        event: {
          ...event,
          tool_input: { ...event.tool_input, file_path, content: added, new_string: added, old_string: removed },
        },
        effects() {
          const effects = whole.effects()
          written ??= new Set(effects.writes)
          // Behind a symlink the file has another name, and then the whole patch stands in for it.
          if (!written.has(file_path)) return effects
          return { ...effects, writes: [file_path], deletes: effects.deletes.filter((it) => it === file_path) }
        },
      }
    }),
  )
}

/** A list of edits to one file, as if it were a single edit. */
function asOneEdit(view: View): View {
  const input = view.event.tool_input
  const edits = input?.edits || input?.edit ? replacementsIn(input) : []
  if (edits.length === 0) return view
  const new_string = edits.map(({ text }) => text).join('\n')
  const old_string = edits.map(({ old }) => old).join('\n')
  return { ...view, event: { ...view.event, tool_input: { content: new_string, ...input, new_string, old_string } } }
}

/** What matching needs of a context. */
export type Where = Pick<Context, 'place' | 'world'>

export const placeOf = ({ confinedTo }: RuleGroup, { place, world }: Where): GlobScope =>
  globScope(confinedTo ? { ...place, root: confinedTo } : place, world)

/** Tries selectors from the group's own root and, unless they must cover the `whole` call, from those around it. */
export function selectIn(
  group: RuleGroup,
  selectors: Parameters<typeof select>[0],
  effects: Effects,
  at: Where,
  whole = false,
): Selection | undefined {
  const place = placeOf(group, at)
  const outerRoots = whole ? [] : (group.outerRoots ?? [])
  return (
    select(selectors, effects, place, whole) ??
    outerRoots.map((root) => select(selectors, effects, globScope({ ...place, root }, at.world))).find(Boolean)
  )
}

function candidate({ rule, group }: GroupedRule, view: View, context: Context, facts: Fields): Candidate | undefined {
  checkDeadline()
  const place = placeOf(group, context)
  const exemptions = group.exemptions?.filter((entry) => entry.id === rule.id || entry.id === group.source) ?? []
  const isExempt = (call: Effects) => exemptions.some((entry) => select(entry, call, place, true))
  const seen = () => effectsSeenBy(rule, view.effects(), isExempt)
  const effects = () => exemptions.reduce((left, entry) => exempt(entry, left, place), seen())
  if (exemptions.length > 0 && !SELECTOR_KEYS.some((key) => rule[key]) && isExempt(seen())) return undefined
  if (!hasSelectors(rule)) return { rule, group, event: view.event, effects }
  const left = effects()
  const mayHaveWritten =
    rule.writes &&
    left.opaque &&
    isStop(view.event.hook_event_name) &&
    !extentsOf(rule.writes, place).every((extent) => left.compared?.includes(extent))
  const found = selectIn(group, rule, left, context, rule.then === 'allow')
  const isPartial = !found && rule.then === 'allow' && left.commands.length > 1
  const selected =
    found ??
    (isPartial ? select(rule, left, place) : undefined) ??
    (mayHaveWritten ? select({ ...rule, writes: undefined }, left, place) : undefined)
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
export function quickTest({ commands }: Effects): (rule: Rule) => boolean {
  const names = [...new Set(commands.flatMap(programNames))].map((name) => ` ${name} `)
  return ({ programs }) => (programs ? names.some((name) => programs.includes(name)) : names.length > 0)
}

/** The rules that apply to an event, in file order, each with one candidate per view. */
export function* findCandidates(
  whole: View,
  groups: RuleGroup[],
  context: Context,
  facts: Fields = {},
): Generator<Candidate[]> {
  const { event } = whole
  let perFile: View[] | undefined
  let mayRun: ((rule: Rule) => boolean) | undefined
  for (const group of groups) {
    for (const rule of group.rules) {
      if (!listensTo(rule, event.hook_event_name) || !isActive(rule, context)) continue
      if (rule.runs) {
        checkDeadline()
        mayRun ??= quickTest(whole.effects())
        if (!mayRun(rule)) continue
      }
      try {
        if (rule.tools && !matchesTools(rule.tools, event)) continue
        if (rule.perFile) perFile ??= viewsPerFile(asOneEdit(whole), context.place.cwd)
        const views = rule.perFile ? (perFile as View[]) : [whole]
        const matched = views.flatMap((view) => candidate({ rule, group }, view, context, facts) ?? [])
        const isEnough = rule.then === 'allow' ? matched.length === views.length : matched.length > 0
        const parts = isEnough ? matched.flatMap(perDirectory).flatMap(perCommand) : []
        const left = group.exactCalls ? parts.filter((part) => !isExemptCall(part, whole, context.place)) : parts
        if (left.length > 0) yield left
      } catch (error) {
        // One rule's trouble must not take the others with it.
        if (!(error instanceof RegexLimit)) throw error
        yield [{ rule, group, ...whole, problem: { kind: 'content', message: error.message } }]
      }
    }
  }
}
