import { isAfterTool, isBeforeTool, isStop } from '../base/event.ts'
import { attempt, storePath } from '../base/files.ts'
import { listensTo } from '../engine/candidates.ts'
import type { Decision } from '../engine/decision.ts'
import { exactCallsOf } from '../exempt/entries.ts'
import { restricts } from '../rules/language/rule.ts'
import { someRule } from '../rules/load/layers.ts'
import { projectOf } from '../rules/load/project.ts'
import { type Judged, writeLog } from '../store/log.ts'
import { writeStop } from '../store/stops.ts'
import { callKey } from './approval.ts'
import { stopId } from './approval-codes.ts'
import type { Delivery } from './delivery.ts'
import { aside } from './notices.ts'
import type { Opened } from './open.ts'
import type { Settled } from './settle.ts'

/** Keeps a stop, with what `exempt` could no longer work out once it is masked and the disk has changed. */
async function recordStop(delivery: Delivery, { groups, context }: Opened, judged: Judged): Promise<Judged> {
  const { conversation } = delivery
  const stop = {
    ...judged,
    id: judged.id ?? stopId(conversation, callKey(delivery)),
    project: projectOf(context.place.root, context.place.home),
    exactCalls: await aside(delivery, () => exactCallsOf(judged, groups, context)),
  }
  writeStop(storePath(conversation.home), conversation.folder, stop)
  return stop
}

/** A result of a call that the host prompted for shows that the user said yes. */
function noteAnswer(delivery: Delivery): void {
  const { conversation } = delivery
  const asked = conversation.list('asked').findLast(({ call }) => call === callKey(delivery))
  if (asked) conversation.end(asked.id, 'ran')
}

function notePrompt({ conversation, event, host }: Delivery, { layers, profiles }: Opened): void {
  const names = profiles.map(({ name }) => name)
  const prompt = { at: Date.now(), id: event.prompt_id ?? event.turn_id, host: host.name, root: layers.place.root }
  attempt(() => conversation.add('prompts', { ...prompt, session: conversation.session, profiles: names }))
}

/** Keeps what `why` and `report` need, and writes the logs. Gives what went wrong with those. */
export async function record(
  delivery: Delivery,
  opened: Opened,
  decision: Decision,
  settled: Settled,
): Promise<string[]> {
  const { event } = delivery
  const { layers, profiles, context, config } = opened
  const name = event.hook_event_name
  let judged: Judged = { event, decision, ...settled, profiles, config }
  if (isBeforeTool(name) && restricts(settled.outcome.action)) judged = await recordStop(delivery, opened, judged)
  if (isAfterTool(name)) noteAnswer(delivery)
  if (name === 'UserPromptSubmit' && !event.prompt_origin && !settled.outcome.action) notePrompt(delivery, opened)
  if (layers.logs.length === 0 || !someRule(layers, (rule) => listensTo(rule, name))) return []
  // With these, `replay` can try rules that do not exist yet.
  if (event.tool_name || isStop(name)) decision.trace.effects ??= context.effects(event)
  return writeLog(layers.logs, { ...judged, userRequest: context.userRequests?.at(-1) })
}
