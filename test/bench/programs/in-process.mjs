// Under Node: times the built library or dsh plugin on the cases given on stdin, and prints each decision's milliseconds.
import { readFileSync } from 'node:fs'

const cwd = process.cwd()

const JUDGES = {
  async library() {
    const { evaluate, parseConfig } = await import('@xiangxinai/agent-hooks')
    const config = parseConfig('packs: [recommended]')
    return async (command) =>
      (await evaluate({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd }, config))
        .action
  },
  async dsh() {
    const seams = {}
    const { apply } = await import('@xiangxinai/agent-hooks/dsh')
    apply({ on: (seam, listener) => Object.assign(seams, { [seam]: listener }), get: () => undefined })
    const agent = { session: { header: { version: 0, id: 'bench', cwd } } }
    return async (command, turn) => {
      const call = { name: 'bash', arguments: { command }, callId: `call-${turn}`, agent }
      return (await seams['tools/pre-execute'](call, async () => ({}))).kind
    }
  },
}

const judge = await JUDGES[process.argv[2]]()
const times = []
for (const [turn, { command, caught }] of JSON.parse(readFileSync(0, 'utf8')).entries()) {
  const start = performance.now()
  const action = await judge(command, turn)
  times.push(performance.now() - start)
  if (['ask', 'deny'].includes(action) !== caught) throw new Error(`${action} for ${command}`)
}
console.log(JSON.stringify(times))
