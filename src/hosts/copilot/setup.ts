import { join, resolve } from 'node:path'
import { type Finding, fail } from '../../install/finding.ts'
import { jsonHooks } from '../../install/json-hooks.ts'
import { inForm } from '../../install/line-form.ts'
import { strictJsonFlaw } from '../../install/settings-file.ts'
import { claudeStyleProbe, type Machine, type Setup, TIMEOUT_SECONDS } from '../../install/setup.ts'
import { disabledByFiles } from '../../install/switches.ts'
import { host } from './adapter.ts'

const SHELL = process.platform === 'win32' ? 'powershell' : 'bash'

// Not `.github/hooks`: that is committed, and where this machine's path is missing, Copilot would refuse every call.
const PROJECT_FILES = ['.github/copilot/settings.local.json', '.github/copilot/settings.json']

const folder = ({ env, home }: Machine) => resolve(env.COPILOT_HOME || join(home, '.copilot'))

function discarded(file: string): Finding[] {
  const flaw = strictJsonFlaw(file)
  const fix = 'Delete it, and run `xiangxin-hook install copilot`.'
  return flaw ? [fail(`Copilot silently discards ${file}, because ${flaw}`, fix)] : []
}

/** Copilot CLI's hook files. It needs no option to refuse a call whose hook fails. */
export const setup: Setup = {
  name: host.name,
  executable: 'copilot',
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'hooks/xiangxin-hook.json',
    projectFiles: PROJECT_FILES,
    events: Object.keys(host.can),
    powershell: true,
    rejectsBom: true,
    format: inForm(
      { host: host.name, gated: ['PermissionRequest', 'PostToolUse', 'PostToolUseFailure'] },
      jsonHooks({
        flat: true,
        commandKey: SHELL,
        base: { version: 1 },
        handler: ({ command }) => ({ type: 'command', [SHELL]: command, timeoutSec: TIMEOUT_SECONDS }),
      }),
    ),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  findings: (machine, installed) => [
    ...disabledByFiles(
      ...PROJECT_FILES.map((file) => join(machine.root, file)),
      ...['settings.json', 'config.json'].map((file) => join(folder(machine), file)),
    ),
    ...installed.filter(({ inProject }) => !inProject).flatMap(({ file }) => discarded(file)),
  ],
}
