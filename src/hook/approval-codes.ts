import { unlinkSync } from 'node:fs'
import { Failure } from '../base/failure.ts'
import { readStored, storePath, writeStored } from '../base/files.ts'
import { type ApprovalRequest, type Conversation, openConversation } from './conversation.ts'

const VALID_MS = 600_000
// No 0, O, 1, I or L, which are easily misread.
const LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ'
const DIGITS = '23456789'

const requestPath = (home: string, code: string): string => storePath(home, 'approvals', `${code}.json`)
const isFresh = (entry?: { at: number }): boolean => entry !== undefined && Date.now() - entry.at < VALID_MS

const APPROVAL = /\bapprove\s+([A-Z]\d[A-Z\d]{4})\b(\s+always)?/i

/** The code that a text mentions. Only a text that `isExact`ly `approve CODE [always]` approves. */
export function approvalIn(text: string): { code: string; isAlways: boolean; isExact: boolean } | undefined {
  const [whole, code, always] = (text.length < 200 && APPROVAL.exec(text)) || []
  return code ? { code: code.toUpperCase(), isAlways: Boolean(always), isExact: whole === text.trim() } : undefined
}

export const isWaiting = (home: string, code: string): boolean =>
  isFresh(readStored<ApprovalRequest>(requestPath(home, code)))

/** A letter, a digit and four of either, so that it is never a word. */
function drawCode(): string {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))]
  const alphabetAt = (index: number) => [LETTERS, DIGITS][index] ?? LETTERS + DIGITS
  return bytes.map((byte, index) => alphabetAt(index)[byte % alphabetAt(index).length]).join('')
}

/** A code for the call. It stays the same while it waits. */
export function requestApproval(conversation: Conversation, call: string, summary: string): string {
  const { home, session } = conversation
  const earlier = conversation.read(`code-${call}`)?.code
  const code = earlier && readStored<ApprovalRequest>(requestPath(home, earlier))?.call === call ? earlier : drawCode()
  writeStored(requestPath(home, code), { session, call, summary, at: Date.now() })
  conversation.write(`code-${call}`, { code })
  conversation.write('offered', {})
  return code
}

/** Lets the call behind a code through once. With `session`, only a code of that conversation counts. */
export function grantApproval(home: string, code: string, session?: string): ApprovalRequest {
  const request = readStored<ApprovalRequest>(requestPath(home, code))
  if (!request || (session !== undefined && request.session !== session)) {
    throw new Failure(
      `no call ${session === undefined ? '' : 'in this conversation '}waits under the code ${code}. Each code works once.`,
    )
  }
  if (!isFresh(request))
    throw new Failure(`the code ${code} is over ten minutes old. Have the agent try again for a new one.`)
  // Of racing approvals, one removes the file. The grant is written once, so a hook cannot take it twice.
  unlinkSync(requestPath(home, code))
  openConversation(home, request.session).write(`granted-${request.call}`, { ...request, at: Date.now() })
  return request
}

/** Uses up the call's approval, if it has one. Of racing hooks, one gets it. */
export function spendApproval(conversation: Conversation, call: string): boolean {
  return isFresh(conversation.take(`granted-${call}`)[0])
}
