// What becomes of a call that the rules stop: a prompt, a refusal, or a wait for the user's approval.
import { callOf, isBeforeTool, isGate } from '../base/event.ts'
import { attempt, digest, shortHash, succeeds } from '../base/files.ts'
import { say } from '../base/language.ts'
import { truncateMiddle } from '../base/printable.ts'
import { shellWord } from '../base/quote.ts'
import type { Decision } from '../engine/decision.ts'
import { questionFor, without } from '../engine/verdict.ts'
import { obstacleTo } from '../exempt/entries.ts'
import { restricts } from '../rules/language/rule.ts'
import { requestApproval, spendApproval, stopId } from './approval-codes.ts'
import type { Delivery } from './delivery.ts'
import { fallbackFor } from './fit.ts'
import { isPausable } from './in-force.ts'
import { once } from './once.ts'
import type { Opened } from './open.ts'
import { isAway } from './profiles.ts'
import { callSummary } from './summary.ts'

const SHOWN_CHARS = 1000
const ADVISED_CHARS = 100
const ASKS_BEFORE_PAUSE_HINT = 3

const REFUSED = 'Do not work around this refusal, except in a way that it names. If you need this call, tell the user.'
const UNATTENDED =
  'If nobody can confirm this, do not work around it: report that the user must approve it or run it themselves.'
const NEEDS_APPROVAL =
  "That call needs the user's approval. Do not work around it: report the call, and what the user must send."
export const CARRY_ON =
  'The user is away, so this call must wait. Do not retry it or work around it. Carry on with other work, and mention it when you finish.'

/** A decision after the user's say. */
export interface Asked {
  decision: Decision
  isApproved?: boolean
  /** The stop's id. It is also its `code`, if the user was told to approve with it. */
  id?: string
  code?: string
}

/** A question for the user about one call. */
interface Question {
  decision: Decision
  id: string
  /** The id, unless the request for approval could not be stored. */
  code?: string
  summary: string
}

/** Tells a conversation's calls apart. */
export const callKey = ({ event, cwd }: Delivery): string => shortHash(JSON.stringify(callOf(event, cwd)))

const askersIn = ({ fired }: Decision): string[] => [
  ...new Set(fired.flatMap(({ action, rule }) => (action === 'ask' ? rule : []))),
]

/** Uses up the call's approval, or else counts the question. Each installation of the hook gets the same answer. */
async function isApproved(delivery: Delivery, call: string, decision: Decision): Promise<boolean> {
  const { conversation, event } = delivery
  // One call can reach us again as the tool that it turns into.
  const outer = event.parent_tool_use_id
  if (outer && conversation.read('approved')?.id === outer) return true
  const spent = await once(delivery, 'spend', () => {
    const isSpent = spendApproval(conversation, call)
    if (!isSpent) attempt(() => conversation.add('questions', { rules: askersIn(decision) }))
    return isSpent
  })
  if (spent) attempt(() => conversation.write('approved', { id: event.tool_use_id }))
  return spent || spendApproval(conversation, call)
}

/** Mentions `pause` once one rule has asked often. */
function pauseHint({ conversation, language }: Delivery, decision: Decision, { groups }: Opened): string {
  const rules = askersIn(decision)
  const questions = conversation.list('questions')
  const timesOf = (rule: string) => questions.filter((it) => it.rules.includes(rule)).length
  const rule = rules.find((id) => timesOf(id) >= ASKS_BEFORE_PAUSE_HINT)
  if (!rule || !rules.every((id) => isPausable(id, groups))) return ''
  const command = `xiangxin-hook pause ${shellWord(rule)} 60`
  return say(
    language,
    `\nThis rule has now asked ${timesOf(rule)} times. To pause it in this project for an hour: ${command}`,
    `\n这条规则已经询问了 ${timesOf(rule)} 次。要让它在本项目暂停一小时：${command}`,
  )
}

