import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { fail } from '../../install/finding.ts'
import { jsonHooks } from '../../install/json-hooks.ts'
import { settingsIn } from '../../install/settings-file.ts'
import { claudeStyleProbe, type Setup, TIMEOUT_SECONDS } from '../../install/setup.ts'
import { CURSOR_EVENTS, host } from './adapter.ts'

/** Cursor's `hooks.json`. */
export const setup: Setup = {
  name: host.name,
  executable: 'cursor-agent',
  folder: ({ home }) => join(home, '.cursor'),
  wiring: {
    userFile: 'hooks.json',
    projectFiles: ['.cursor/hooks.json'],
    events: Object.keys(CURSOR_EVENTS),
    powershell: true,
    format: jsonHooks({
      flat: true,
      base: { version: 1 },
      handler: ({ event, command }) => ({
        command,
        timeout: TIMEOUT_SECONDS,
        ...(CURSOR_EVENTS[event] === 'PreToolUse' && { failClosed: true }),
      }),
    }),
    probe: claudeStyleProbe('preToolUse', 'Shell'),
  },

  findings: (_, installed) =>
    installed
      .filter(({ file }) => typeof settingsIn<{ version: unknown }>(file, parse).version !== 'number')
      .map(({ file }) =>
        fail(`${file} lacks the version of its format, so Cursor may ignore it`, 'Add "version": 1 to it.'),
      ),
}
