import { UsageError } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { say } from '../base/language.ts'
import { approvalIn, isWaiting } from '../hook/approval-codes.ts'
import { openConversation } from '../hook/conversation.ts'
import { grant } from '../hook/grant.ts'
import { userLanguage } from '../rules/load/layers.ts'
import { defineCommand } from './command.ts'
import { stopsHere } from './stops/find.ts'
import { print } from './terminal/text.ts'

async function run(_: unknown, words: string[]): Promise<number> {
  const approval = approvalIn(`approve ${words.join(' ')}`)
  if (!approval) throw new UsageError('give the six-character id that came with the stop, such as K7QX2M')
  if (!approval.isExact) throw new UsageError('only the word "always" may follow the id')
  const language = await userLanguage(process.env)
  const { notice, context, session, isPartial } = await grant(approval, process.env, language)
  openConversation(homeOf(process.env), session as string).add('held', { context })
  const next = say(
    language,
    'Tell the agent, in the same conversation, to try it again.',
    '请在同一个对话里让智能体再试一次。',
  )
  print(...notice.replace(/^a/, 'A').split('\n'), next)
  return isPartial ? 1 : 0
}

export const command = defineCommand({
  summary: 'let a call that waits for you run once',
  usage: ['approve ID [always]'],
  about: `Where nobody can be prompted, a rule's "ask" refuses the call and shows its ID.
This lets that very call through once, in that conversation. An ID lasts ten
minutes, or a week if you were away. With "always" it also exempts the call, as
\`exempt\` does. Sending the same words to the agent as a prompt does the same.
Neither lifts a "deny".`,
  operands: 2,
  ids: () => stopsHere().flatMap(({ code }) => (code && isWaiting(homeOf(process.env), code) ? code : [])),
  agent: 'never',
  run,
})
