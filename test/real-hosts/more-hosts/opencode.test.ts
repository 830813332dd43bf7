import { expect, test } from 'vitest'
import { host } from '../../../src/hosts/opencode/adapter.ts'
import { installed } from '../harness/pins.ts'
import { chatCompletions } from '../harness/wires.ts'
import { agentWith, MCP_SERVER, type RealHost } from './agent.ts'
import { proveClaims } from './claims.ts'
import { proveProtection } from './protection.ts'

const opencode: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
      models: { plain: {}, 'gpt-5': {} },
    }
    const mcp = { demo: { type: 'local', command: [MCP_SERVER.command, ...MCP_SERVER.args] } }
    box.write(
      '~/.config/opencode/opencode.json',
      JSON.stringify({ provider: { scripted }, model: 'scripted/plain', mcp }),
    )
    return {
      command: [installed('opencode', `opencode-linux-${process.arch}/bin/opencode`)],
      // Before it loads a plugin it tries to fetch that plugin's types.
      env: { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' },
    }
  },
  headless: (prompt) => ['run', prompt],
  acp: ['acp'],
  attended: ['Stop'],
  tools: {
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (filePath) => ({ tool: 'write', input: { filePath, content: 'text' } }),
    edit: (filePath, oldString, newString) => ({ tool: 'edit', input: { filePath, oldString, newString } }),
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
    query: (sql) => ({ tool: 'demo_query', input: { sql } }),
    delegate: (prompt) => ({ tool: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } }),
  },
}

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
