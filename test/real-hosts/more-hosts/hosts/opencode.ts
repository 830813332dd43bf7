import { host } from '../../../../src/hosts/opencode/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const opencode: RealHost = {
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
