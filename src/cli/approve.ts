import { UsageError } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { approvalIn } from '../hook/approval-codes.ts'
import { openConversation } from '../hook/conversation.ts'
import { grant } from '../hook/grant.ts'
import { defineCommand } from './command.ts'
import { print } from './terminal/text.ts'

async function run(_: unknown, words: string[]): Promise<number> {
  const approval = approvalIn(`approve ${words.join(' ')}`)
  if (!approval) throw new UsageError('give the six-character code that came with the refusal, such as K7QX2M')
  if (!approval.isExact) throw new UsageError('only the word "always" may follow the code')
  const { notice, context, session, isPartial } = await grant(approval.code, approval.isAlways, process.env)
  openConversation(homeOf(process.env), session as string).add('held', { context })
  print(notice.replace(/^a/, 'A'), 'Tell the agent to try it again.')
  return isPartial ? 1 : 0
}

export const command = defineCommand({
  summary: 'let a refused call through',
  usage: ['approve CODE [always]'],
  about: `Where a host cannot prompt, a rule's "ask" refuses the call and shows a code.
This lets that very call through once, in that conversation, within ten minutes.
With "always" it also exempts the call, as \`exempt\` does.
Sending the same words to the agent as a prompt does the same.
Neither lifts a "deny".`,
  operands: 2,
  agent: 'never',
  run,
})
