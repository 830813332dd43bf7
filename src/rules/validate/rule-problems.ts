import { type EventName, isAfterTool, isBeforeTool, isStop } from '../../base/event.ts'
import { regexProblem } from '../../base/regex.ts'
import { hostGlobProblem } from '../../match/hosts.ts'
import { pathGlobProblem } from '../../match/path-glob.ts'
import { commandPatternProblem } from '../../programs/matching.ts'
import { KEYWORDS } from '../language/expression-parser.ts'
import {
  type Action,
  DEFAULT_STATES,
  LINE_KEYS,
  type LineKey,
  type Rule,
  restricts,
  SELECTOR_KEYS,
  type Selectors,
} from '../language/rule.ts'
import { placeholdersIn, solePlaceholder } from '../language/template.ts'
import { isCommandKey, joinedGlobsProblem, joinedPatternsProblem } from './as-meant.ts'
import type { Location, Problem } from './document.ts'
import { conditionProblems, placeholderProblem } from './name-problems.ts'

const AFTER_TOOL: Action[] = ['deny', 'context', 'replace', 'halt']
const MEANINGFUL: Partial<Record<EventName, Action[]>> = {
  PreToolUse: ['allow', 'ask', 'deny', 'context', 'rewrite', 'halt'],
  PermissionRequest: ['allow', 'ask', 'deny', 'halt'],
  PostToolUse: AFTER_TOOL,
  PostToolUseFailure: AFTER_TOOL,
  Stop: ['deny', 'halt'],
  SubagentStop: ['deny', 'halt'],
  Review: ['deny', 'context'],
}

/** The actions that mean something on an event. */
export const actionsOn = (event: EventName): Action[] => MEANINGFUL[event] ?? ['deny', 'context', 'halt']

const at = (location: Location, message: string | undefined | false, offset?: number): Problem[] =>
  message ? [{ location, message, at: offset }] : []

const patternProblem = (pattern: string) => commandPatternProblem(pattern) ?? joinedPatternsProblem(pattern)
const globProblem = (glob: string) => pathGlobProblem(glob) ?? joinedGlobsProblem(glob)

/** Problems in command patterns and path globs, located within their rule or `disable` entry. */
export function selectorProblems(selectors: Selectors): Problem[] {
  return SELECTOR_KEYS.flatMap((key) => {
    const problemOf = isCommandKey(key) ? patternProblem : globProblem
    return (selectors[key] ?? []).flatMap((item, index) => at([key, index], problemOf(item)))
  })
}

function selectsOn(event: EventName, key: string): boolean {
  if (event === 'Review') return ['writes', 'deletes', ...LINE_KEYS].includes(key)
  return isBeforeTool(event) || isAfterTool(event) || isStop(event) || event === 'PermissionDenied'
}

