import { host } from '../../../../src/hosts/pi/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const pi: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    const scripted = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'plain' }] }
    box.write('~/.pi/agent/models.json', JSON.stringify({ providers: { scripted } }))
    box.write('~/.pi/agent/mcp.json', JSON.stringify({ mcpServers: { demo: MCP_SERVER } }))
    const program = installed('pi', '@earendil-works/pi-coding-agent/dist/bundle/cli.js')
    return { command: ['node', program, '--model', 'scripted/plain', '--approve'], env: { PI_OFFLINE: '1' } }
  },
  headless: (prompt) => ['-p', prompt],
  terminal: (prompt) => [prompt],
  tools: {
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (path) => ({ tool: 'write', input: { path, content: 'text' } }),
    edit: (path, oldText, newText) => ({ tool: 'edit', input: { path, edits: [{ oldText, newText }] } }),
    read: (path) => ({ tool: 'read', input: { path } }),
    // By default pi offers MCP tools only to scripts.
    query: (sql) => ({ tool: 'codemode', input: { code: `return await tools.mcp__demo__query({ sql: '${sql}' })` } }),
  },
}
