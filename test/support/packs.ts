import { evaluateRules } from '../../src/engine/evaluate.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import { diskContext } from '../../src/pipeline/context.ts'
import { groupsOf } from '../../src/rules/groups.ts'

const PLACE = { home: '/home/dev', root: '/home/dev/project', cwd: '/home/dev/project' }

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
