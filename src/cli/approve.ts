import { UsageError } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { printable } from '../base/printable.ts'
import { codeIn, grantApproval } from '../hook/approval-codes.ts'
import { openConversation } from '../hook/conversation.ts'
import { defineCommand } from './command.ts'

async function run(_: unknown, [given]: string[]): Promise<number> {
  const code = codeIn(`approve ${given}`)
  if (!code) throw new UsageError('give the six-character code that came with the refusal, such as K7QX2M')
  const home = homeOf(process.env)
  const { summary, session } = grantApproval(home, code)
  openConversation(home, session).add('held', {
    context: `The user approved this call, once. Repeat it if you have not: ${summary}`,
  })
  console.log(`Approved once: ${printable(summary)}\nTell the agent to try it again.`)
  return 0
}

export const command = defineCommand({
  summary: 'let one refused call through',
  usage: ['approve CODE'],
  about: `Where a host cannot prompt, a rule's "ask" refuses the call and shows a code.
This lets that very call through once, in that conversation, within ten minutes.
Sending "approve CODE" to the agent as a prompt does the same.
Neither lifts a "deny".`,
  operands: 1,
  agent: 'never',
  run,
})
