import type { Environment } from './host.ts'

/** For each host's folder: the variable that moves it, and the files in it that load or switch off hooks. */
const FOLDERS: [folder: string, variable: string, files: string][] = [
  ['.claude', 'CLAUDE_CONFIG_DIR', 'settings.json settings.local.json plugins/*.json plugins/**/hooks/hooks.json'],
  ['.codex', 'CODEX_HOME', 'hooks.json config.toml'],
  [
    '.hermes',
    'HERMES_HOME',
    'config.yaml .env shell-hooks-allowlist.json profiles/*/config.yaml profiles/*/shell-hooks-allowlist.json',
  ],
  [
    '.dsh',
    'DSH_HOME',
    'cordis*.yml profiles/*/package.json profiles/*/cordis*.yml profiles/*/node_modules/@xiangxinai/**',
  ],
  ['.gemini', '', 'settings.json .env trustedFolders.json'],
  ['.qwen', 'QWEN_HOME', 'settings.json .env'],
  ['.kimi-code', 'KIMI_CODE_HOME', 'config.toml'],
  ['.copilot', 'COPILOT_HOME', 'hooks/** config.json settings.json'],
  ['.github', '', 'hooks/** copilot/settings*.json'],
  ['.cursor', '', 'hooks.json'],
  ['.opencode', '', 'plugin*/**'],
  ['.config/opencode', 'OPENCODE_CONFIG_DIR', 'plugin*/** opencode.json*'],
]

const MANAGED = [
  '/etc/claude-code/**',
  '/Library/Application Support/ClaudeCode/**',
  '/etc/codex/**',
  '/etc/gemini-cli/**',
  '/etc/cursor/**',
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
