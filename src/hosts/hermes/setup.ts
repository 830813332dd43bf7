import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parseEnv } from 'node:util'
import { parse } from 'yaml'
import { attempt } from '../../base/files.ts'
import { quoted } from '../../install/command-line.ts'
import { type Finding, fail, note, ok, todo } from '../../install/finding.ts'
import { inForm, isLineOf } from '../../install/line-form.ts'
import { settingsIn } from '../../install/settings-file.ts'
import { claudeStyleProbe, type Machine, type Setup, type Wired, type Wiring } from '../../install/setup.ts'
import { disabledByVariables, isOn } from '../../install/switches.ts'
import { isOlder, versionOf } from '../../install/version.ts'
import { ourHooksIn } from '../../install/wire.ts'
import { yamlHooks } from '../../install/yaml-hooks.ts'
import { HERMES_EVENTS, host, MAX_SECONDS } from './adapter.ts'
import { activeProfile, hermesRoot, otherProfiles } from './profiles.ts'
import { DEFAULT_TIME_LIMIT, TIME_LIMIT, withTimeLimit } from './time-limit.ts'

interface Config {
  hooks_auto_accept: unknown
  display: { interface?: unknown } | null
  plugins: { [TIME_LIMIT]?: unknown } | null
}

const CONFIG = 'config.yaml'

/** The first release whose source we found to have all that we use. Earlier ones may lack some of it. */
const COMPLETE_VERSION = '0.21.3'

const handler = ({ event, command }: Wired) => ({
  command,
  timeout: MAX_SECONDS,
  ...(event === 'pre_tool_call' && { fail_closed: true }),
})

const wiring: Wiring = {
  userFile: CONFIG,
  events: Object.keys(HERMES_EVENTS),
  format: withTimeLimit(inForm({ host: host.name, gated: ['post_tool_call'], shell: 'never' }, yamlHooks(handler))),
  probe: claudeStyleProbe('pre_tool_call', 'terminal'),
}

const hooksOfProfile = (profile: string, machine: Machine): Wired[] =>
  attempt(() => ourHooksIn(join(profile, CONFIG), wiring, machine)) ?? []

const commandFor = (verb: string, profile: string): string =>
  `\`xiangxin-hook ${verb} hermes\` with HERMES_HOME=${quoted([profile])}`

const startCommand = (profile: string): string =>
  `hermes -p ${basename(dirname(profile)) === 'profiles' ? basename(profile) : 'default'}`

function consentFinding(profile: string, hooks: Wired[], isAutomatic: boolean): Finding {
  const { approvals } = settingsIn<{ approvals: Wired[] }>(join(profile, 'shell-hooks-allowlist.json'), JSON.parse)
  const approved = (hook: Wired) =>
    Array.isArray(approvals) &&
    approvals.some((one) => one?.event === hook.event && isLineOf(hook, String(one.command)))
  const waiting = hooks.filter((hook) => !approved(hook)).map(({ event }) => event)
  if (waiting.length === 0 || isAutomatic) return ok(`hermes accepts our hooks in ${profile}`)
  const text = `hermes silently skips our hooks on ${waiting.join(', ')} until you approve them`
  return todo(text, `Start \`${startCommand(profile)}\` in a terminal, and answer yes for each xiangxin-hook entry.`)
}

function timeLimitFindings(profile: string, machine: Machine, { plugins }: Partial<Config>): Finding[] {
  const seconds = Number(plugins?.[TIME_LIMIT] ?? DEFAULT_TIME_LIMIT)
  // The release that we run has no such limit.
  if (seconds >= MAX_SECONDS || versionOf(setup, machine) === host.testedWith) return []
  const text = `hermes may discard a verdict that takes over ${seconds} s, such as that of a test suite`
  return [todo(text, `Run \`${startCommand(profile)} config set plugins.${TIME_LIMIT} ${MAX_SECONDS}\`.`)]
}

function olderRelease(machine: Machine): string | undefined {
  const version = versionOf(setup, machine)
  return version && isOlder(version, COMPLETE_VERSION) ? version : undefined
}

function releaseFindings(machine: Machine): Finding[] {
  const version = olderRelease(machine)
  if (!version) return []
  const gaps = [
    'its desktop app, `--tui` and `hermes serve` run no hooks',
    'a call runs if our program is missing or times out',
    'a `rewrite` becomes a refusal that names the new call',
  ]
  const subject =
    version === host.testedWith ? `hermes ${version} has gaps:` : `hermes ${version} may share these gaps:`
  return [note(`${subject} ${gaps.join('; ')}`, `Upgrade hermes to ${COMPLETE_VERSION} or later.`)]
}

function interfaceFindings(profile: string, machine: Machine, usesTui: boolean): Finding[] {
  if (!usesTui || !olderRelease(machine)) return []
  const fix = `Upgrade hermes to ${COMPLETE_VERSION}, or remove HERMES_TUI and \`display.interface\`.`
  return [todo(`the profile in ${profile} starts in the TUI, where this release is not known to run hooks`, fix)]
}

function profileFindings(profile: string, machine: Machine): Finding[] {
  const hooks = hooksOfProfile(profile, machine)
  if (!hooks.some(({ event, matcher }) => event === 'pre_tool_call' && !matcher))
    return [todo(`the profile in ${profile} lacks our hooks`, `Run ${commandFor('install', profile)}.`)]
  const envFile = join(profile, '.env')
  const variables = settingsIn<Record<string, string>>(envFile, parseEnv)
  if (isOn(variables.HERMES_SAFE_MODE))
    return [fail(`HERMES_SAFE_MODE in ${envFile} switches all hooks off`, 'Remove that line.')]
  const config = settingsIn<Config>(join(profile, CONFIG), parse)
  const isSet = (name: string) => isOn(variables[name] ?? machine.env[name])
  const isAutomatic = isOn(config.hooks_auto_accept) || isSet('HERMES_ACCEPT_HOOKS')
  const usesTui = config.display?.interface === 'tui' || isSet('HERMES_TUI')
  return [
    consentFinding(profile, hooks, isAutomatic),
    ...timeLimitFindings(profile, machine, config),
    ...interfaceFindings(profile, machine, usesTui),
  ]
}

/** hermes's `config.yaml` in each profile, and the consent without which it is skipped. */
export const setup: Setup = {
  name: host.name,
  executable: 'hermes',
  testedWith: host.testedWith,
  folder: activeProfile,
  wiring,

  findings(machine, [installed]) {
    if (!installed) return []
    const disabled = disabledByVariables(machine, 'HERMES_SAFE_MODE')
    if (disabled.length > 0) return disabled
    // The default profile's folder exists for the others' sake, even if it was never used.
    const others = otherProfiles(machine).filter(
      (other) => other !== hermesRoot(machine) || existsSync(join(other, CONFIG)),
    )
    const findings = [activeProfile(machine), ...others].flatMap((profile) => profileFindings(profile, machine))
    return [...findings, ...releaseFindings(machine)]
  },

  removal: (machine) =>
    otherProfiles(machine)
      .filter((profile) => hooksOfProfile(profile, machine).length > 0)
      .map((profile) => `hermes: another profile has our hooks too. Run ${commandFor('uninstall', profile)}.`),
}
