import { rmSync } from 'node:fs'
import type { Fields } from '../../src/base/event.ts'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import { groupsOf } from '../../src/rules/load/groups.ts'
import { machine } from '../support/machine.ts'
import { commitAll, type Files, git } from '../unsaved/repository.ts'

/** Whether the git on PATH is at least this version 2. */
export const hasGit = (minor: number): boolean => Number(git('.', 'version').split('.')[1]) >= minor

/**
 * A real repository, whose calls are judged in process and outside any conversation. So all unsaved work is somebody
 * else's. A call is only ever data.
 */
export function checkout(committed: Files = {}, { packs = [] as string[], init = [] as string[] } = {}) {
  const box = machine()
  rmSync(box.path('.git'), { recursive: true })
  commitAll(box.project, { 'src/a.js': '1\n', 'src/b.js': '2\n', ...committed }, ...init)
  const layer = { config: { source: 'hooks.yaml', packs: ['recommended', ...packs], disable: [], rules: [] } }
  const groups = groupsOf([layer], { home: box.home, loadPack: async () => undefined })

  /** The rules that stop a call, or `pass`. */
  async function stops(call: string | Fields, folder = '.', env = {}): Promise<string> {
    const cwd = box.path(folder)
    const fields = typeof call === 'string' ? { tool_name: 'Bash', tool_input: { command: call } } : call
    const event = withClaudeToolShape({ hook_event_name: 'PreToolUse', cwd, ...fields })
    const context = diskContext({ home: box.home, root: cwd, cwd }, { ...box.env, ...env })
    const { fired } = await evaluateRules(event, await groups, context)
    return fired.map(({ rule }) => rule).join() || 'pass'
  }

  function run(...commands: string[]): void {
    for (const command of commands) git(box.project, ...command.split(' '))
  }

  function commit(name: string, text: string): void {
    box.write(name, text)
    run(`add ${name}`, `commit -qm ${name}`)
  }
  return { ...box, stops, git: run, commit }
}
