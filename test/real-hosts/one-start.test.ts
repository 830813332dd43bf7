import { readdirSync, renameSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claudeCode, OLDEST_CLAUDE_DIR } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import { countStarts } from './harness/starts.ts'

const AFTER = 'rules: [{event: PostToolUse, then: context, message: seen-afterwards}]'

describe.each([claudeCode, codex])('$name', ({ start, shell }) => {
  test('a call starts us once, until a rule needs its result', async () => {
    const agent = await start({})
    const starts = countStarts(agent)
    await agent.turn('Go.', shell('echo one'), shell('ls missing'), shell('echo three'))
    expect(starts().filter((event) => /Tool/.test(event))).toEqual(Array(3).fill('PreToolUse'))

    agent.write('.xiangxin/hooks.yaml', AFTER)
    expect((await agent.turn('Go on.', shell('echo four'))).told).toContain('seen-afterwards')
  })

  test("a subfolder's rule sees the result of a call that reaches there", async () => {
    const agent = await start({ files: { 'api/.xiangxin/hooks.yaml': AFTER, 'api/a.txt': 'a' } })
    const { heard } = await agent.turn('Go.', shell('echo one'), shell('cat api/a.txt'))
    expect(heard.map((text) => text.includes('seen-afterwards'))).toEqual([false, false, true])
  })

  test('a rule runs when no marker can be written', async () => {
    const agent = await start({})
    await agent.turn('Go.', shell('echo one'))
    expect(readdirSync(agent.path('~/.xiangxin/skip'))).toHaveLength(1)
    renameSync(agent.path('~/.xiangxin/skip'), agent.path('~/elsewhere'))
    agent.write('~/.xiangxin/skip', 'not a folder')
    agent.write('~/.xiangxin/hooks.yaml', AFTER)
    expect((await agent.turn('Go on.', shell('echo two'))).told).toContain('seen-afterwards')
  })
})

test.each([
  ['the pinned', undefined],
  ['the oldest', OLDEST_CLAUDE_DIR],
])('%s Claude Code runs a rule on results that arrives just before a call, on that call', async (_, release) => {
  const agent = await claudeCode.start({ release })
  expect(agent.read('~/.claude/settings.json')).not.toContain('PostToolUse')
  agent.model.pace = async () => void agent.write('.xiangxin/hooks.yaml', AFTER)
  const { told, shown } = await agent.turn('Go.', claudeCode.shell('echo one'))
  expect(told).toContain('seen-afterwards')
  expect(agent.read('~/.claude/settings.json')).toContain('PostToolUse')
  if (!release) expect(shown).toMatch(/was added to the hooks of claude-code.$/m)
})
