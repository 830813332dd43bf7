import type { Fields } from '../../src/base/event.ts'
import type { Place } from '../../src/base/world.ts'
import { analyse } from '../../src/calls/analyse.ts'
import type { Effects } from '../../src/calls/effects.ts'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import type { Loss } from '../../src/losses/loss.ts'
import { groupsOf } from '../../src/rules/load/groups.ts'
import { madeUpWorld } from './disk.ts'

export const WORLD = madeUpWorld()
const PLACE = { home: '/home/dev', root: '/home/dev/project', cwd: '/home/dev/project' }

const fieldsOf = (call: string | Fields): Fields =>
  typeof call === 'string' ? { tool_name: 'Bash', tool_input: { command: call } } : call

/** What a shell command, or another call, would do. The disk is a made-up one, unless `world` says otherwise. */
export function effectsOf(call: string | Fields, place: Place = PLACE, world = WORLD): Effects {
  return analyse({ hook_event_name: 'PreToolUse', ...fieldsOf(call) }, place, world)
}

/** The made-up disk holds no unsaved file. The project is not on it, so what git or a search would lose is not known. */
const lossesOf = ({ changes = [] }: Effects): Loss[] =>
  changes.map((change) => ({
    of: change.kind === 'git' ? change.command : change.path,
    isUnknown: change.kind === 'git' || change.uncertain || (change.kind !== 'prune' && change.path.includes('/**')),
    unsaved: [],
    atRisk: [],
    commits: 0,
    stashes: 0,
  }))

/** Judges calls by built-in packs, in process, with no model and on a made-up disk. A command is only ever data. */
export async function packJudge(packs: string[]) {
  const disable = packs.includes('recommended') ? [] : [{ id: 'recommended' }]
  const layer = { config: { source: 'hooks.yaml', packs, disable, rules: [] } }
  const groups = await groupsOf([layer], { home: PLACE.home, loadPack: async () => undefined })
  return (call: string | Fields, cwd = PLACE.cwd) => {
    const event = withClaudeToolShape({ hook_event_name: 'PreToolUse', cwd, ...fieldsOf(call) })
    const real = diskContext({ ...PLACE, cwd }, {})
    return evaluateRules(event, groups, {
      ...real,
      world: WORLD,
      effects: (call) => analyse(call, real.place, WORLD),
      losses: lossesOf,
    })
  }
}
