import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import type { HookFormat } from './setup.ts'

const COMMAND = /^const COMMAND = (.*)$/m

/** A plugin that runs our command. The whole file is ours, and stands for a hook on each of the events. */
export function pluginFile(source: string, events: string[]): HookFormat {
  const pluginFor = (command: string) => source.replace(COMMAND, () => `const COMMAND = ${JSON.stringify(command)}`)
  return {
    list(text) {
      if (!text) return []
      const literal = COMMAND.exec(text)?.[1]
      if (!literal) throw new Failure('it is not a plugin of ours')
      const command: string = attempt(() => JSON.parse(literal)) ?? literal.slice(1, -1)
      // One that was edited, or is from another version, may not cover every call: `doctor` fails it and `install` renews it.
      const partial = text.replaceAll('\r\n', '\n') !== pluginFor(command) && { matcher: 'unknown' }
      return events.map((event) => ({ event, command, ...partial }))
    },
    edit: (_text, _drop, [hook]) => (hook ? pluginFor(hook.command) : ''),
  }
}
