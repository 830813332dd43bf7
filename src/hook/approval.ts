import { isGate } from '../base/event.ts'
import { attempt, digest, shortHash } from '../base/files.ts'
import { truncateMiddle } from '../base/printable.ts'
import type { Decision } from '../engine/decision.ts'
import { without } from '../engine/verdict.ts'
import { mask } from '../secrets/mask.ts'
import { requestApproval, spendApproval } from './approval-codes.ts'
import { callOf, type Delivery } from './delivery.ts'
import { fallbackFor } from './fit.ts'
import { once } from './once.ts'

const SHOWN_CHARS = 1000

/** A decision after the user's say, and whether an approval lifted it. */
export interface Settled {
  decision: Decision
  isApproved?: boolean
}

function summaryOf({ event }: Delivery): string {
  const input = mask(event.native_input ?? event.tool_input)
  const text = typeof input?.command === 'string' ? input.command : `${event.tool_name} ${JSON.stringify(input)}`
  return truncateMiddle(text, SHOWN_CHARS, SHOWN_CHARS)
}

async function isApproved(delivery: Delivery, call: string): Promise<boolean> {
  const { conversation, event } = delivery
  // One call can reach us again as the tool that it turns into.
  const outer = event.parent_tool_use_id
  if (outer && conversation.read('approved')?.id === outer) return true
  const spent = await once(delivery, 'spend', () => spendApproval(conversation, call) || undefined)
  if (spent) attempt(() => conversation.write('approved', { id: event.tool_use_id }))
  return spent ?? spendApproval(conversation, call)
}

/** Where `ask` cannot prompt: lets an approved call through once, and otherwise refuses it with a code. */
async function askByCode(delivery: Delivery, decision: Decision): Promise<Settled> {
  const call = await digest(callOf(delivery))
  if (await isApproved(delivery, call)) {
    return { decision: without(decision, (it) => it.action === 'ask' || it.action === 'allow'), isApproved: true }
  }
  const summary = summaryOf(delivery)
  const code = attempt(() => requestApproval(delivery.conversation, call, summary))
  const how = code
    ? `send "approve ${code}" as the next prompt, or run "xiangxin-hook approve ${code}" in their own terminal`
    : 'run it themselves (no approval code could be stored)'
  const advice = `This needs the user's approval. Do not work around it. Show them the call, and report that they must ${how}.`
  if (code) delivery.notices.push(`${summary}\n${decision.reason}\nTo let it run once, send: approve ${code}`)
  return { decision: { ...decision, action: 'deny', input: undefined, reason: `${decision.reason}\n${advice}` } }
}

/** Deals with `ask` before a tool, and keeps an `allow` from answering the prompt that it raised. */
export async function settleAsking(delivery: Delivery, decision: Decision): Promise<Settled> {
  const { event, host, conversation } = delivery
  const name = event.hook_event_name
  const call = () => shortHash(JSON.stringify(callOf(delivery)))
  if (name === 'PermissionRequest' && decision.action === 'allow') {
    const asked = call()
    const isOurs = conversation.list('asked').some((entry) => entry.call === asked)
    return { decision: isOurs ? without(decision, (it) => it.action === 'allow') : decision }
  }
  if (!isGate(name) || decision.action !== 'ask') return { decision }
  if (fallbackFor('ask', name, host) === 'approval') return askByCode(delivery, decision)

  attempt(() => conversation.add('asked', { call: call() }))
  const advice =
    'If nobody can confirm this, do not work around it: report that the user must approve it or run it themselves.'
  return { decision: event.unattended ? { ...decision, reason: `${decision.reason}\n${advice}` } : decision }
}
