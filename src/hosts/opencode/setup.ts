import { join, resolve } from 'node:path'
// @ts-expect-error TypeScript takes this for the module, rather than its text.
import source from '../../../integrations/opencode/xiangxin-hook.ts' with { type: 'text' }
import { pluginFile } from '../../install/plugin-file.ts'
import type { Setup } from '../../install/setup.ts'
import { disabledByVariables } from '../../install/switches.ts'
import { host, OPENCODE_EVENTS } from './adapter.ts'

const PLUGIN = 'plugins/xiangxin-hook.ts'
const EVENTS = Object.keys(OPENCODE_EVENTS)

/** OpenCode's plugin folder. */
export const setup: Setup = {
  name: host.name,
  executable: 'opencode',
  testedWith: host.testedWith,
  folder: ({ env, home }) => resolve(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
  wiring: {
    userFile: PLUGIN,
    projectFiles: [`.opencode/${PLUGIN}`],
    events: EVENTS,
    format: pluginFile(source, EVENTS),
    probe: (command, cwd) => ({
      hook_event_name: 'tool.execute.before',
      cwd,
      input: { tool: 'bash' },
      output: { args: { command } },
    }),
  },

  findings: (machine) => disabledByVariables(machine, 'OPENCODE_PURE'),
}
