// Claude Code obeys only one source of managed settings, and the files that `install --managed` writes come last.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { attempt } from '../../base/files.ts'
import { type Finding, fail, ok } from '../../install/finding.ts'
import { settingsIn } from '../../install/settings-file.ts'
import type { Installed } from '../../install/setup.ts'
import { managedFiles } from './managed.ts'

interface Policy {
  hooks?: { PreToolUse?: unknown }
  allowManagedHooksOnly?: boolean
  disableAllHooks?: boolean
  managedSourcesBehavior?: string
  policyHelper?: { path?: string }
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

/** The source that outranks the managed files, if there is one. `folder` holds the copy of the server's settings. */
function higherSource(folder: string): Source | undefined {
  const cached = join(folder, 'remote-settings.json')
  const server = { name: "your organisation's server-managed settings", policy: settingsIn<Policy>(cached, parse) }
  if (Object.keys(server.policy).length > 0) return server
  const device = deviceSources().find(({ policy }) => Object.keys(policy ?? {}).length > 0)
  const policies = device ? [device.policy] : managedFiles().map((file) => settingsIn<Policy>(file, parse))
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
