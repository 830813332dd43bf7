import type { Fields } from '../../src/base/event.ts'
import type { Place } from '../../src/base/world.ts'
import { analyse } from '../../src/calls/analyse.ts'
import type { Effects } from '../../src/calls/effects.ts'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { realWorld } from '../../src/hook/world.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import { groupsOf } from '../../src/rules/load/groups.ts'

export const WORLD = realWorld({})
const PLACE = { home: '/home/dev', root: '/home/dev/project', cwd: '/home/dev/project' }

const fieldsOf = (call: string | Fields): Fields =>
  typeof call === 'string' ? { tool_name: 'Bash', tool_input: { command: call } } : call

/** What a shell command, or another call, would do. */
export function effectsOf(call: string | Fields, place: Place = PLACE): Effects {
  return analyse({ hook_event_name: 'PreToolUse', ...fieldsOf(call) }, place, WORLD)
}

/** Judges calls by built-in packs, in process and with no model. A command is only ever data. */
export async function packJudge(packs: string[]) {
  const disable = packs.includes('recommended') ? [] : [{ id: 'recommended' }]
  const layer = { config: { source: 'hooks.yaml', packs, disable, rules: [] } }
  const groups = await groupsOf([layer], { home: PLACE.home, loadPack: async () => undefined })
  return (call: string | Fields, cwd = PLACE.cwd) => {
    const event = withClaudeToolShape({ hook_event_name: 'PreToolUse', cwd, ...fieldsOf(call) })
    return evaluateRules(event, groups, diskContext({ ...PLACE, cwd }, {}))
  }
}
