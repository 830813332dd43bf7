import { Failure, messageOf } from '../failure.ts'
import { mask } from '../secrets/mask.ts'
import { codeIn, grantApproval } from '../store/approvals.ts'
import { removeOldState, type Turn } from '../store/conversation.ts'
import { attempt } from '../store/files.ts'
import type { Delivery } from './delivery.ts'
import { once } from './once.ts'

const MOST_REQUEST_CHARS = 100_000
const MARKER = /^[ \t]*\[xiangxin[:：][ \t]*([^\]\n]{1,100})\][ \t\r]*$/gim

const markersIn = (prompt: string): string[] => [...prompt.matchAll(MARKER)].map((found) => (found[1] as string).trim())

function saveTurn(delivery: Delivery, id: string, profiles: string[]): void {
  const { conversation, event, cwd } = delivery
  if (!conversation.turn) removeOldState(conversation.home)
  const turn: Turn = { id, start: conversation.turn?.start ?? event.project_dir ?? cwd, profiles }
  conversation.turn = turn
  try {
    conversation.write('turn', turn)
  } catch (error) {
    if (profiles.length > 0)
      throw new Failure(`xiangxin-hook: the profile ${profiles.join(', ')} cannot be activated: ${messageOf(error)}`)
  }
}

function approve({ conversation }: Delivery, code: string): { notice: string; context: string } {
  try {
    const { summary } = grantApproval(conversation.home, code, conversation.session)
    return {
      notice: `approved once: ${summary}`,
      context: `The user approved this call. Repeat it now, exactly as before: ${summary}`,
    }
  } catch (error) {
    return { notice: `nothing was approved: ${messageOf(error)}`, context: `Nothing was approved: ${messageOf(error)}` }
  }
}

/** A person's prompt starts a turn or approves a call. Any other can only add a profile. */
async function notePrompt(delivery: Delivery): Promise<void> {
  const { conversation, event } = delivery
  const prompt = event.prompt ?? ''
  const echo = conversation.read<{ text: string }>('stop-reason')?.text
  if (echo && prompt.includes(echo)) event.prompt_origin ??= 'machine'
  const { id = '', profiles = [] } = conversation.turn ?? {}
  const markers = markersIn(prompt)
  if (event.prompt_origin) {
    if (event.prompt_origin === 'delegated' && markers.length > 0)
      saveTurn(delivery, id, [...new Set([...profiles, ...markers])])
    return
  }

  const turnId = Math.random().toString(36).slice(2)
  const code = codeIn(prompt)
  if (code) {
    // The work goes on, so its profiles, request and calls stay.
    const { notice, context } = await once(delivery, 'approve', () => approve(delivery, code))
    delivery.notices.push(notice)
    delivery.contexts.push(context)
    saveTurn(delivery, turnId, profiles)
    return
  }
  if (conversation.turn)
    for (const name of ['calls', 'blocks', 'asked', 'stop-reason', 'once']) conversation.remove(name)
  saveTurn(delivery, turnId, markers)
  attempt(() => conversation.write('request', { text: mask(prompt).slice(0, MOST_REQUEST_CHARS) }))
}

/** Notes a conversation's start or a prompt. Gives a reason to refuse a prompt whose profile could not be stored. */
export async function noteOpening(delivery: Delivery): Promise<string | undefined> {
  try {
    if (delivery.event.hook_event_name === 'UserPromptSubmit') await notePrompt(delivery)
    else if (!delivery.conversation.turn) saveTurn(delivery, '', [])
    return undefined
  } catch (error) {
    if (error instanceof Failure) return error.message
    throw error
  }
}
