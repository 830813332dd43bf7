import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { namesIn } from '../../base/disk.ts'
import { settingsOfEach } from '../../install/settings-file.ts'

interface Policy {
  allowManagedHooksOnly: boolean
  strictPluginOnlyCustomization: boolean | string[]
}

const FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

const FOLDER = FOLDERS[process.platform] ?? '/etc/claude-code'
const DROP_INS = join(FOLDER, 'managed-settings.d')

/** A file of our own, which outlasts a tool that replaces the main one, and cannot make Claude Code discard that. */
export const OUR_MANAGED_FILE = join(DROP_INS, 'xiangxin-hook.json')

/** The administrator's settings files, the one that wins first. */
export function managedFiles(): string[] {
  const names = namesIn(DROP_INS).filter((name) => /^[^.].*\.json$/.test(name))
  return [join(FOLDER, 'managed-settings.json'), ...names.sort().map((name) => join(DROP_INS, name))].reverse()
}

/** The managed file, if any, that shuts out the user's and the project's hooks, and whether plugins may still bring some. */
export function managedRestriction(): { file: string; allowsPlugins: boolean } | undefined {
  const layers = settingsOfEach<Policy>(managedFiles(), parse)
  const managedOnly = layers.find((layer) => layer.allowManagedHooksOnly !== undefined)
  if (managedOnly?.allowManagedHooksOnly) return { file: managedOnly.file, allowsPlugins: false }
  const pluginOnly = layers.find(
    ({ strictPluginOnlyCustomization: kinds }) => kinds === true || (Array.isArray(kinds) && kinds.includes('hooks')),
  )
  return pluginOnly && { file: pluginOnly.file, allowsPlugins: true }
}
