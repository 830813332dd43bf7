import { host } from '../../../../src/hosts/kimi/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const kimi: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    box.write('~/.kimi-code/mcp.json', JSON.stringify({ mcpServers: { demo: MCP_SERVER } }))
    return {
      command: ['node', installed('kimi', '@moonshot-ai/kimi-code/dist/main.mjs')],
      env: {
        KIMI_MODEL_NAME: 'scripted',
        KIMI_MODEL_BASE_URL: `${url}/v1`,
        KIMI_MODEL_API_KEY: 'dummy',
        KIMI_MODEL_PROVIDER_TYPE: 'openai',
      },
    }
  },
  headless: (prompt) => ['-p', prompt],
  acp: ['acp'],
  attended: ['Stop'],
  lacksProjectSettings: true,
  tools: {
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (path) => ({ tool: 'Write', input: { path, content: 'text' } }),
    edit: (path, old_string, new_string) => ({ tool: 'Edit', input: { path, old_string, new_string } }),
    read: (path) => ({ tool: 'Read', input: { path } }),
    query: (sql) => ({ tool: 'mcp__demo__query', input: { sql } }),
    delegate: (prompt) => ({ tool: 'Agent', input: { description: 'Help', prompt } }),
  },
}
