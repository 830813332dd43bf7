import { host } from '../../../../src/hosts/copilot/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const copilot: RealHost = {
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
