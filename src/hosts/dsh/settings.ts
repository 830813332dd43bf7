import { isFields } from '../../base/event.ts'

/** The plugin's `config`, which stands for the binary's `--config` and `--profile`. */
export interface PluginConfig {
  config?: string
  /** The same as `config`. */
  configPath?: string
  profile?: string | string[]
}

const KEYS = ['config', 'configPath', 'profile']

/** What is wrong with the plugin's settings, if anything. A misspelt one would leave the user's rules unread. */
export function settingsProblem(settings: unknown): string | undefined {
  if (!isFields(settings)) return `the plugin's config must be a mapping of ${KEYS.join(', ')}`
  for (const [key, value] of Object.entries(settings)) {
    if (!KEYS.includes(key)) return `the plugin has no setting "${key}", only ${KEYS.join(', ')}`
    const values = key === 'profile' ? [value].flat() : [value]
    if (values.some((one) => one != null && typeof one !== 'string')) return `the plugin's setting ${key} must be text`
  }
  const { config, configPath } = settings
  return config && configPath && config !== configPath
    ? "the plugin's config and configPath name different files"
    : undefined
}