function lineProblem(key: LineKey, { [key]: regex, event, then }: Rule): string | undefined {
  if (!regex) return undefined
  if (/\n|(?<!\\|\[\^)\\n/.test(regex)) return `"${key}" is tried on one line at a time, so it cannot hold a line break`
  if (event.some(isStop)) return `"${key}" is for a tool call or a Review, and not for a whole turn`
  return then === 'allow' ? 'one matching line cannot approve a whole call' : regexProblem(regex)
}

function contentProblems(rule: Rule): Problem[] {
  return [
    ...LINE_KEYS.flatMap((key) => at([key], lineProblem(key, rule))),
    ...(rule.reaches ?? []).flatMap((glob, index) => at(['reaches', index], hostGlobProblem(glob))),
    ...at(['scripts'], rule.scripts && rule.then === 'allow' && 'an "allow" sees a call only as typed'),
  ]
}

function withProblem({ with: words, runs, input, then, event }: Rule): string | undefined {
  if (!words) return undefined
  if (then !== 'rewrite' && then !== 'deny') return '"with" goes with "then: rewrite" or "then: deny"'
  if (!runs) return '"with" needs "runs", whose matched words it replaces'
  if (input) return 'give "with" or "input", but not both'
  if (!event.every(isBeforeTool)) return '"with" is for a call that has not run yet'
  return words.length > 0
    ? undefined
    : '"with" takes the plain words of one command, with no operator, redirection or variable'
}

/** What the rule's action needs beside it, if that is missing. */
function lackOf({ then, message, input, with: words, run, when }: Rule): string | undefined {
  if (then === 'replace' && !message) return '"replace" needs a "message"'
  if (then === 'rewrite' && !input && !words)
    return '"rewrite" needs "input": the fields to change, or "with": the words to use'
  if (then === 'allow' && run && !when) return 'this would approve even if the check fails. Add "when: not run.failed"'
  return undefined
}

function actionProblems(rule: Rule): Problem[] {
  const { then, event } = rule
  const misfit = then && event.find((name) => !actionsOn(name).includes(then))
  const idle = ([...SELECTOR_KEYS, ...LINE_KEYS, 'reaches'] as const).find(
    (key) => rule[key] && !event.some((name) => selectsOn(name, key)),
  )
  const misplaced = (key: keyof Rule, isWrong: unknown, why: string) =>
    rule[key] && isWrong ? at([key], `"${key}" ${why}`) : []
  return [
    ...at([], !then && !rule.run && '"then" is missing'),
    ...at(['then'], misfit && `"${then}" means nothing on ${misfit}. Choose from: ${actionsOn(misfit).join(', ')}.`),
    ...at(['then'], lackOf(rule)),
    ...misplaced('advice', !restricts(then), 'goes with "ask", "deny" or "halt"'),
    ...misplaced('input', then !== 'rewrite', 'goes with "then: rewrite"'),
    ...misplaced('max_blocks', !event.some(isStop), 'is for Stop and SubagentStop'),
    ...misplaced('when_done', !event.every(isStop), 'is for Stop and SubagentStop'),
    ...misplaced('when_done', then, 'only runs a program, so it takes no "then"'),
    ...misplaced('run_timeout_ms', !rule.run, 'goes with "run"'),
    ...at([idle ?? ''], idle && `"${idle}" never matches on ${event[0]}, which has no tool call`),
  ]
}

function questionProblems(rule: Rule): Problem[] {
  const stateless = rule.state === undefined && rule.event.find((event) => !DEFAULT_STATES[event])
  return Object.entries(rule.questions ?? {}).flatMap(([name, question]) => {
    const options = question.type === 'choice' && !question.skills ? Object.keys(question.criteria).length : 1
    const isReserved = [...KEYWORDS, 'call', 'run'].includes(name)
    return [
      ...at(['questions', name], isReserved && `"${name}" is a reserved word; name the question otherwise`),
      ...at(['questions', name], (options < 1 || options > 255) && 'a choice needs 1 to 255 options under "criteria"'),
      ...at(['questions'], stateless && `questions on ${stateless} need a "state"`),
    ]
  })
}

function templateProblems(rule: Rule): Problem[] {
  const inTemplates = (['state', 'message', 'advice', 'input', 'with', 'run'] as const).flatMap((key) => {
    // The check runs before the model is asked, and the state is what it is asked about.
    const visible = { ...rule, run: key === 'run' ? undefined : rule.run }
    if (key === 'run' || key === 'state') visible.questions = undefined
    const template = rule[key]
    return placeholdersIn(template).flatMap((it) =>
      at([key], placeholderProblem(it, visible), typeof template === 'string' ? template.indexOf(it.text) : undefined),
    )
  })
  const inArguments = (rule.run ?? []).flatMap((argument, index) => {
    if (placeholdersIn(argument).length === 0) return []
    if (index === 0) return at(['run', 0], 'the program cannot be a placeholder')
    if (solePlaceholder(argument)) return []
    return at(['run', index], 'a placeholder must be a whole argument, so that it stays text')
  })
  return [...inTemplates, ...inArguments]
}

/** All that the schema cannot see, located within the rule. */
export function ruleProblems(rule: Rule): Problem[] {
  const inCondition = rule.condition ? conditionProblems(rule.condition, rule) : []
  // As in `Bash(git push:*)`, which is how Claude Code's own settings name a command.
  const namesCommand = /\s|\([^?].*:\*\)/.test(rule.tools ?? '')
  return [
    ...actionProblems(rule),
    ...at(['tools'], rule.tools && regexProblem(rule.tools)),
    ...at(['tools'], namesCommand && '"tools" matches only a tool\'s name. For a command, use "runs"'),
    ...selectorProblems(rule),
    ...contentProblems(rule),
    ...at(['with'], withProblem(rule)),
    ...questionProblems(rule),
    ...inCondition.map((problem) => ({ location: ['when'], ...problem })),
    ...templateProblems(rule),
  ]
}
