// A stop's id is also the code with which the user approves the call.
import { unlinkSync } from 'node:fs'
import { Failure } from '../base/failure.ts'
import { attempt, claim, readStored, storePath, writeStored } from '../base/files.ts'
import { say, type UserLanguage } from '../base/language.ts'
import { type ApprovalRequest, type Conversation, openConversation } from './conversation.ts'

const VALID_MS = 600_000
const UNWATCHED_VALID_MS = 7 * 86_400_000
// No 0, O, 1, I or L, which are easily misread.
const LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ'
const DIGITS = '23456789'

const APPROVAL = /^(?:approve|批准|同意)[\s:]*([a-z]\d[a-z\d]{4})(?:[\s,]*(always|始终|总是|永久))?[.。!]?$/i
const MENTION = /(?:\b|approve)([a-z]\d[a-z\d]{4})\b/i

const requestPath = (home: string, code: string): string => storePath(home, 'approvals', `${code}.json`)

const isFresh = (request?: ApprovalRequest): boolean =>
  request !== undefined && Date.now() - request.at < (request.isUnwatched ? UNWATCHED_VALID_MS : VALID_MS)

export interface Approval {
  code: string
  isAlways: boolean
  /** The text says nothing but `approve CODE [always]`. No other text approves. */
  isExact: boolean
}

/** The code that a text mentions. */
export function approvalIn(typed: string): Approval | undefined {
  const text = typed.length < 200 ? typed.normalize('NFKC').trim() : ''
  const exact = APPROVAL.exec(text)
  const [, code, always] = exact ?? MENTION.exec(text) ?? []
  return code ? { code: code.toUpperCase(), isAlways: Boolean(always), isExact: exact !== null } : undefined
}

export const isWaiting = (home: string, code: string): boolean =>
  isFresh(readStored<ApprovalRequest>(requestPath(home, code)))

/** A letter, a digit and four of either, so that it is never a word. */
function drawId(): string {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))]
  const alphabetAt = (index: number) => [LETTERS, DIGITS][index] ?? LETTERS + DIGITS
  return bytes.map((byte, index) => alphabetAt(index)[byte % alphabetAt(index).length]).join('')
}

/** The id of a stopped call. Within a conversation it stays the same until it is approved. */
export function stopId(conversation: Conversation, key: string): string {
  const id = drawId()
  attempt(() => claim(conversation.path(`id-${key}`), JSON.stringify({ version: 1, id })))
  return conversation.read(`id-${key}`)?.id ?? id
}

/** Lets the user approve a call by its id. Throws if that cannot be stored. */
export function requestApproval(conversation: Conversation, id: string, request: ApprovalRequest): void {
  const path = requestPath(conversation.home, id)
  // The key behind an id is a short hash, which an agent could make two calls share.
  if ((readStored<ApprovalRequest>(path) ?? request).call !== request.call) throw new Failure(`${id} is taken`)
  writeStored(path, request)
  conversation.write('offered', {})
}

/** Lets the call behind a code through once. With `session`, only a code of that conversation counts. */
export function grantApproval(home: string, code: string, language: UserLanguage, session?: string): ApprovalRequest {
  const request = readStored<ApprovalRequest>(requestPath(home, code))
  if (!request || (session !== undefined && request.session !== session)) {
    const english = `no call ${session === undefined ? '' : 'in this conversation '}waits under the id ${code}. Each id works once, and none lifts a deny.`
    const chinese = `${session === undefined ? '' : '本次对话中'}没有等待 ${code} 批准的调用。每个编号只能用一次，且不能解除 deny。`
    throw new Failure(say(language, english, chinese))
  }
  if (!isFresh(request)) {
    const english = `the id ${code} is over ${request.isUnwatched ? 'a week' : 'ten minutes'} old. Have the agent try again.`
    throw new Failure(say(language, english, `编号 ${code} 已过期。请让智能体再试一次。`))
  }
  // Of racing approvals, one removes the file. The grant is written once, so a hook cannot take it twice.
  unlinkSync(requestPath(home, code))
  const conversation = openConversation(home, request.session)
  conversation.write(`granted-${request.call}`, { ...request, id: code, at: Date.now() })
  conversation.remove(`id-${request.key}`)
  conversation.end(code, 'approved')
  return request
}

/** Uses up the call's approval, if it has one. Of racing hooks, one gets it. */
export function spendApproval(conversation: Conversation, call: string): boolean {
  const [grant] = conversation.take(`granted-${call}`)
  if (grant && isFresh(grant)) conversation.end(grant.id, 'ran')
  return isFresh(grant)
}
