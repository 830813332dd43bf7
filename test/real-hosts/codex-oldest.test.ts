import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { setup } from '../../src/hosts/codex/setup.ts'
import { installedBinary } from '../support/installed.ts'
import { BINARY } from '../support/machine.ts'
import { OLDEST_CODEX_DIR, oldestCodex } from './harness/codex.ts'
import { must } from './harness/driver.ts'

const { start, shell, write, query, needsApproval } = oldestCodex

test('the oldest Codex that we support obeys each kind of rule, and doctor is content', async () => {
  const agent = await start({
    mcp: true,
    rules: `rules:
      - {event: PreToolUse, runs: touch denied, then: deny, message: by-deny}
      - {event: PreToolUse, runs: touch asked, then: ask, message: by-ask}
      - {event: PreToolUse, writes: frozen/**, then: deny, message: by-patch}
      - {event: PreToolUse, tools: mcp__demo__query, then: deny, message: by-mcp}
      - {event: PreToolUse, runs: touch old, then: rewrite, input: {command: touch new}}
      - {event: PreToolUse, runs: touch noted, then: context, message: by-before}
      - {event: PostToolUse, runs: touch noted, then: context, message: by-after}
      - {event: PostToolUse, when: call.output matches "HIDDEN", then: replace, message: by-replace}
      - {event: UserPromptSubmit, then: context, message: by-prompt}
      - {event: Stop, then: deny, message: by-stop}`,
  })
  const touches = ['denied', 'asked', 'old', 'noted'].map((name) => shell(`touch ${name}`))
  const { told } = await agent.turn(
    'Go.',
    ...touches,
    write('frozen/a', 'x'),
    { ...query('drop'), namespace: 'mcp__demo__' },
    shell('printf HID%s DEN'),
  )
  expect(['denied', 'asked', 'old', 'new', 'noted', 'frozen/a', 'queries.log'].filter(agent.has)).toEqual([
    'new',
    'noted',
  ])
  for (const rule of 'deny ask patch mcp before after replace prompt stop'.split(' '))
    expect(told).toContain(`by-${rule}`)
  expect(told).not.toContain('HIDDEN')

  const env = { PATH: `${OLDEST_CODEX_DIR}:${agent.env.PATH}` }
  const { stdout } = await must(agent.exec(BINARY, ['doctor', 'codex'], { env }))
  expect(stdout).toContain(`codex is version ${setup.minVersion}`)
})

test('it takes an approval from a PermissionRequest rule', async () => {
  const rules = 'rules: [{event: PermissionRequest, runs: touch approved, then: allow}]'
  const agent = await start({ rules, guarded: true, user: 'refuses' })
  const { asked } = await agent.turn('Go.', needsApproval('touch approved'), needsApproval('touch other'))
  expect([asked.length, ['approved', 'other'].filter(agent.has)]).toEqual([1, ['approved']])
})

test('it stops tool calls once the binary is gone, and Stop does not loop', async () => {
  const agent = await start({})
  rmSync(installedBinary(agent))
  await expect(agent.turn('Go.', shell('touch unguarded'))).rejects.toThrow('HOOK FAILED')
  expect([agent.has('unguarded'), agent.model.heard.length]).toEqual([false, 2])
})
