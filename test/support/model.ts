import { onTestFinished } from 'vitest'
import { type Certificate, type Script, startStandIn } from './stand-in.ts'

/** An item of `rules` that asks the model about every command. */
export const RISKY_RULE = `  - id: risky
    event: PreToolUse
    state: "{{tool_input.command}}"
    questions: {risk: {type: noul, instructions: Does it destroy data?}}
    when: risk > 0.5
    then: deny`

/** A stand-in that closes when the test ends. Pass its `env` to a run of the binary. */
export async function standIn(script: Script = {}, tls?: Certificate) {
  const server = await startStandIn(script, tls)
  onTestFinished(server.close)
  return { ...server, env: { XIANGXIN_BASE_URL: server.url } }
}
