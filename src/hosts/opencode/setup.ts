import { join, resolve } from 'node:path'
// @ts-expect-error TypeScript takes this for the module, rather than its text.
import source from '../../../integrations/opencode/xiangxin-hook.ts' with { type: 'text' }
import { Failure } from '../../base/failure.ts'
import { attempt } from '../../base/files.ts'
import type { HookFormat, Setup } from '../../install/setup.ts'
import { disabledByVariables } from '../../install/switches.ts'
import { host, OPENCODE_EVENTS } from './adapter.ts'

const PLUGIN = 'plugins/xiangxin-hook.ts'
const COMMAND = /^const COMMAND = (.*)$/m

const pluginFor = (command: string): string =>
  source.replace(COMMAND, () => `const COMMAND = ${JSON.stringify(command)}`)

/** The whole file is ours, and stands for a hook on every event. */
const format: HookFormat = {
  list(text) {
    if (!text) return []
    const literal = COMMAND.exec(text)?.[1]
    if (!literal) throw new Failure('it is not a plugin of ours')
    const command: string = attempt(() => JSON.parse(literal)) ?? literal.slice(1, -1)
    // One that was edited, or is from another version, may not cover every call: `doctor` fails it and `install` renews it.
    const partial = text.replaceAll('\r\n', '\n') !== pluginFor(command) && { matcher: 'unknown' }
    return Object.keys(OPENCODE_EVENTS).map((event) => ({ event, command, ...partial }))
  },
  edit: (_text, _drop, [hook]) => (hook ? pluginFor(hook.command) : ''),
}

/** OpenCode's plugin folder. */
export const setup: Setup = {
  name: host.name,
  executable: 'opencode',
  minVersion: host.testedWith,
  folder: ({ env, home }) => resolve(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
  wiring: {
    userFile: PLUGIN,
    projectFiles: [`.opencode/${PLUGIN}`],
    events: Object.keys(OPENCODE_EVENTS),
    format,
    probe: (command, cwd) => ({
      hook_event_name: 'tool.execute.before',
      cwd,
      input: { tool: 'bash' },
      output: { args: { command } },
    }),
  },

  findings: (machine) => disabledByVariables(machine, 'OPENCODE_PURE'),
}
