import { expect, test } from 'vitest'
import { host } from '../../../src/hosts/copilot/adapter.ts'
import { installed } from '../harness/pins.ts'
import { chatCompletions } from '../harness/wires.ts'
import { agentWith, MCP_SERVER, type RealHost } from './agent.ts'
import { proveClaims } from './claims.ts'
import { proveProtection } from './protection.ts'

const copilot: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    box.write(
      '~/.copilot/mcp-config.json',
      JSON.stringify({ mcpServers: { demo: { ...MCP_SERVER, type: 'local', tools: ['*'] } } }),
    )
    box.write('~/.copilot/config.json', JSON.stringify({ trustedFolders: [box.project] }))
    return {
      command: [installed('copilot', `@github/copilot-linux-${process.arch}/copilot`)],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: 'scripted',
        // It unpacks itself there, which is too slow to do for each test.
        XDG_CACHE_HOME: installed('copilot', '.cache'),
      },
    }
  },
  headless: (prompt) => ['--allow-all', '-p', prompt],
  acp: ['--acp'],
  terminal: (prompt) => ['--allow-all', '-i', prompt],
  attended: ['PermissionRequest'],
  stopLacksMessage: true,
  tools: {
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run' } }),
    write: (path) => ({ tool: 'create', input: { path, file_text: 'text' } }),
    edit: (path, old_str, new_str) => ({ tool: 'edit', input: { path, old_str, new_str } }),
    read: (path) => ({ tool: 'view', input: { path } }),
    query: (sql) => ({ tool: 'demo-query', input: { sql } }),
    delegate: (prompt) => ({
      tool: 'task',
      input: { description: 'Help', prompt, agent_type: 'general-purpose', name: 'helper', mode: 'sync' },
    }),
  },
}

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