/** Refuses the call until the user approves it. */
function askByCode(delivery: Delivery, { decision, code, summary }: Question, opened: Opened): Decision {
  const { event, language } = delivery
  const refusal = { ...decision, action: 'deny', input: undefined } as const
  const hint = isAway(opened.profiles) ? '' : pauseHint(delivery, decision, opened)
  const askers = askersIn(decision).join(', ')
  // Hosts do not all show a refused call, and the agent's account of it is no ground for approving.
  const held = say(
    language,
    `${summary} is held by ${askers} until you send: approve ${code}`,
    `${summary} 已被 ${askers} 拦下。要放行，请发送：approve ${code}`,
  )
  if (code) delivery.notices.push(held + hint)
  const always = obstacleTo({ event, decision }, opened.groups)
    ? ''
    : say(language, ' (add always to stop being asked)', '（加上 always，以后就不再询问）')
  const how = code
    ? `${say(language, 'To let it run, the user sends: ', '要放行，用户需发送：')}approve ${code}${always}`
    : say(language, 'The user must run it themselves.', '需要用户自己运行。')
  if (isAway(opened.profiles)) return { ...refusal, reason: `${decision.reason}\n${CARRY_ON}\n${how}` }
  const context = [...decision.context, `${decision.reason}\n${NEEDS_APPROVAL}`]
  return { ...refusal, reason: `${questionFor(decision)}\n${how}`, context }
}

/** The prompt is for the person. The agent gets the advice as context, and again after a No that ends its turn. */
function askByPrompt(delivery: Delivery, { decision, id, code, summary }: Question, opened: Opened): Decision {
  const { conversation, event, language } = delivery
  const call = truncateMiddle(summary, ADVISED_CHARS, ADVISED_CHARS)
  const advice = `The user was asked to confirm: ${call}\nIf they refused, do not work around that. ${decision.reason}`
  attempt(() =>
    conversation.add('asked', { id, call: callKey(delivery), advice: event.unattended ? undefined : advice }),
  )
  if (event.unattended) {
    const how = code ? ` They can run: xiangxin-hook approve ${code}` : ''
    return { ...decision, reason: `${decision.reason}\n${UNATTENDED}${how}` }
  }
  const next = obstacleTo({ event, decision }, opened.groups)
    ? say(language, `For details: xiangxin-hook why ${id}`, `查看详情：xiangxin-hook why ${id}`)
    : say(language, `To stop being asked: xiangxin-hook exempt ${id}`, `以后不再询问：xiangxin-hook exempt ${id}`)
  const reason = `${questionFor(decision)} ${next}${pauseHint(delivery, decision, opened)}`
  return { ...decision, reason, context: [...decision.context, advice] }
}

/** Lets an approved call through once, and otherwise puts the question as the host and the user's presence allow. */
async function ask(delivery: Delivery, decision: Decision, opened: Opened): Promise<Asked> {
  const { event, host, conversation } = delivery
  const call = await digest(callOf(event, delivery.cwd))
  if (await isApproved(delivery, call, decision))
    return { decision: without(decision, (it) => it.action === 'ask' || it.action === 'allow'), isApproved: true }
  const key = callKey(delivery)
  const id = stopId(conversation, key)
  const summary = truncateMiddle(callSummary(event), SHOWN_CHARS, SHOWN_CHARS)
  const isUnwatched = isAway(opened.profiles) || event.unattended
  const request = { session: conversation.session, call, key, summary, at: Date.now(), isUnwatched }
  const code = succeeds(() => requestApproval(conversation, id, request)) ? id : undefined
  const question = { decision, id, code, summary }
  if (isAway(opened.profiles) || fallbackFor('ask', event.hook_event_name, host) === 'approval')
    return { id, code, decision: askByCode(delivery, question, opened) }
  return { id, code: event.unattended ? code : undefined, decision: askByPrompt(delivery, question, opened) }
}

/** Deals with a stop before a tool, and keeps an `allow` from answering the prompt that one raised. */
export async function settleAsking(delivery: Delivery, decision: Decision, opened: Opened): Promise<Asked> {
  const { event, conversation } = delivery
  const name = event.hook_event_name
  if (name === 'PermissionRequest' && decision.action === 'allow') {
    const key = callKey(delivery)
    const isOurs = conversation.list('asked').some(({ call }) => call === key)
    return { decision: isOurs ? without(decision, (it) => it.action === 'allow') : decision }
  }
  if (!isBeforeTool(name) || !restricts(decision.action)) return { decision }
  if (decision.action === 'deny') return { decision: { ...decision, reason: `${decision.reason}\n${REFUSED}` } }
  const isOurQuestion = decision.action === 'ask' && (isGate(name) || isAway(opened.profiles))
  return isOurQuestion ? ask(delivery, decision, opened) : { decision }
}
