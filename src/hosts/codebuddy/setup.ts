import { join, resolve } from 'node:path'
import { jsonHooks } from '../../install/json-hooks.ts'
import { inForm } from '../../install/line-form.ts'
import { claudeStyleProbe, type Machine, type Setup, TIMEOUT_SECONDS } from '../../install/setup.ts'
import { disabledByFiles } from '../../install/switches.ts'
import { host } from './adapter.ts'

const PROJECT_FILES = ['.codebuddy/settings.local.json', '.codebuddy/settings.json']

const folder = ({ env, home }: Machine) => resolve(env.CODEBUDDY_CONFIG_DIR || join(home, '.codebuddy'))

/** CodeBuddy Code's settings. */
export const setup: Setup = {
  name: host.name,
  executable: 'codebuddy',
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: PROJECT_FILES,
    shared: { file: '.codebuddy/settings.json', tellsOn: ['UserPromptSubmit', 'PreToolUse'] },
    events: Object.keys(host.can),
    format: inForm(
      // Each hook gets another environment, which a resident would have to start anew for.
      { host: host.name, gated: ['PostToolUse'], failsClosedOn: 'PreToolUse', skipsResident: true },
      jsonHooks({ handler: ({ command }) => ({ type: 'command', command, timeout: TIMEOUT_SECONDS }) }),
    ),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  findings: (machine) =>
    disabledByFiles(...PROJECT_FILES.map((file) => join(machine.root, file)), join(folder(machine), 'settings.json')),
}
