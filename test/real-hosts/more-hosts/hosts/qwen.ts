import { host } from '../../../../src/hosts/qwen/adapter.ts'
import { installed } from '../../harness/pins.ts'
import { chatCompletions } from '../../harness/wires.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

export const qwen: RealHost = {
  host,
  wire: chatCompletions,
  prepare(box, url) {
    const settings = {
      security: { auth: { selectedType: 'openai' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false },
      mcpServers: { demo: MCP_SERVER },
    }
    box.write('~/.qwen/settings.json', JSON.stringify(settings))
    return {
      command: ['node', installed('qwen', '@qwen-code/qwen-code/cli-entry.js')],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy', OPENAI_MODEL: 'scripted' },
    }
  },
  headless: (prompt) => ['--yolo', '-p', prompt],
  acp: ['--acp', '--approval-mode', 'default'],
  terminal: (prompt) => ['--yolo', '-i', prompt],
  attended: ['PermissionRequest', 'UserPromptSubmit-deny'],
  tools: {
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'text' } }),
    edit: (file_path, old_string, new_string) => ({ tool: 'edit', input: { file_path, old_string, new_string } }),
    read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
    query: (sql) => ({ tool: 'tool_call', input: { name: 'mcp__demo__query', arguments: { sql } } }),
    delegate: (prompt) => ({ tool: 'agent', input: { description: 'Help', prompt, run_in_background: false } }),
  },
}
