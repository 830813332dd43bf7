import { join, resolve } from 'node:path'
import { parse } from 'smol-toml'
import { landingOf } from '../../base/disk.ts'
import { ourCommand } from '../../install/command-line.ts'
import { type Finding, fail, note, ok, todo } from '../../install/finding.ts'
import { jsonHooks } from '../../install/json-hooks.ts'
import { bareCommand, inForm } from '../../install/line-form.ts'
import { readSettings, settingsIn, settingsOfEach, strictJsonFlaw } from '../../install/settings-file.ts'
import {
  claudeStyleHandler,
  claudeStyleProbe,
  type Installed,
  type Machine,
  type Setup,
  type Wired,
  type Wiring,
} from '../../install/setup.ts'
import { isOlder } from '../../install/version.ts'
import { host } from './adapter.ts'
import { REQUIREMENTS, requirements, requirementsFormat } from './managed.ts'
import { hooksSeenByCodex, type Listed } from './server.ts'

interface Config {
  features: { hooks?: boolean; codex_hooks?: boolean }
  hooks: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> }
  projects: Record<string, { trust_level?: string }>
}

/** The release before it ignores a rewrite, and runs the original call. */
const MIN_VERSION = '0.131.0'
const ON_FAILURE_SINCE = '0.177.3'

const REVIEW = 'Start `codex`, open /hooks and trust the xiangxin-hook entries.'

const folder = ({ env, home }: Machine) => resolve(env.CODEX_HOME || join(home, '.codex'))

/** Whether a hook's key, which is `FILE:event_name:GROUP:HANDLER`, names this file and, if one is given, this event. */
function isIn(key: string, file: string, event?: string): boolean {
  const rest = event ? `${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:` : ''
  return [file, landingOf(file)].some((path) => key.startsWith(`${path}:${rest}`))
}

/** Codex skips a whole hooks file, with only a warning, for any of these. */
function whyVoid(file: string): string | undefined {
  const stray = Object.keys(settingsIn(file, JSON.parse)).find((key) => key !== 'hooks' && key !== 'description')
  if (stray) return `it has the key "${stray}"`
  return /"type"\s*:\s*"http"/.test(readSettings(file)) ? 'it has a hook of type "http"' : strictJsonFlaw(file)
}

/** Whether Codex will run a hook: as it says itself or, if it cannot be asked, as its settings record. */
function isTrusted({ event, command }: Wired, file: string, listed: Listed[] | undefined, config: Partial<Config>) {
  if (!listed) {
    const recorded = Object.entries(config.hooks?.state ?? {})
    return recorded.some(([key, state]) => isIn(key, file, event) && state.trusted_hash && state.enabled !== false)
  }
  return listed
    .filter((hook) => isIn(hook.key, file, event) && bareCommand(hook.command ?? '') === command)
    .some(({ enabled, trustStatus }) => enabled !== false && ['trusted', 'managed'].includes(trustStatus))
}

function trustOf(installed: Installed, listed: Listed[] | undefined, config: Partial<Config>, root: string): Finding {
  const { file, inProject, hooks } = installed
  const flaw = whyVoid(file)
  if (flaw) return fail(`Codex ignores ${file}: ${flaw}`, 'Take that out of the file.')
  const isListed = (event: string) => listed?.some(({ key }) => isIn(key, file, event))
  if (inProject && !isListed('PreToolUse') && config.projects?.[root]?.trust_level !== 'trusted') {
    const fix = `In ${root}, accept the folder when asked. ${REVIEW}`
    return todo(`Codex skips ${file} until you trust the project`, fix)
  }
  // An older release lists our hook before a call, but none on an event that it does not have.
  const known = isListed('PreToolUse') ? hooks.filter(({ event }) => isListed(event)) : hooks
  const skipped = known.filter((hook) => !isTrusted(hook, file, listed, config))
  if (skipped.length > 0) {
    const which = skipped.length < known.length ? ` on ${skipped.map(({ event }) => event).join(', ')}` : ''
    return todo(`Codex silently skips our hooks${which} until you trust them`, REVIEW)
  }
  if (listed) return ok(`Codex trusts our hooks in ${file}`)
  return note('trust is recorded, but `codex` could not be asked whether it still holds', REVIEW)
}

