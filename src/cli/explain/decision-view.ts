import type { HookEvent } from '../../base/event.ts'
import { shortPath } from '../../base/paths.ts'
import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import type { Decision, RequestTrace, RuleTrace } from '../../engine/decision.ts'
import { plainText } from '../../engine/output.ts'
import { posixWord } from '../../hosts/tools.ts'
import type { Command } from '../../match/command.ts'
import { isNotable } from '../../store/log.ts'
import { answersView } from '../runner/answers-view.ts'
import { actionText, msText, subjectOf, verdictOf } from '../runner/summary.ts'
import { type Field, fields } from '../terminal/table.ts'
import { bold, count, dim, grouped, styled, type Text } from '../terminal/text.ts'

const MAX_ITEMS = 12
const MAX_CHARS = 2000

/** The start of a long text. `--json` has all of it. */
const brief = (text: string, maxChars = MAX_CHARS): string =>
  text.length > maxChars
    ? `${text.slice(0, maxChars).toWellFormed()}… (${grouped(text.length - maxChars)} more characters)`
    : text

function listed(items: string[] = []): string {
  const rest = items.length > MAX_ITEMS ? [`… and ${items.length - MAX_ITEMS} more`] : []
  return [...items.slice(0, MAX_ITEMS), ...rest].join('\n')
}

function commandText({ program, args, via, cwd }: Command, place: Place): string {
  const notes = [
    via?.length ? `via ${via.join(', ')}` : '',
    cwd === place.cwd ? '' : `in ${shortPath(cwd, place.home)}`,
  ]
  const note = notes.filter(Boolean).join('; ')
  return brief([program, ...args].map(posixWord).join(' '), 300) + (note && `  (${note})`)
}

function kindOf({ opaque, readonly }: Effects): string {
  if (opaque) return 'opaque: some part could not be worked out'
  return readonly ? 'read-only' : 'not known to be read-only'
}

function effectsView(effects: Effects, place: Place): Text[] {
  const paths = (list: string[] = []) => listed(list.map((path) => shortPath(path, place.home)))
  const deleted = new Set(effects.deletes)
  return fields([
    ['runs', listed(effects.commands.filter(({ wrapper }) => !wrapper).map((command) => commandText(command, place)))],
    ['reads', paths(effects.reads)],
    ['writes', paths(effects.writes.filter((path) => !deleted.has(path)))],
    ['deletes', paths(effects.deletes)],
    ['scripts', paths(effects.scripts)],
    ['hosts', listed(effects.hosts)],
    ['executes', effects.executes?.join(', ')],
    ['sends', effects.sends?.join(', ')],
    ['prints', effects.prints?.join(', ')],
    ['forks', effects.forks && 'without bound'],
    ['is', kindOf(effects)],
  ])
}

function outcomeText({ outcome, action, shadow }: RuleTrace): Text {
  if (outcome === 'passed' || outcome === 'skipped') return dim(outcome === 'passed' ? 'did not fire' : outcome)
  const [state, link] = outcome === 'fired' ? ['fired', ': '] : [styled('yellow', 'unknown'), ', so: ']
  return action ? [state, shadow ? ' in shadow: would ' : link, actionText(action)] : state
}

/** How one rule came out, and on what evidence. */
function ruleView(trace: RuleTrace, place: Place): Text[] {
  const { selection, run, state, origin, source } = trace
  const matched = [
    ...(selection?.commands ?? []).map((command) => commandText(command, place)),
    ...(selection?.paths ?? []).map((path) => shortPath(path, place.home)),
  ]
  const layer = origin === 'pack' || origin === 'company' ? `${origin} ` : ''
  const title = ['  ', bold(trace.rule), '  ', outcomeText(trace), dim(`  (${layer}${shortPath(source, place.home)})`)]
  const evidence: Field[] = [
    ['matched', listed(matched)],
    ['when', trace.when],
    ['absent', trace.absent && styled('yellow', `${trace.absent.join(', ')}: not in this event, so null`)],
    ['state', state !== undefined && brief(typeof state === 'string' ? state : JSON.stringify(state), 600)],
    ['run', run && brief(`${run.failed ? 'failed' : 'passed'}, exit ${run.code}\n${run.output}`.trimEnd())],
    ['note', trace.note],
    ['says', trace.shadow && trace.message && brief(trace.message)],
  ]
  return [title, ...fields(evidence, 4), ...answersView(trace, 4)]
}

function requestText({ model, questions, cached, usage, problem, ms }: RequestTrace): string {
  const tokens = usage ? `, ${count(usage.input_tokens + usage.output_tokens, 'token')}` : ''
  const answered = cached ? 'from the cache' : `${msText(ms)}${tokens}`
  const how = problem ? `failed: ${problem.message}` : answered
  return `${count(Object.keys(questions).length, 'question')}${model ? ` to ${model}` : ''}, ${how}`
}

/** One decision in full, for `explain` and `log show`. `remarks` go under the verdict. */
export function decisionView(event: HookEvent, decision: Decision, remarks: Field[], everyRule = false): Text[] {
  const { place, effects, requests, ms } = decision.trace
  const rules = decision.trace.rules.filter((rule) => everyRule || isNotable(rule))
  const title = [event.hook_event_name, event.tool_name].filter(Boolean).join(' ')
  const root = place.root === place.cwd ? '' : dim(`  (project ${shortPath(place.root, place.home)})`)
  const verdict = verdictOf(decision)
  const meaning = verdict === 'pass' ? '  (the host decides as it would without us)' : ''
  return [
    [bold(title), dim(event.host ? `  from ${event.host}` : '')],
    ...fields([
      [event.tool_name ? 'input' : 'text', brief(subjectOf(event))],
      ['result', event.tool_response !== undefined && brief(plainText(event.tool_response), 600)],
      ['in', [shortPath(place.cwd, place.home), root]],
    ]),
    ...(effects ? ['', bold('Effects'), ...effectsView(effects, place)] : []),
    '',
    bold('Rules'),
    ...(rules.length > 0 ? rules.flatMap((rule) => ruleView(rule, place)) : [dim('  none applies')]),
    '',
    [bold('Verdict: '), actionText(verdict), dim(meaning)],
    ...fields([
      ['reason', decision.reason && brief(decision.reason)],
      ['context', brief(decision.context.join('\n'))],
      ['new input', decision.input && brief(JSON.stringify(decision.input))],
      ...remarks,
      ['requests', listed(requests.map(requestText))],
      ['took', msText(ms)],
    ]),
  ]
}
