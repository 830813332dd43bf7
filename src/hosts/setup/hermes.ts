import { join, resolve } from 'node:path'
import { parse } from 'yaml'
import { HERMES_EVENTS, host } from '../hermes.ts'
import { ok, todo } from './finding.ts'
import { settingsIn } from './settings-file.ts'
import { claudeStyleProbe, type Setup, type Site, type Wired } from './setup.ts'
import { disabledByVariables, isOn } from './switches.ts'
import { yamlHooks } from './yaml-hooks.ts'

const folder = ({ env, home }: Site) => resolve(env.HERMES_HOME || join(home, '.hermes'))

/** hermes's `config.yaml`, and the consent without which it is skipped. */
export const setup: Setup = {
  name: host.name,
  executable: 'hermes',
  folder,
  wiring: {
    userFile: 'config.yaml',
    events: Object.keys(HERMES_EVENTS),
    format: yamlHooks(({ event, command }) => ({
      command,
      timeout: host.maxSeconds,
      ...(event === 'pre_tool_call' && { fail_closed: true }),
    })),
    probe: claudeStyleProbe('pre_tool_call', 'terminal'),
  },

  findings(site, [installed]) {
    if (!installed) return []
    const disabled = disabledByVariables(site, 'HERMES_SAFE_MODE')
    if (disabled.length > 0) return disabled
    const { hooks_auto_accept } = settingsIn<{ hooks_auto_accept: unknown }>(installed.file, parse)
    const { approvals } = settingsIn<{ approvals: Wired[] }>(
      join(folder(site), 'shell-hooks-allowlist.json'),
      JSON.parse,
    )
    const approved = (hook: Wired) =>
      Array.isArray(approvals) && approvals.some((one) => one?.event === hook.event && one.command === hook.command)
    const waiting = installed.hooks.filter((hook) => !approved(hook)).map(({ event }) => event)
    if (waiting.length === 0 || isOn(hooks_auto_accept) || isOn(site.env.HERMES_ACCEPT_HOOKS))
      return [ok('hermes accepts our hooks')]
    const text = `hermes silently skips our hooks on ${waiting.join(', ')} until you approve them`
    return [todo(text, 'Start `hermes` in a terminal, and answer yes for each xiangxin-hook entry.')]
  },
}