function shutOut(): Finding | undefined {
  const fix = 'Ask its administrator to run `xiangxin-hook install --managed`.'
  return requirements().allow_managed_hooks_only ? fail(`${REQUIREMENTS} allows only managed hooks`, fix) : undefined
}

function managedFinding({ hooks }: Installed, listed: Listed[] | undefined): Finding {
  const isListed = (hook: Wired) =>
    listed?.some((it) => it.trustStatus === 'managed' && bareCommand(it.command ?? '') === hook.command)
  if (listed && !hooks.every(isListed))
    return fail(`Codex does not load our hooks in ${REQUIREMENTS}`, 'Correct the file.')
  if (requirements().features?.hooks) return ok(`no user can switch off our hooks in ${REQUIREMENTS}`)
  return todo(`a user or a project can switch off our hooks in ${REQUIREMENTS}`, 'Set `features.hooks = true` in it.')
}

/** Codex allows these two events three seconds, and complains at every start about a longer timeout. */
const handler = (hook: Wired) => ({
  ...claudeStyleHandler(hook),
  ...(/^(SessionEnd|Interrupt)$/.test(hook.event) && { timeout: 3 }),
})

const HANDLERS = jsonHooks({ keepPlaces: true, handler })

/**
 * An older release runs the call if our program is missing, unless the line itself exits with 2. It also reports a
 * failure if a hook leaves its input unread, so no shell test may skip us.
 */
function forVersion(version: string | undefined): Partial<Wiring> {
  if (!version || !isOlder(version, ON_FAILURE_SINCE)) return {}
  const form = { host: host.name, gated: [], failsClosedOn: 'PreToolUse' }
  const managed = { file: REQUIREMENTS, format: inForm(form, requirementsFormat(handler)) }
  return { format: inForm(form, HANDLERS), managed }
}

/** Codex's `hooks.json`, and the trust without which it is skipped. */
export const setup: Setup = {
  name: host.name,
  executable: 'codex',
  minVersion: MIN_VERSION,
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'hooks.json',
    projectFiles: ['.codex/hooks.json'],
    shared: { file: '.codex/hooks.json', tellsOn: ['UserPromptSubmit', 'PreToolUse'] },
    managed: { file: REQUIREMENTS, format: requirementsFormat(handler) },
    shutOut,
    events: Object.keys(host.can),
    powershell: true,
    rejectsBom: true,
    format: inForm({ host: host.name, gated: ['PostToolUse'] }, HANDLERS),
    forVersion,
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  async findings(machine, installed) {
    if (installed.length === 0) return []
    const files = [REQUIREMENTS, join(machine.root, '.codex/config.toml'), join(folder(machine), 'config.toml')]
    const layers = settingsOfEach<Config>(files, parse)
    const [required, , user = {}] = layers
    const switched = layers.find(({ features }) => (features?.hooks ?? features?.codex_hooks) === false)
    // Nobody can switch off what the administrator has switched on.
    const off = required?.features?.hooks ? undefined : switched
    if (off) return [fail(`${off.file} switches all hooks off`, 'Remove `hooks = false` from its [features].')]
    const listed = await hooksSeenByCodex(machine)
    const findings = installed.map((one) =>
      one.file === REQUIREMENTS ? managedFinding(one, listed) : trustOf(one, listed, user, machine.root),
    )
    // Codex also loads hooks from config.toml and from plugins.
    const extra = listed?.find(
      ({ key, command }) =>
        ourCommand(bareCommand(command ?? ''), machine) && !installed.some(({ file }) => isIn(key, file)),
    )
    if (extra) findings.push(note(`installed twice: also as ${extra.key}`, 'Remove that entry.'))
    return findings
  },
}
