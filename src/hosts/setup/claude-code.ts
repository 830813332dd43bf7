import { join, resolve } from 'node:path'
import spawn from 'cross-spawn'
import { parse } from 'jsonc-parser'
import { host } from '../claude-code.ts'
import { type Finding, fail } from './finding.ts'
import { jsonHooks } from './json-hooks.ts'
import { settingsIn, strictJsonFlaw } from './settings-file.ts'
import { claudeStyleHandler, claudeStyleProbe, type Installed, type Setup, type Site } from './setup.ts'
import { onPath } from './site.ts'
import { disabledByFiles, isOn } from './switches.ts'

interface Settings {
  allowManagedHooksOnly: boolean
  enabledPlugins: Record<string, unknown>
  env: Record<string, unknown>
}

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

// Our command line holds this machine's path, so in a project it goes into the file that is not committed.
const PROJECT_FILES = ['.claude/settings.local.json', '.claude/settings.json']

/** A hook on the first two replaces the host's own work; the third needs a list of files, and the last fires as text streams. */
const UNHOOKED = ['WorktreeCreate', 'WorktreeRemove', 'FileChanged', 'MessageDisplay']

const folder = ({ env, home }: Site) => resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'))

/** The settings files, the one that wins first. */
function layersOf(site: Site) {
  const managed = join(MANAGED[process.platform] ?? '/etc/claude-code', 'managed-settings.json')
  const files = [managed, ...PROJECT_FILES.map((file) => join(site.root, file)), join(folder(site), 'settings.json')]
  return files.map((file) => ({ file, ...settingsIn<Settings>(file, parse) }))
}

/** The hooks file of our plugin, if that is enabled. */
function pluginFiles(site: Site): string[] {
  const enabled = Object.assign(
    {},
    ...layersOf(site)
      .map((layer) => layer.enabledPlugins)
      .reverse(),
  )
  const registry = join(folder(site), 'plugins', 'installed_plugins.json')
  const { plugins } = settingsIn<{ plugins: Record<string, { installPath?: string }[]> }>(registry, parse)
  return Object.entries(plugins ?? {}).flatMap(([name, copies]) => {
    const path = name.startsWith('xiangxin-hook@') && enabled[name] && copies[0]?.installPath
    return path ? join(path, 'hooks', 'hooks.json') : []
  })
}

/** One bad value makes Claude Code drop a whole file, our hooks included, and only it knows its schema. */
function discarded(site: Site, installed: Installed[]): Finding[] {
  const claude = installed.length > 0 && onPath('claude', site)
  const cwd = installed.some(({ inProject }) => inProject) ? site.root : site.home
  const env = { ...site.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' }
  const report =
    claude && spawn.sync(claude, ['doctor'], { cwd, env, input: '', timeout: 10_000, encoding: 'utf8' }).stdout
  return installed.flatMap(({ file }): Finding[] => {
    const complaint = (report || '')
      .split('\n')
      .find((line) => line.startsWith(`- ${file}`) && !/skipped|ignored/.test(line))
    const flaw = strictJsonFlaw(file) ?? complaint?.slice(file.length + 4).trim()
    return flaw ? [fail(`Claude Code ignores ${file}: ${flaw}`, 'Correct the file.')] : []
  })
}

/** Claude Code's settings. */
export const setup: Setup = {
  name: host.name,
  executable: 'claude',
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: PROJECT_FILES,
    otherFiles: pluginFiles,
    events: Object.keys(host.can).filter((event) => !UNHOOKED.includes(event)),
    format: jsonHooks({ handler: claudeStyleHandler }),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  findings(site, installed) {
    const layers = layersOf(site)
    const findings = [...discarded(site, installed), ...disabledByFiles(...layers.map(({ file }) => file))]
    if (layers[0]?.allowManagedHooksOnly)
      findings.push(
        fail(`${layers[0].file} allows only managed hooks`, 'Ask its administrator to add our hooks to it.'),
      )
    for (const name of ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']) {
      const where = isOn(site.env[name]) ? 'the environment' : layers.find(({ env }) => isOn(env?.[name]))?.file
      if (where) findings.push(fail(`${name} in ${where} switches hooks off`, `Unset ${name}.`))
    }
    return findings
  },
}
