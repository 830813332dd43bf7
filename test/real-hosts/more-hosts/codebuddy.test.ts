import { expect, test } from 'vitest'
import { agentWith } from './agent.ts'
import { proveClaims } from './claims.ts'
import { codebuddy } from './hosts/codebuddy.ts'
import { proveProtection } from './protection.ts'

proveClaims(codebuddy)
proveProtection(codebuddy)

test('with nobody attached, ask refuses the call even though permissions are skipped', async () => {
  const agent = await agentWith(codebuddy, [
    { event: 'PreToolUse', runs: 'touch asked', then: 'ask', message: 'Sure?' },
  ])
  await agent.headless('go', [codebuddy.tools.shell('touch asked'), codebuddy.tools.shell('touch plain')])
  expect(['asked', 'plain'].filter(agent.has)).toEqual(['plain'])
})

test('the output of a command that fails can be withheld too', async () => {
  const agent = await agentWith(codebuddy, [{ event: 'PostToolUse', then: 'deny', message: 'Withheld.' }])
  await agent.headless('go', [codebuddy.tools.shell('printf HID%s DEN; exit 3')])
  expect(agent.model.heard[1]).toContain('Withheld.')
  expect(agent.model.heard[1]).not.toContain('HIDDEN')
})
