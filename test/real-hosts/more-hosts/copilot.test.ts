import { expect, test } from 'vitest'
import { agentWith } from './agent.ts'
import { proveClaims } from './claims.ts'
import { copilot } from './hosts/copilot.ts'
import { proveProtection } from './protection.ts'

proveClaims(copilot)
proveProtection(copilot)

const COUNTED = [
  { event: 'PreToolUse', runs: 'touch checked', run: ['sh', '-c', 'echo check >> checks'] },
  { event: 'PreToolUse', writes: 'frozen/**', then: 'deny', message: 'because-frozen' },
  { event: 'UserPromptSubmit', then: 'context', message: 'because-prompt' },
  { event: 'Stop', then: 'deny', message: 'because-stop' },
]

test.each([
  ['only Claude Code’s project settings', ['claude-code'], true],
  ['only its project settings', ['copilot'], true],
  ['all three settings files', ['claude-code', 'copilot'], false],
])('through %s, rules hold and each acts once', async (_, inProject, alone) => {
  const agent = await agentWith(copilot, COUNTED)
  await agent.install(...inProject, '--project')
  if (alone) await agent.exec(agent.binary, ['uninstall', 'copilot'])
  const patch = {
    tool: 'apply_patch',
    input: { input: '*** Begin Patch\n*** Add File: frozen/a\n+text\n*** End Patch' },
  }
  const touch = copilot.tools.shell('touch checked')
  await agent.headless('go', [touch, touch, patch], ['--model', 'gpt-5.2-codex'])
  expect(agent.read('checks')).toBe('check\ncheck\n')
  expect(agent.has('frozen/a')).toBe(false)
  for (const reason of ['frozen', 'prompt', 'stop']) expect(agent.model.told()).toContain(`because-${reason}`)
  expect(agent.model.heard).toHaveLength(5)
})
