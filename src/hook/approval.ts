import { callOf, isGate } from '../base/event.ts'
import { attempt, digest, shortHash } from '../base/files.ts'
import { truncateMiddle } from '../base/printable.ts'
import type { Decision } from '../engine/decision.ts'
import { questionFor, without } from '../engine/verdict.ts'
import { obstacleTo } from '../exempt/entries.ts'
import type { RuleGroup } from '../rules/language/rule.ts'
import { requestApproval, spendApproval } from './approval-codes.ts'
import type { Delivery } from './delivery.ts'
import { fallbackFor } from './fit.ts'
import { once } from './once.ts'
import { callSummary } from './summary.ts'

const SHOWN_CHARS = 1000
const ADVISED_CHARS = 100
const UNATTENDED =
  'If nobody can confirm this, do not work around it: report that the user must approve it or run it themselves.'

/** A decision after the user's say, and whether an approval lifted it. */
export interface Asked {
  decision: Decision
  isApproved?: boolean
  code?: string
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
async function askByCode(delivery: Delivery, decision: Decision, canExempt: boolean): Promise<Asked> {
  const call = await digest(callOf(delivery.event, delivery.cwd))
  if (await isApproved(delivery, call)) {
    return { decision: without(decision, (it) => it.action === 'ask' || it.action === 'allow'), isApproved: true }
  }
  const summary = truncateMiddle(callSummary(delivery.event), SHOWN_CHARS, SHOWN_CHARS)
  const code = attempt(() => requestApproval(delivery.conversation, call, summary))
  const always = canExempt ? ' (add always to stop being asked)' : ''
  const how = code ? `To let it run, the user sends: approve ${code}${always}` : 'The user must run it themselves.'
  const askers = new Set(decision.fired.flatMap(({ action, rule }) => (action === 'ask' ? rule : [])))
  // Hosts do not all show a refused call, and the agent's account of it is no ground for approving.
  if (code) delivery.notices.push(`${summary} is held by ${[...askers].join(', ')} until you send: approve ${code}`)
  const context = `${decision.reason}\nThat call needs the user's approval. Do not work around it: report the call, and what the user must send.`
  const reason = `${questionFor(decision)}\n${how}`
  return {
    code,
    decision: { ...decision, action: 'deny', input: undefined, reason, context: [...decision.context, context] },
  }
}

const shortCall = ({ event, cwd }: Delivery): string => shortHash(JSON.stringify(callOf(event, cwd)))

/** Names a call among the recent stops. */
export const stopId = (delivery: Delivery): string => shortCall(delivery).slice(0, 6)

/** The prompt is for the person. The agent gets the advice as context, and again after a No that ends its turn. */
function askByPrompt(delivery: Delivery, decision: Decision, canExempt: boolean): Decision {
  const { conversation, event } = delivery
  const call = truncateMiddle(callSummary(event), ADVISED_CHARS, ADVISED_CHARS)
  const advice = `The user was asked to confirm: ${call}\nIf they refused, do not work around that. ${decision.reason}`
  attempt(() => conversation.add('asked', { call: shortCall(delivery), advice: event.unattended ? undefined : advice }))
  if (event.unattended) return { ...decision, reason: `${decision.reason}\n${UNATTENDED}` }
  const always = canExempt ? ` To stop being asked: xiangxin-hook exempt ${stopId(delivery)}` : ''
  return { ...decision, reason: questionFor(decision) + always, context: [...decision.context, advice] }
}

/** Deals with `ask` before a tool, and keeps an `allow` from answering the prompt that it raised. */
export async function settleAsking(delivery: Delivery, decision: Decision, groups: RuleGroup[]): Promise<Asked> {
  const { event, host, conversation } = delivery
  const name = event.hook_event_name
  if (name === 'PermissionRequest' && decision.action === 'allow') {
    const asked = shortCall(delivery)
    const isOurs = conversation.list('asked').some((entry) => entry.call === asked)
    return { decision: isOurs ? without(decision, (it) => it.action === 'allow') : decision }
  }
  if (!isGate(name) || decision.action !== 'ask') return { decision }
  const canExempt = !obstacleTo({ event, decision }, groups)
  if (fallbackFor('ask', name, host) === 'approval') return askByCode(delivery, decision, canExempt)
  return { decision: askByPrompt(delivery, decision, canExempt) }
}
