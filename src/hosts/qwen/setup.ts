import { join, resolve } from 'node:path'
import { jsonHooks } from '../../install/json-hooks.ts'
import { inForm } from '../../install/line-form.ts'
import { claudeStyleProbe, type Machine, type Setup, TIMEOUT_SECONDS, type Wired } from '../../install/setup.ts'
import { disabledByFiles, disabledByVariables } from '../../install/switches.ts'
import { host } from './adapter.ts'

const PROJECT_FILE = '.qwen/settings.json'

/** The prompt event fires again, empty, after every tool result. In a real prompt these quotes would be escaped. */
const UNLESS_EMPTY = `xiangxin_event=$(cat); case $xiangxin_event in *'"prompt":""'*) exit 0;; esac; printf %s "$xiangxin_event" | `

const folder = ({ env, home }: Machine) => resolve(env.QWEN_HOME || join(home, '.qwen'))

/** On Windows Qwen mangles the quotes that it hands to cmd, so a path that needs any goes through PowerShell. */
const handler = ({ command }: Wired) => ({
  type: 'command',
  command,
  timeout: TIMEOUT_SECONDS,
  ...(command.startsWith('& ') && { shell: 'powershell' }),
})

/** Qwen Code's settings. */
export const setup: Setup = {
  name: host.name,
  executable: 'qwen',
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: [PROJECT_FILE],
    shared: { file: PROJECT_FILE, tellsOn: ['Stop'] },
    events: Object.keys(host.can),
    powershell: true,
    format: inForm(
      {
        host: host.name,
        gated: ['PostToolUse', 'PostToolUseFailure'],
        failsClosedOn: 'PreToolUse',
        filter: ['UserPromptSubmit', UNLESS_EMPTY],
      },
      jsonHooks({ handler }),
    ),
    probe: claudeStyleProbe('PreToolUse', 'run_shell_command'),
  },

  findings: (machine) => [
    ...disabledByFiles(join(machine.root, PROJECT_FILE), join(folder(machine), 'settings.json')),
    ...disabledByVariables(machine, 'QWEN_CODE_SAFE_MODE', 'QWEN_CODE_SIMPLE'),
  ],
}
