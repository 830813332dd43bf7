import { UsageError } from '../failure.ts'
import { codeIn, grantApproval } from '../store/approvals.ts'
import { openConversation } from '../store/conversation.ts'
import { homeOf } from '../store/files.ts'
import { printable } from '../terminal/printable.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook approve CODE

Where a host cannot prompt, a rule's "ask" refuses the call and shows a code.
This lets that very call through once, in that conversation, within ten minutes.
Sending "approve CODE" to the agent as a prompt does the same.
Neither lifts a "deny".`

export async function run(args: string[]): Promise<number> {
  const [given] = parseUsage(args, {}, 1).positionals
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
