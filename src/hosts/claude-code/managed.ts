import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { namesIn } from '../../base/disk.ts'
import { attempt } from '../../base/files.ts'
import { type Finding, fail, ok } from '../../install/finding.ts'
import { settingsIn, settingsOfEach } from '../../install/settings-file.ts'
import type { Installed } from '../../install/setup.ts'

/** What an administrator's settings say about hooks. */
interface Policy {
  hooks?: { PreToolUse?: unknown }
  disableAllHooks?: boolean
  allowManagedHooksOnly?: boolean
  strictPluginOnlyCustomization?: boolean | string[]
  managedSourcesBehavior?: string
  policyHelper?: { path?: string }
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

interface Source {
  name: string
  policy?: Policy
  /** A helper's output is never merged with the files. */
  isHelper?: boolean
}

const REGISTRY_KEY = 'HKLM\\SOFTWARE\\Policies\\ClaudeCode'

/** The JSON object in what a program prints. */
function printedBy(program: string, ...args: string[]) {
  const { stdout } = spawnSync(program, args, { input: '', timeout: 10_000, encoding: 'utf8' })
  return attempt(() => JSON.parse(stdout.slice(stdout.indexOf('{'))))
}

function deviceSources(): Source[] {
  if (process.platform === 'win32') {
    const reg = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe')
    return [{ name: REGISTRY_KEY, policy: printedBy(reg, 'query', REGISTRY_KEY, '/v', 'Settings') }]
  }
  if (process.platform !== 'darwin') return []
  return [userInfo().username, '']
    .map((user) => join('/Library/Managed Preferences', user, 'com.anthropic.claudecode.plist'))
    .filter((file) => existsSync(file))
    .map((name) => ({ name, policy: printedBy('/usr/bin/plutil', '-convert', 'json', '-o', '-', name) }))
}

/**
 * Claude Code obeys only one source of managed settings, and the files come last. This is the source that outranks
 * them, if there is one. `folder` holds the copy of the server's settings.
 */
function higherSource(folder: string): Source | undefined {
  const cached = join(folder, 'remote-settings.json')
  const server = { name: "your organisation's server-managed settings", policy: settingsIn<Policy>(cached, parse) }
  if (Object.keys(server.policy).length > 0) return server
  const device = deviceSources().find(({ policy }) => Object.keys(policy ?? {}).length > 0)
  const policies = device ? [device.policy] : settingsOfEach<Policy>(managedFiles(), parse)
  const helper = policies.find((policy) => policy?.policyHelper)?.policyHelper?.path
  const policy = helper && printedBy(helper)?.managedSettings
  return policy ? { name: `the output of the policy helper ${helper}`, policy, isHelper: true } : device
}

/** Whether a higher source displaces our managed hooks, or shuts out the user's. */
export function higherSourceFindings(folder: string, installed: Installed[]): Finding[] {
  const source = installed.length > 0 ? higherSource(folder) : undefined
  if (!source?.policy) return []
  const { name, policy, isHelper } = source
  if (policy.disableAllHooks) return [fail(`all hooks are switched off by ${name}`, 'Ask your administrator.')]
  if (JSON.stringify(policy.hooks?.PreToolUse ?? '').includes('xiangxin-hook')) return [ok(`our hooks are in ${name}`)]
  const managed = installed.find(({ file }) => managedFiles().includes(file))
  if (managed && (isHelper || policy.managedSourcesBehavior !== 'merge')) {
    const fix = `Copy that file's "hooks" there${isHelper ? '' : ', or set "managedSourcesBehavior": "merge" there'}.`
    return [fail(`Claude Code ignores ${managed.file}, because it obeys ${name} instead`, fix)]
  }
  if (managed || !policy.allowManagedHooksOnly) return []
  return [fail(`only managed hooks are allowed by ${name}`, 'Ask your administrator to add ours there.')]
}
