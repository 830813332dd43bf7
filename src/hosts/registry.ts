import type { Fields } from '../base/event.ts'
import type { Environment } from '../base/world.ts'
import type { HostTraits } from '../engine/outcome.ts'
import type { Setup } from '../install/setup.ts'
import type { Host } from './host.ts'

/** One host. Its modules load only when they are called for, so that none slows another. */
interface Entry {
  adapter(): Promise<{ host: HostTraits }>
  setup(): Promise<{ setup: Setup }>
  /** It loads us as a plugin, and never calls the binary. */
  inProcess?: boolean
  /** It reloads its settings, so only these events are always hooked. The hook adds any other when a rule needs it. */
  basics?: string[]
  /** It sends PermissionRequest for every call, after PreToolUse, so that hook can be skipped like those after a tool. */
  alwaysRequests?: boolean
  /** Each of its folders, the files there that are hooks, load them or switch them off, and the variable that moves it. */
  folders: [folder: string, files: string, variable?: string][]
  /** Its settings for a whole machine. */
  managed?: string[]
}

const HERMES_PROFILE = '{config.yaml,.env,shell-hooks-allowlist.json,agent-hooks/**,hooks/**}'
const HERMES_FILES = `active_profile ${HERMES_PROFILE} profiles/*/${HERMES_PROFILE}`

export const REGISTRY: Record<string, Entry> = {
  'claude-code': {
    adapter: () => import('./claude-code/adapter.ts'),
    setup: () => import('./claude-code/setup.ts'),
    basics: [
      'PreToolUse',
      'PermissionRequest',
      'PreSkillShellCommand',
      'SessionStart',
      'UserPromptSubmit',
      'Stop',
      'ConfigChange',
    ],
    folders: [
      [
        '.claude',
        'settings.json settings.local.json hooks/** plugins/*.json plugins/**/hooks/hooks.json',
        'CLAUDE_CONFIG_DIR',
      ],
    ],
    managed: [
      '/etc/claude-code/**',
      '/Library/Application Support/ClaudeCode/**',
      '/**/Program Files/ClaudeCode/**',
      '/**/ProgramData/ClaudeCode/**',
    ],
  },
  codex: {
    adapter: () => import('./codex/adapter.ts'),
    setup: () => import('./codex/setup.ts'),
    folders: [['.codex', 'hooks.json config.toml hooks/**', 'CODEX_HOME']],
    managed: ['/etc/codex/**', '/**/ProgramData/OpenAI/Codex/**'],
  },
  hermes: {
    adapter: () => import('./hermes/adapter.ts'),
    setup: () => import('./hermes/setup.ts'),
    folders: [
      ['.hermes', HERMES_FILES, 'HERMES_HOME'],
      ['AppData/Local/hermes', HERMES_FILES],
    ],
  },
  dsh: {
    adapter: () => import('./dsh/adapter.ts'),
    setup: () => import('./dsh/setup.ts'),
    inProcess: true,
    folders: [
      [
        '.dsh',
        'cordis*.yml profiles/*/package.json profiles/*/cordis*.yml profiles/*/node_modules/@xiangxinai/**',
        'DSH_HOME',
      ],
    ],
  },
  gemini: {
    adapter: () => import('./gemini/adapter.ts'),
    setup: () => import('./gemini/setup.ts'),
    folders: [['.gemini', 'settings.json .env trustedFolders.json hooks/**']],
    managed: ['/etc/gemini-cli/**', '/Library/Application Support/GeminiCli/**', '/**/ProgramData/gemini-cli/**'],
  },
  qwen: {
    adapter: () => import('./qwen/adapter.ts'),
    setup: () => import('./qwen/setup.ts'),
    folders: [['.qwen', 'settings.json .env hooks/**', 'QWEN_HOME']],
    managed: ['/etc/qwen-code/**', '/Library/Application Support/QwenCode/**', '/**/ProgramData/qwen-code/**'],
  },
  kimi: {
    adapter: () => import('./kimi/adapter.ts'),
    setup: () => import('./kimi/setup.ts'),
    folders: [['.kimi-code', 'config.toml hooks/**', 'KIMI_CODE_HOME']],
  },
  copilot: {
    adapter: () => import('./copilot/adapter.ts'),
    setup: () => import('./copilot/setup.ts'),
    alwaysRequests: true,
    folders: [
      ['.copilot', 'hooks/** config.json settings.json', 'COPILOT_HOME'],
      ['.github', 'hooks/** copilot/settings*.json'],
    ],
  },
  opencode: {
    adapter: () => import('./opencode/adapter.ts'),
    setup: () => import('./opencode/setup.ts'),
    folders: [
      ['.opencode', 'plugin*/**'],
      ['.config/opencode', 'plugin*/** opencode.json*', 'OPENCODE_CONFIG_DIR'],
      ['', 'opencode/plugin*/**', 'XDG_CONFIG_HOME'],
    ],
  },
  pi: {
    adapter: () => import('./pi/adapter.ts'),
    setup: () => import('./pi/setup.ts'),
    folders: [
      ['.pi/agent', 'extensions/** settings.json', 'PI_CODING_AGENT_DIR'],
      ['.pi', 'extensions/** settings.json'],
    ],
  },
  codebuddy: {
    adapter: () => import('./codebuddy/adapter.ts'),
    setup: () => import('./codebuddy/setup.ts'),
    folders: [['.codebuddy', 'settings.json settings.local.json hooks/**', 'CODEBUDDY_CONFIG_DIR']],
  },
  cursor: {
    adapter: () => import('./cursor/adapter.ts'),
    setup: () => import('./cursor/setup.ts'),
    folders: [['.cursor', 'hooks.json hooks/**']],
    managed: ['/etc/cursor/**', '/Library/Application Support/Cursor/hooks.json', '/**/ProgramData/Cursor/hooks.json'],
  },
}

/** The hosts that call the binary, as named on the command line. */
export const HOOK_NAMES: readonly string[] = Object.keys(REGISTRY).filter((name) => !REGISTRY[name]?.inProcess)

/** Other hosts run Claude Code's hooks too, with payloads and replies of their own. */
function senderOf(payload: Fields, env: Environment): string {
  if (/^[a-z]+_/.test(String(payload.hook_event_name))) return 'hermes'
  if ('cursor_version' in payload) return 'cursor'
  // The variable alone is not enough: a Claude Code started from Copilot's shell inherits it.
  if ('hookName' in payload || (env.COPILOT_CLI && 'timestamp' in payload)) return 'copilot'
  return 'turn_id' in payload && !('prompt_id' in payload) ? 'codex' : 'claude-code'
}

/** The adapter for a payload that came through the command line of host `name`, or of none. */
export async function adapterFor(name: string | undefined, payload: Fields, env: Environment): Promise<Host> {
  const entry = REGISTRY[name && name !== 'claude-code' ? name : senderOf(payload, env)] as Entry
  return (await entry.adapter()).host as Host
}

/** Path globs for the files through which some host's hooks could be changed or switched off. */
export function hostSettingsGlobs(env: Environment): string[] {
  const globsIn = ([folder, files, variable]: Entry['folders'][number]) => {
    const moved = variable && env[variable]?.replaceAll('\\', '/').replace(/\/$/, '')
    const bases = [folder && `/**/${folder}`, moved].filter(Boolean)
    return bases.flatMap((base) => files.split(' ').map((file) => `${base}/${file}`))
  }
  return Object.values(REGISTRY).flatMap(({ folders, managed = [] }) => [...folders.flatMap(globsIn), ...managed])
}
