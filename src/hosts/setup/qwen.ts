import { join, resolve } from 'node:path'
import { host } from '../qwen.ts'
import { failingClosed } from './fail-closed.ts'
import { jsonHooks } from './json-hooks.ts'
import { claudeStyleProbe, type Setup, type Site, TIMEOUT_SECONDS, type Wired } from './setup.ts'
import { disabledByFiles, disabledByVariables } from './switches.ts'

const PROJECT_FILE = '.qwen/settings.json'

const folder = ({ env, home }: Site) => resolve(env.QWEN_HOME || join(home, '.qwen'))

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
  minVersion: host.testedWith,
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: [PROJECT_FILE],
    events: Object.keys(host.can),
    powershell: true,
    format: failingClosed('PreToolUse', jsonHooks({ handler })),
    probe: claudeStyleProbe('PreToolUse', 'run_shell_command'),
  },

  findings: (site) => [
    ...disabledByFiles(join(site.root, PROJECT_FILE), join(folder(site), 'settings.json')),
    ...disabledByVariables(site, 'QWEN_CODE_SAFE_MODE', 'QWEN_CODE_SIMPLE'),
  ],
}
