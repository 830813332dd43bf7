// Each host writes a conversation with a sub-agent, and `audit` reads it.
import { expect, test } from 'vitest'
import type { Audit } from '../../src/cli/audit/audit.ts'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import { must } from './harness/driver.ts'
import { CHILD_TASK } from './harness/model.ts'

const RULES = `rules:
  - {id: child, event: PreToolUse, runs: echo child-marker, then: deny, message: No.}
  - {id: notes, event: PreToolUse, writes: notes.md, then: ask, message: Sure?}
  - {id: mcp, event: PreToolUse, tools: mcp__demo__query, then: ask, message: Sure?}`

const HOSTS = [
  { ...claudeCode, query: { tool: 'mcp__demo__query', input: { sql: 'select 1' } }, wait: [] },
  {
    ...codex,
    query: codex.query('select 1'),
    wait: [{ tool: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 60_000 } }],
  },
]

test.each(HOSTS)('audit reads what $name wrote', async ({ name, start, shell, write, query, wait, ...host }) => {
  const files = { 'rules.yaml': RULES, 'a.txt': 'a\n' }
  const agent = await start({ files, mcp: true, guarded: true, user: 'accepts' })
  agent.model.child.script(shell('echo child-marker'))
  const reading = await agent.turn('Read.', shell('ls'), host.needsApproval("awk '{print $1}' a.txt"))
  await agent.turn('Go.', write(agent.path('notes.md'), 'x\n'), query, host.delegate(CHILD_TASK), ...wait)

  const audit: Audit = JSON.parse((await must(agent.run(['audit', '--json', '--config', 'rules.yaml']))).stdout)
  expect(audit.rules.map(({ rule, calls }) => `${rule} ${calls}`).sort()).toEqual(['child 1', 'mcp 1', 'notes 1'])
  expect(audit).toMatchObject({ conversations: { [name]: 1 }, unjudged: { calls: 0 }, skipped: { lines: 0 } })
  expect(reading.asked).toHaveLength(1)
  expect(audit.approve_readonly).toMatchObject({ approved: 2, prompted: 1, unknown: 0 })
})

test.each(HOSTS)('audit applies a profile in the turn whose prompt named it, in $name', async ({ start, shell }) => {
  const agent = await start({})
  await agent.turn('Review.\n[xiangxin: read-only]', shell('touch refused'))
  await agent.turn('Go on.', shell('touch made'))
  expect(['refused', 'made'].filter(agent.has)).toEqual(['made'])
  const audit: Audit = JSON.parse((await must(agent.run(['audit', '--json']))).stdout)
  expect([audit.calls, audit.rules.map(({ calls }) => calls)]).toEqual([2, [1]])
})
