import { type Fields, isStop } from '../base/event.ts'
import { attempt, succeeds } from '../base/files.ts'
import { say } from '../base/language.ts'
import type { Effects } from '../calls/effects.ts'
import { hasSelectors, toolNames } from '../engine/candidates.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import { decide, firedIn } from '../engine/verdict.ts'
import { gitWith } from '../git/run.ts'
import type { Rule, RuleGroup } from '../rules/language/rule.ts'
import { maskCommands } from '../secrets/commands.ts'
import { mask } from '../secrets/mask.ts'
import { changesToJudge } from '../undo/turns.ts'
import { effectsWithoutCall } from './context.ts'
import type { Conversation, RecordedCall } from './conversation.ts'
import { type Delivery, turnOf } from './delivery.ts'
import { once } from './once.ts'
import { journalOf } from './turns.ts'

const ECHO_CHARS = 200
const MAX_ARGUMENT_CHARS = 1000

/** Whether a rule judges, on Stop, the calls that the turn has made. */
export const watchesCalls = (rule: Rule): boolean =>
  rule.event.some(isStop) && (hasSelectors(rule) || Boolean(rule.tools ?? rule.when?.includes('call.')))

/** Remembers a call of this turn, for Stop rules. */
export function noteCall(delivery: Delivery, whole: Effects): void {
  const { conversation, event } = delivery
  // Beside its command line, an argument can be known for a secret.
  const [, masked] = mask([
    event.tool_input?.command,
    maskCommands(
      { ...whole, endsIn: undefined, unread: undefined, typed: undefined, sources: undefined },
      event.tool_input?.command,
      whole.commands,
    ),
  ] as const)
  const shortened = (args: string[]) => args.map((arg) => arg.slice(0, MAX_ARGUMENT_CHARS))
  const commands = masked.commands.map((it) => ({ ...it, stdin: undefined, args: shortened(it.args) }))
  attempt(() =>
    conversation.add('calls', { agent: event.agent_id, tools: toolNames(event), effects: { ...masked, commands } }),
  )
}

function merged(parts: Effects[]): Effects {
  const all: Fields = {}
  for (const key of new Set(parts.flatMap((part) => Object.keys(part) as (keyof Effects)[]))) {
    const values = parts.map((part) => part[key])
    all[key] = values.some(Array.isArray)
      ? [...new Set(values.flatMap<unknown>((list) => list ?? []))]
      : values.includes(true)
  }
  return { ...(all as unknown as Effects), readonly: parts.every((part) => part.readonly) }
}

function changesOnDisk(delivery: Delivery): Partial<Effects> {
  const { changes, compared } = changesToJudge(journalOf(delivery), gitWith(delivery.env))
  const deletes = changes.filter(({ after }) => !after).map(({ path }) => path)
  return { writes: changes.map(({ path }) => path), deletes, compared }
}

/** The tools and effects of the turn that is ending. If they could not be recorded, it may have done anything. */
export function turnSoFar(delivery: Delivery): RecordedCall {
  const { conversation, event } = delivery
  const all = conversation.list('calls')
  const calls = event.hook_event_name === 'SubagentStop' ? all.filter((call) => call.agent === event.agent_id) : all
  const isRecorded = succeeds(() => conversation.write(event.agent_id ? 'writable' : 'stopped', {}))
  const effects = merged([effectsWithoutCall(event), ...calls.map((call) => call.effects)])
  if (isRecorded && !effects.readonly)
    Object.assign(effects, merged([effects, { ...effects, ...changesOnDisk(delivery) }]))
  if (!isRecorded) Object.assign(effects, { opaque: true, readonly: false })
  return { tools: [...new Set(calls.flatMap((call) => call.tools))], effects }
}

/** Ids are unique only within a file. */
const keyOf = ({ source, rule }: { source: string; rule: string }): string => `${source} ${rule}`

/** Those of the refusing rules that may still send the agent back, counted as doing so. */
function spendBlocks(delivery: Delivery, refusing: string[], groups: RuleGroup[]): string[] {
  const { conversation, event } = delivery
  const [turn, agent] = [turnOf(delivery), event.agent_id]
  const earlier = conversation.list('blocks').filter((block) => block.turn === turn && block.agent === agent)
  // The host's flag stands in for a count that was lost.
  const usedBy = (id: string) =>
    earlier.length === 0 && event.stop_hook_active ? 1 : earlier.filter((it) => it.rules.includes(id)).length
  const maxBlocks = new Map(
    groups.flatMap(({ source, rules }) => rules.map((rule) => [keyOf({ source, rule: rule.id }), rule.max_blocks])),
  )
  const rules = refusing.filter((id) => usedBy(id) < (maxBlocks.get(id) ?? 1))
  if (rules.length === 0) return rules
  const isCounted = succeeds(() => conversation.add('blocks', { turn, agent, rules }))
  // Uncounted, only the host's word that this is the first time keeps us from looping.
  return isCounted || event.stop_hook_active === false ? rules : []
}

function noteFailing(conversation: Conversation, denials: RuleTrace[]): void {
  if (denials.length === 0) conversation.remove('failing')
  else attempt(() => conversation.write('failing', { rules: [...new Set(denials.map(({ rule }) => rule))] }))
}

/** Holds each Stop rule to its `max_blocks`. Past that the agent may stop, and the user is told what still fails. */
export async function limitBlocks(delivery: Delivery, decision: Decision, groups: RuleGroup[]): Promise<Decision> {
  const { conversation, event } = delivery
  const { trace } = decision
  const acting = trace.rules.filter((it) => it.action && !it.shadow)
  // A repository's `halt` would otherwise cancel the user's definition of done.
  const isHalted = acting.some(
    (it) => it.action === 'halt' && !groups.find(({ source }) => source === it.source)?.confinedTo,
  )
  const denials = isHalted ? [] : acting.filter((it) => it.action === 'deny')
  const refusing = [...new Set(denials.map(keyOf))]
  const blocking =
    refusing.length > 0
      ? await once(delivery, ['block', turnOf(delivery), refusing], () => spendBlocks(delivery, refusing, groups))
      : []
  const decisionOf = (traces: RuleTrace[]) => decide(firedIn(traces), trace)
  if (blocking.length > 0) {
    const left = decisionOf(denials.filter((it) => blocking.includes(keyOf(it))))
    // Some hosts send the reason back as if the user had typed it.
    attempt(() => conversation.write('stop-reason', { text: left.reason?.split('\n').at(-1)?.slice(-ECHO_CHARS) }))
    return left
  }
  conversation.remove('stop-reason')
  if (event.hook_event_name === 'Stop') noteFailing(conversation, denials)
  const lead = say(
    delivery.language,
    'the agent stopped although this still fails:',
    '智能体已经停下，但这一项仍未通过：',
  )
  if (denials.length > 0) delivery.notices.push(`${lead}\n${decisionOf(denials).reason}`)
  return decisionOf(acting.filter((it) => it.action === 'halt'))
}
