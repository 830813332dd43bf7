import { join, resolve } from 'node:path'
import { inForm } from '../../install/line-form.ts'
import { claudeStyleProbe, type Setup, TIMEOUT_SECONDS } from '../../install/setup.ts'
import { tomlHooks } from '../../install/toml-hooks.ts'
import { host } from './adapter.ts'

/** Kimi Code's `config.toml`. A project has no hooks of its own. */
export const setup: Setup = {
  name: host.name,
  executable: 'kimi',
  testedWith: host.testedWith,
  folder: ({ env, home }) => resolve(env.KIMI_CODE_HOME || join(home, '.kimi-code')),
  wiring: {
    userFile: 'config.toml',
    events: Object.keys(host.can),
    format: inForm(
      { host: host.name, gated: ['PostToolUse', 'PostToolUseFailure'], failsClosedOn: 'PreToolUse' },
      tomlHooks({ timeout: TIMEOUT_SECONDS }),
    ),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },
}
