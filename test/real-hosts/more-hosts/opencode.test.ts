import { expect, test } from 'vitest'
import { agentWith } from './agent.ts'
import { proveClaims } from './claims.ts'
import { opencode } from './hosts/opencode.ts'
import { proveProtection } from './protection.ts'

proveClaims(opencode)
proveProtection(opencode)

test('installed for both the user and the project, each rule acts once, also on a patch', async () => {
  const agent = await agentWith(opencode, [
    {
      event: 'PreToolUse',
      tools: 'Bash',
      then: 'rewrite',
      input: { command: '{{tool_input.command}}; echo ran >> runs' },
    },
    { event: 'PreToolUse', writes: 'frozen/**', then: 'deny', message: 'because-frozen' },
  ])
  await agent.install('opencode', '--project')
  const patch = {
    tool: 'apply_patch',
    input: { patchText: '*** Begin Patch\n*** Add File: frozen/a\n+text\n*** End Patch' },
  }
  await agent.headless('go', [opencode.tools.shell('true'), patch], ['--model', 'scripted/gpt-5'])
  expect(agent.read('runs')).toBe('ran\n')
  expect(agent.has('frozen/a')).toBe(false)
  expect(agent.model.told()).toContain('because-frozen')
})
