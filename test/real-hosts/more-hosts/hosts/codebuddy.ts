import { host } from '../../../../src/hosts/codebuddy/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const codebuddy: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    box.write('~/.codebuddy/.mcp.json', JSON.stringify({ mcpServers: { demo: MCP_SERVER } }))
    box.write('~/.codebuddy/settings.json', JSON.stringify({ trustedDirectories: [box.project] }))
    return {
      command: ['node', installed('codebuddy', '@tencent-ai/codebuddy-code/bin/codebuddy')],
      env: {
        CODEBUDDY_BASE_URL: `${url}/v1`,
        CODEBUDDY_API_KEY: 'dummy',
        DISABLE_TELEMETRY: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    }
  },
  headless: (prompt) => ['-y', '-p', prompt],
  acp: ['--acp'],
  terminal: (prompt) => ['-y', prompt],
  attended: ['PreToolUse-ask'],
  noticesNeedTerminal: true,
  tools: {
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (file_path) => ({ tool: 'Write', input: { file_path, content: 'text' } }),
    edit: (file_path, old_string, new_string) => ({ tool: 'Edit', input: { file_path, old_string, new_string } }),
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
    query: (sql) => ({ tool: 'mcp__demo__query', input: { sql } }),
    delegate: (prompt) => ({ tool: 'Agent', input: { description: 'Help', prompt, subagent_type: 'general-purpose' } }),
  },
}
