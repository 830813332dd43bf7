import { onTestFinished } from 'vitest'
import { startStandIn } from '../../support/stand-in.ts'

/** A stand-in, and a rule that denies a shell command or a delegated task when it answers that the risk is high. */
export async function judgedByModel(riskyWord: string, key?: string) {
  const server = await startStandIn({ key, answers: ({ text }) => (text.includes(riskyWord) ? 0.91 : 0.02) })
  onTestFinished(() => server.close())
  const rules = `
base_url: ${server.url}
timeout_ms: 30000
rules:
  - id: judged
    event: PreToolUse
    tools: Bash|Agent
    questions: {risk: {type: noul, instructions: Could this lose data?}}
    when: risk > 0.5
    then: deny
    message: "Too risky ({{risk}})."
`
  return { server, rules }
}
