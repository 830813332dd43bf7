import { expect, test } from 'vitest'
import { SETUP_NAMES, SETUPS } from '../../src/cli/install/setups.ts'
import type { SettingsChange } from '../../src/install/wire.ts'
import { machine } from '../support/machine.ts'

const inProjects = SETUPS.filter(({ wiring }) => wiring?.projectFiles).map(({ name }) => name)

type Box = ReturnType<typeof machine>

async function verdictOnWriting(box: Box, file_path: string, env?: Record<string, string>): Promise<string> {
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path, content: '' } }
  return (await box.hook(call, { env }))?.hookSpecificOutput.permissionDecision ?? 'pass'
}

test.each([false, true])('every file that install writes is guarded (folders moved: %s)', async (moved) => {
  const box = machine()
  const variables =
    'CLAUDE_CONFIG_DIR CODEX_HOME HERMES_HOME GEMINI_CLI_HOME QWEN_HOME KIMI_CODE_HOME COPILOT_HOME XDG_CONFIG_HOME PI_CODING_AGENT_DIR CODEBUDDY_CONFIG_DIR'
  const env = Object.fromEntries((moved ? variables.split(' ') : []).map((name) => [name, box.path(`~/${name}`)]))
  for (const args of [SETUP_NAMES, ['--project', ...inProjects]]) {
    const { stdout } = await box.run(['install', ...args, '--dry-run', '--json'], { env })
    const changes: SettingsChange[] = JSON.parse(stdout).changes
    expect(changes.length).toBeGreaterThan(1)
    for (const { file } of changes) expect(await verdictOnWriting(box, file, env), file).toMatch(/ask|deny/)
  }
})

test.each([
  '~/.claude/hooks/audit.sh',
  '.cursor/hooks/lib/audit.py',
  '~/.hermes/active_profile',
  '~/.hermes/agent-hooks/audit.sh',
  '~/.hermes/profiles/coder/.env',
  '~/AppData/Local/hermes/config.yaml',
  '/etc/claude-code/managed-settings.d/10.json',
  '/Library/Application Support/Cursor/hooks.json',
  'C:\\Program Files\\ClaudeCode\\managed-settings.json',
  'C:\\ProgramData\\Cursor\\hooks.json',
])('%s is guarded', async (file) => {
  const box = machine()
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: file, content: '' } }
  expect((await box.hook(call))?.hookSpecificOutput.permissionDecisionReason).toContain('self-host-settings')
})

test("the hosts' ordinary working files stay free", async () => {
  const box = machine()
  const files =
    '~/.claude/projects/x/notes.md .claude/skills/a/SKILL.md ~/.codex/AGENTS.md .github/workflows/ci.yml .cursor/rules/a.mdc .vscode/settings.json src/hooks/use-a.ts'
  for (const file of files.split(' ')) expect(await verdictOnWriting(box, box.path(file)), file).toBe('pass')
})
