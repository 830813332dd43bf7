import { host } from '../../../../src/hosts/gemini/adapter.ts'
import { listOf, textIn, type Wire } from '../../harness/model.ts'
import { installed } from '../../harness/pins.ts'
import { MCP_SERVER, type RealHost } from '../agent.ts'

const generateContent: Wire = {
  read: (path, body) =>
    path.endsWith(':streamGenerateContent')
      ? {
          messages: listOf(body.contents).map(({ role, parts }) => ({
            fromModel: role === 'model',
            text: textIn(parts),
          })),
          hasTools: listOf(body.tools).length > 0,
        }
      : undefined,
  reply(step) {
    const part = typeof step === 'string' ? { text: step } : { functionCall: { name: step.tool, args: step.input } }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
  },
}

export const gemini: RealHost = {
  host,
  wire: generateContent,
  prepare(box, url) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: { demo: MCP_SERVER },
    }
    box.write('~/.gemini/settings.json', JSON.stringify(settings))
    box.write('~/.gemini/trustedFolders.json', JSON.stringify({ [box.project]: 'TRUST_FOLDER' }))
    return {
      command: ['node', installed('gemini', '@google/gemini-cli/bundle/gemini.js'), '--model', 'gemini-2.5-pro'],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_NO_RELAUNCH: 'true' },
    }
  },
  headless: (prompt) => ['--yolo', '-p', prompt],
  resume: ['--resume', 'latest'],
  tools: {
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'text' } }),
    edit: (file_path, old_string, new_string) => ({
      tool: 'replace',
      input: { file_path, old_string, new_string, instruction: 'Edit' },
    }),
    read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
    query: (sql) => ({ tool: 'mcp_demo_query', input: { sql } }),
    delegate: (prompt) => ({ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
  },
}
