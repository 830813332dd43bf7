import type { Environment } from './host.ts'

const HERMES_PROFILE = '{config.yaml,.env,shell-hooks-allowlist.json,agent-hooks/**,hooks/**}'
const HERMES_FILES = `active_profile ${HERMES_PROFILE} profiles/*/${HERMES_PROFILE}`

/** For each host's folder: the variable that moves it, and the files in it that are hooks, load them or switch them off. */
const FOLDERS: [folder: string, variable: string, files: string][] = [
  [
    '.claude',
    'CLAUDE_CONFIG_DIR',
    'settings.json settings.local.json hooks/** plugins/*.json plugins/**/hooks/hooks.json',
  ],
  ['.codex', 'CODEX_HOME', 'hooks.json config.toml hooks/**'],
  ['.hermes', 'HERMES_HOME', HERMES_FILES],
  ['AppData/Local/hermes', '', HERMES_FILES],
  [
    '.dsh',
    'DSH_HOME',
    'cordis*.yml profiles/*/package.json profiles/*/cordis*.yml profiles/*/node_modules/@xiangxinai/**',
  ],
  ['.gemini', '', 'settings.json .env trustedFolders.json hooks/**'],
  ['.qwen', 'QWEN_HOME', 'settings.json .env hooks/**'],
  ['.kimi-code', 'KIMI_CODE_HOME', 'config.toml hooks/**'],
  ['.copilot', 'COPILOT_HOME', 'hooks/** config.json settings.json'],
  ['.github', '', 'hooks/** copilot/settings*.json'],
  ['.cursor', '', 'hooks.json hooks/**'],
  ['.opencode', '', 'plugin*/**'],
  ['.config/opencode', 'OPENCODE_CONFIG_DIR', 'plugin*/** opencode.json*'],
]

/** Settings for a whole machine. On macOS, /etc is a link to /private/etc. */
const MANAGED = [
  '/etc/{claude-code,codex,gemini-cli,qwen-code,cursor}/**',
  '/private/etc/codex/**',
  '/Library/Application Support/{ClaudeCode/**,GeminiCli/**,QwenCode/**,Cursor/hooks.json}',
  '/**/Program Files/ClaudeCode/**',
  '/**/ProgramData/{ClaudeCode/**,OpenAI/Codex/**,gemini-cli/**,qwen-code/**,Cursor/hooks.json}',
]

/** Path globs for the files through which some host's hooks could be changed or switched off. */
export function hostSettingsGlobs(env: Environment): string[] {
  const moved = (variable: string) => env[variable]?.replaceAll('\\', '/').replace(/\/$/, '')
  const inFolders = FOLDERS.flatMap(([folder, variable, files]) =>
    [`/**/${folder}`, moved(variable) || []]
      .flat()
      .flatMap((base) => files.split(' ').map((file) => `${base}/${file}`)),
  )
  return [...inFolders, ...MANAGED, ...(env.XDG_CONFIG_HOME ? [`${moved('XDG_CONFIG_HOME')}/opencode/plugin*/**`] : [])]
}
