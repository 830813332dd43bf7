import { expect, test } from 'vitest'
import { agentWith } from './agent.ts'
import { proveClaims } from './claims.ts'
import { pi } from './hosts/pi.ts'
import { proveProtection } from './protection.ts'

proveClaims(pi)
proveProtection(pi)

test('installed for both the user and the project, each rule acts once, and an edit can be rewritten', async () => {
  const rewrite = { event: 'PreToolUse', then: 'rewrite' }
  const rules = [
    { ...rewrite, tools: 'Bash', input: { command: '{{tool_input.command}}; echo ran >> runs' } },
    { ...rewrite, tools: 'Edit', input: { new_string: 'rewritten' } },
    { event: 'UserPromptSubmit', then: 'context', message: 'because-prompt' },
    { event: 'Stop', then: 'deny', message: 'because-stop' },
  ]
  const agent = await agentWith(pi, rules, { notes: 'old' })
  await agent.install('pi', '--project')
  await agent.headless('go', [pi.tools.shell('true'), pi.tools.edit('notes', 'old', 'new')])
  expect(['runs', 'notes'].map(agent.read)).toEqual(['ran\n', 'rewritten'])
  expect(agent.model.told().match(/because-\w+/g)).toEqual(['because-prompt', 'because-stop'])
})
