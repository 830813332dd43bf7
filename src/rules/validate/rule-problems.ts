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

function actionProblems(rule: Rule): Problem[] {
  const { then } = rule
  const misfit = then && rule.event.find((event) => !actionsOn(event).includes(then))
  const idle = ([...SELECTOR_KEYS, ...LINE_KEYS, 'reaches'] as const).find(
    (key) => rule[key] && !rule.event.some((event) => selectsOn(event, key)),
  )
  return [
    ...at([], !then && !rule.run && '"then" is missing'),
    ...at(['then'], misfit && `"${then}" means nothing on ${misfit}. Choose from: ${actionsOn(misfit).join(', ')}.`),
    ...at(['advice'], rule.advice && !restricts(then) && '"advice" goes with "ask", "deny" or "halt"'),
    ...at(['then'], then === 'replace' && !rule.message && '"replace" needs a "message"'),
    ...at(
      ['then'],
      then === 'rewrite' &&
        !rule.input &&
        !rule.with &&
        '"rewrite" needs "input": the fields to change, or "with": the words to use',
    ),
    ...at(
      ['then'],
      then === 'allow' &&
        rule.run &&
        !rule.when &&
        'this would approve even if the check fails. Add "when: not run.failed"',
    ),
    ...at(['input'], rule.input && then !== 'rewrite' && '"input" goes with "then: rewrite"'),
    ...at(['max_blocks'], !!rule.max_blocks && !rule.event.some(isStop) && '"max_blocks" is for Stop and SubagentStop'),
    ...at(['when_done'], rule.when_done && !rule.event.every(isStop) && '"when_done" is for Stop and SubagentStop'),
    ...at(['when_done'], rule.when_done && then && '"when_done" only runs a program, so it takes no "then"'),
    ...at(['run_timeout_ms'], !!rule.run_timeout_ms && !rule.run && '"run_timeout_ms" goes with "run"'),
    ...at([idle ?? ''], idle && `"${idle}" never matches on ${rule.event[0]}, which has no tool call`),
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
    return at(
      ['run', index],
      !solePlaceholder(argument) && 'a placeholder must be a whole argument, so that it stays text',
    )
  })
  return [...inTemplates, ...inArguments]
}

/** All that the schema cannot see, located within the rule. */
export function ruleProblems(rule: Rule): Problem[] {
  const inCondition = rule.condition ? conditionProblems(rule.condition, rule) : []
  return [
    ...actionProblems(rule),
    ...at(['tools'], rule.tools && regexProblem(rule.tools)),
    ...at(
      ['tools'],
      /\s|\([^?].*:\*\)/.test(rule.tools ?? '') && '"tools" matches only a tool\'s name. For a command, use "runs"',
    ),
    ...selectorProblems(rule),
    ...contentProblems(rule),
    ...at(['with'], withProblem(rule)),
    ...questionProblems(rule),
    ...inCondition.map((problem) => ({ location: ['when'], ...problem })),
    ...templateProblems(rule),
  ]
}
