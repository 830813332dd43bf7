import type { Environment } from './host.ts'

/** Path globs for the files through which some host's hooks could be changed or switched off. */
export function hostSettingsGlobs(_env: Environment): string[] {
  return ['~/.claude/settings.json', '**/.claude/settings*.json'] // PLACEHOLDER
}
