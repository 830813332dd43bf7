import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { parse } from 'yaml'
import { attempt } from '../../store/files.ts'
import { HERMES_EVENTS, host, MAX_SECONDS } from '../hermes.ts'
import { ourCommand, quoted } from './command-line.ts'
import { type Finding, fail, ok, todo } from './finding.ts'
import { DEFAULT_TIME_LIMIT, TIME_LIMIT, withTimeLimit } from './hermes-time-limit.ts'
import { readSettings, settingsIn } from './settings-file.ts'
import { claudeStyleProbe, type Setup, type Site, type Wired } from './setup.ts'
import { disabledByVariables, isOn } from './switches.ts'
import { yamlHooks } from './yaml-hooks.ts'

interface Config {
  hooks_auto_accept: unknown
  plugins: { [TIME_LIMIT]?: unknown } | null
}

const CONFIG = 'config.yaml'
const EVENTS = Object.keys(HERMES_EVENTS)

const format = withTimeLimit(
  yamlHooks(({ event, command }) => ({
    command,
    timeout: MAX_SECONDS,
    ...(event === 'pre_tool_call' && { fail_closed: true }),
  })),
  MAX_SECONDS,
)

/** The default profile's folder, which holds the others. */
function rootOf({ env, home }: Site): string {
  if (env.HERMES_HOME) {
    const named = resolve(env.HERMES_HOME)
    return basename(dirname(named)) === 'profiles' ? dirname(dirname(named)) : named
  }
  if (process.platform !== 'win32') return join(home, '.hermes')
  return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes')
}

/** The folders of all profiles, the default one first. Each has its own settings and consent. */
function profilesOf(site: Site): string[] {
  const root = rootOf(site)
  const entries = attempt(() => readdirSync(join(root, 'profiles'), { withFileTypes: true })) ?? []
  const named = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
  return [root, ...named.map(({ name }) => join(root, 'profiles', name))]
}

/** The profile that HERMES_HOME names, or else the one that `hermes profile use` chose. */
function folder(site: Site): string {
  if (site.env.HERMES_HOME) return resolve(site.env.HERMES_HOME)
  const root = rootOf(site)
  const active = attempt(() => readSettings(join(root, 'active_profile')).trim())
  return profilesOf(site).find((profile) => profile !== root && basename(profile) === active) ?? root
}

const otherProfiles = (site: Site): string[] => profilesOf(site).filter((profile) => profile !== folder(site))

const ourHooksIn = (profile: string, site: Site): Wired[] =>
  attempt(() => format.list(readSettings(join(profile, CONFIG))))?.filter((hook) => ourCommand(hook.command, site)) ??
  []

const commandFor = (verb: string, profile: string): string =>
  `\`xiangxin-hook ${verb} hermes\` with HERMES_HOME=${quoted([profile])}`

const startCommand = (profile: string): string =>
  `hermes -p ${basename(dirname(profile)) === 'profiles' ? basename(profile) : 'default'}`

function consentFinding(profile: string, hooks: Wired[], isAutomatic: boolean): Finding {
  const { approvals } = settingsIn<{ approvals: Wired[] }>(join(profile, 'shell-hooks-allowlist.json'), JSON.parse)
  const approved = (hook: Wired) =>
    Array.isArray(approvals) && approvals.some((one) => one?.event === hook.event && one.command === hook.command)
  const waiting = hooks.filter((hook) => !approved(hook)).map(({ event }) => event)
  if (waiting.length === 0 || isAutomatic) return ok(`hermes accepts our hooks in ${profile}`)
  const text = `hermes silently skips our hooks on ${waiting.join(', ')} until you approve them`
  return todo(text, `Start \`${startCommand(profile)}\` in a terminal, and answer yes for each xiangxin-hook entry.`)
}

function timeLimitFindings(profile: string, { plugins }: Partial<Config>): Finding[] {
  const seconds = Number(plugins?.[TIME_LIMIT] ?? DEFAULT_TIME_LIMIT)
  if (seconds >= MAX_SECONDS) return []
  const text = `hermes may discard a verdict that takes over ${seconds} s, such as that of a test suite`
  return [todo(text, `Run \`${startCommand(profile)} config set plugins.${TIME_LIMIT} ${MAX_SECONDS}\`.`)]
}

function profileFindings(profile: string, site: Site): Finding[] {
  const hooks = ourHooksIn(profile, site)
  if (!hooks.some(({ event, matcher }) => event === 'pre_tool_call' && !matcher))
    return [todo(`the profile in ${profile} lacks our hooks`, `Run ${commandFor('install', profile)}.`)]
  const envFile = join(profile, '.env')
  const variables = settingsIn<Record<string, string>>(envFile, parseEnv)
  if (isOn(variables.HERMES_SAFE_MODE))
    return [fail(`HERMES_SAFE_MODE in ${envFile} switches all hooks off`, 'Remove that line.')]
  const config = settingsIn<Config>(join(profile, CONFIG), parse)
  const isAutomatic = [config.hooks_auto_accept, variables.HERMES_ACCEPT_HOOKS ?? site.env.HERMES_ACCEPT_HOOKS].some(
    isOn,
  )
  return [consentFinding(profile, hooks, isAutomatic), ...timeLimitFindings(profile, config)]
}

/** hermes's `config.yaml` in each profile, and the consent without which it is skipped. */
export const setup: Setup = {
  name: host.name,
  executable: 'hermes',
  folder,
  wiring: { userFile: CONFIG, events: EVENTS, format, probe: claudeStyleProbe('pre_tool_call', 'terminal') },

  findings(site, [installed]) {
    if (!installed) return []
    const disabled = disabledByVariables(site, 'HERMES_SAFE_MODE')
    if (disabled.length > 0) return disabled
    // The default profile's folder exists for the others' sake, even if it was never used.
    const others = otherProfiles(site).filter((other) => other !== rootOf(site) || existsSync(join(other, CONFIG)))
    return [folder(site), ...others].flatMap((profile) => profileFindings(profile, site))
  },

  removal: (site) =>
    otherProfiles(site)
      .filter((profile) => ourHooksIn(profile, site).length > 0)
      .map((profile) => `hermes: another profile has our hooks too. Run ${commandFor('uninstall', profile)}.`),
}
