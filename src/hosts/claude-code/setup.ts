import { join, resolve } from 'node:path'
import spawn from 'cross-spawn'
import { parse } from 'jsonc-parser'
import { executableOf } from '../../install/executables.ts'
import { type Finding, fail, note } from '../../install/finding.ts'
import { settingsIn, settingsOfEach, strictJsonFlaw } from '../../install/settings-file.ts'
import { claudeStyleProbe, type Installed, type Machine, type Setup } from '../../install/setup.ts'
import { disabledByFiles, isOn } from '../../install/switches.ts'
import { versionOf } from '../../install/version.ts'
import { REGISTRY } from '../registry.ts'
import { host } from './adapter.ts'
import { higherSourceFindings, managedFiles, managedRestriction, OUR_MANAGED_FILE } from './managed.ts'
import { FORMAT, MIN_VERSION, wiringFor } from './releases.ts'

interface Settings {
  enabledPlugins: Record<string, unknown>
  env: Record<string, unknown>
}

// Our command line holds this machine's path, so in a project it goes into the file that is not committed.
const PROJECT_FILES = ['.claude/settings.local.json', '.claude/settings.json']

/**
 * A hook on a worktree event would replace the host's own work. FileChanged needs a list of files, and MessageDisplay
 * fires as text streams.
 */
const UNHOOKED = ['WorktreeCreate', 'WorktreeRemove', 'FileChanged', 'MessageDisplay']

/** The events that we hook, where the installed release has them. */
const EVENTS = Object.keys(host.can).filter((event) => !UNHOOKED.includes(event))

const folder = ({ env, home }: Machine) => resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'))

/** The settings files, the one that wins first. */
function layersOf(machine: Machine) {
  const own = [...PROJECT_FILES.map((file) => join(machine.root, file)), join(folder(machine), 'settings.json')]
  return settingsOfEach<Settings>([...managedFiles(), ...own], parse)
}

/** The hooks file of our plugin, if that is enabled. */
function pluginFiles(machine: Machine): string[] {
  const layers = layersOf(machine)
  const isEnabled = (name: string) => layers.map((it) => it.enabledPlugins?.[name]).find((it) => it !== undefined)
  const registry = join(folder(machine), 'plugins', 'installed_plugins.json')
  const { plugins } = settingsIn<{ plugins: Record<string, { installPath?: string }[]> }>(registry, parse)
  return Object.entries(plugins ?? {}).flatMap(([name, copies]) => {
    const path = name.startsWith('xiangxin-hook@') && isEnabled(name) && copies[0]?.installPath
    return path ? join(path, 'hooks', 'hooks.json') : []
  })
}

/** One bad value makes Claude Code drop a whole file, our hooks included, and only it knows its schema. */
function discarded(machine: Machine, installed: Installed[]): Finding[] {
  const claude = installed.length > 0 && executableOf(setup, machine)
  const cwd = installed.some(({ inProject }) => inProject) ? machine.root : machine.home
  const env = { ...machine.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' }
  const options = { cwd, env, input: '', timeout: 10_000, encoding: 'utf8' } as const
  const report = (claude && spawn.sync(claude, ['doctor'], options).stdout) || ''
  return installed.flatMap(({ file }): Finding[] => {
    const complaint = report.split('\n').find((line) => line.startsWith(`- ${file}`) && !/skipped|ignored/.test(line))
    const flaw = strictJsonFlaw(file) ?? complaint?.slice(file.length + 4).trim()
    return flaw ? [fail(`Claude Code ignores ${file}: ${flaw}`, 'Correct the file.')] : []
  })
}

function shutOut(): Finding | undefined {
  const restriction = managedRestriction()
  if (!restriction) return undefined
  const fix = 'Ask its administrator to run `xiangxin-hook install --managed`.'
  if (!restriction.allowsPlugins) return fail(`${restriction.file} allows only managed hooks`, fix)
  return fail(`${restriction.file} allows only managed hooks and those of plugins`, `${fix} Or use our plugin.`)
}

/** The ways in which hooks that work may still miss something. */
function gaps(machine: Machine, installed: Installed[]): Finding[] {
  const findings: Finding[] = []
  if (installed.length === 0) return findings
  if (!versionOf(setup, machine)) {
    const text = `the version of Claude Code is unknown, so \`install\` hooks only the events that ${MIN_VERSION} has`
    findings.push(note(text, 'Put `claude` on the PATH, and run `xiangxin-hook install claude-code`.'))
  }
  if (installed.every(({ file }) => file.endsWith('settings.local.json'))) {
    const text = 'Archon, and other Agent SDK programs that leave out local settings, do not load these hooks'
    findings.push(note(text, 'For those, run `xiangxin-hook install claude-code` without --project.'))
  }
  return findings
}

/** Claude Code's settings. */
export const setup: Setup = {
  name: host.name,
  executable: 'claude',
  usualPlaces: ['.local/bin/claude', '.local/bin/claude.exe', '.claude/local/claude'],
  minVersion: MIN_VERSION,
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: PROJECT_FILES,
    shared: { file: '.claude/settings.json', tellsOn: ['UserPromptSubmit', 'PreToolUse'] },
    managed: { file: OUR_MANAGED_FILE },
    otherFiles: (machine) => [
      ...managedFiles(),
      ...(managedRestriction()?.allowsPlugins === false ? [] : pluginFiles(machine)),
    ],
    shutOut,
    events: EVENTS,
    basics: REGISTRY[host.name]?.basics,
    costly: ['PostToolBatch'],
    format: FORMAT,
    forVersion: (version) => wiringFor(EVENTS, version),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  findings(machine, installed) {
    const layers = layersOf(machine)
    const managed = managedFiles()
    // Only an administrator can switch managed hooks off.
    const deciders = installed.some(({ file }) => managed.includes(file)) ? managed : layers.map(({ file }) => file)
    const findings = [
      ...discarded(machine, installed),
      ...disabledByFiles(...deciders),
      ...higherSourceFindings(folder(machine), installed),
      ...gaps(machine, installed),
    ]
    for (const name of ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']) {
      const where = isOn(machine.env[name]) ? 'the environment' : layers.find(({ env }) => isOn(env?.[name]))?.file
      if (where) findings.push(fail(`${name} in ${where} switches hooks off`, `Unset ${name}.`))
    }
    return findings
  },
}
