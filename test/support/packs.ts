import type { Fields } from '../../src/base/event.ts'
import type { Place } from '../../src/base/world.ts'
import { analyse } from '../../src/effects/analyse.ts'
import type { Effects } from '../../src/effects/effects.ts'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { realWorld } from '../../src/hook/world.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import { groupsOf } from '../../src/rules/load/groups.ts'

export const WORLD = realWorld({})
const PLACE = { home: '/home/dev', root: '/home/dev/project', cwd: '/home/dev/project' }

/** What a shell command, or another call, would do. */
export function effectsOf(call: string | Fields, place: Place = PLACE): Effects {
  const fields = typeof call === 'string' ? { tool_name: 'Bash', tool_input: { command: call } } : call
  return analyse({ hook_event_name: 'PreToolUse', ...fields }, place, WORLD)
}

/** Judges shell commands by built-in packs, in process and with no model. A command is only ever data. */
export async function packJudge(packs: string[]) {
  const disable = packs.includes('recommended') ? [] : [{ id: 'recommended' }]
  const layer = { config: { source: 'hooks.yaml', packs, disable, rules: [] } }
  const groups = await groupsOf([layer], { home: PLACE.home, loadPack: async () => undefined })
  const context = diskContext(PLACE, {})
  return (command: string) => {
    const event = { hook_event_name: 'PreToolUse', cwd: PLACE.cwd, tool_name: 'Bash', tool_input: { command } }
    return evaluateRules(withClaudeToolShape(event), groups, context)
  }
}
