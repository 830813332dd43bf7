// The hook that one would write by hand for Node: parse the YAML, make the same request, compare with the threshold.
import { readFileSync } from 'node:fs'
import { parse } from 'yaml'

const event = JSON.parse(readFileSync(0, 'utf8'))
const { base_url, rules } = parse(readFileSync(process.argv[2], 'utf8'))
const { questions, message } = rules.find((rule) => rule.id === 'risky-shell')
const reply = await fetch(`${base_url}/v1/systemone`, {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ model: 'xiangxin-latest', state: { command: event.tool_input.command }, questions }),
})
if ((await reply.json()).answers.risk.noul > 0.5) {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: message,
  }
  console.log(JSON.stringify({ hookSpecificOutput }))
}
