import { join, resolve } from 'node:path'
import source from '../../../integrations/pi/xiangxin-hook.ts' with { type: 'text' }
import { pluginFile } from '../../install/plugin-file.ts'
import { claudeStyleProbe, type Setup } from '../../install/setup.ts'
import { host } from './adapter.ts'

const EXTENSION = 'extensions/xiangxin-hook.ts'
const EVENTS = Object.keys(host.can)

/** pi's extension folder. */
export const setup: Setup = {
  name: host.name,
  executable: 'pi',
  testedWith: host.testedWith,
  folder: ({ env, home }) => resolve(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent')),
  wiring: {
    userFile: EXTENSION,
    projectFiles: [`.pi/${EXTENSION}`],
    events: EVENTS,
    // TypeScript takes the import for the module, rather than its text.
    format: pluginFile(String(source), EVENTS),
    probe: claudeStyleProbe('PreToolUse', 'bash'),
  },
}
