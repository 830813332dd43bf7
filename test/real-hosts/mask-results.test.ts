// The mask-results pack, and the rule keys that change what a host does, in real hosts.
import { describe, expect, test } from 'vitest'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import type { Driver } from './harness/driver.ts'

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`
const NOTES = `port: 3000\nkey: ${TOKEN}\nend: here\n`
const MASKED = NOTES.replace(TOKEN, '[REDACTED:github-token]')
const OPTIONS = { rules: '{packs: [mask-results], disable: [secrets]}', files: { 'notes.txt': NOTES } }

describe.each<Driver>([claudeCode, codex])('$name', ({ start, shell, write }) => {
  test('the model gets the output without its secret, and cannot put the placeholder in its place', async () => {
    const agent = await start(OPTIONS)
    const { heard, told } = await agent.turn(
      'Go.',
      shell('cat notes.txt'),
      shell(`printf '%s' '${MASKED}' > notes.txt`),
      write(agent.path('copy.txt'), MASKED),
    )
    expect(heard[1]).toMatch(/port: 3000.*\[REDACTED:github-token\].*end: here/s)
    expect(told).not.toContain(TOKEN)
    expect(heard[2]).toContain('mask-write-back')
    expect(heard[3]).toContain('mask-write-back')
    expect(agent.read('notes.txt')).toBe(NOTES)
    expect(agent.has('copy.txt')).toBe(false)
  })

  test('with changes one command of a line, and adds sees what is new after the tool', async () => {
    const rules = `rules:
  - {event: PreToolUse, runs: touch ^old, with: touch 'new one', then: rewrite}
  - {event: PostToolUse, adds: TODO, then: context, message: "A TODO is new in {{call.matched | relative}}."}`
    const agent = await start({ rules, files: { 'a.txt': 'TODO one\n' } })
    const { heard } = await agent.turn(
      'Go.',
      shell('touch first && touch old && touch last'),
      shell("printf 'TODO one\\nmore\\n' > a.txt"),
      shell("printf 'TODO one\\nTODO two\\n' > a.txt"),
    )
    expect(['first', 'old', 'new one', 'last'].map(agent.has)).toEqual([true, false, true, true])
    expect(heard[2]).not.toContain('A TODO is new')
    expect(heard[3]).toContain('A TODO is new in a.txt.')
  })
})

test('Codex masks the output of a command that fails', async () => {
  const { told } = await (await codex.start(OPTIONS)).turn('Go.', codex.shell('cat notes.txt; false'))
  expect(told).toContain('[REDACTED:github-token]')
  expect(told).not.toContain(TOKEN)
})

test('Claude Code cannot mask the output of a command that fails, so the user is told', async () => {
  const agent = await claudeCode.start(OPTIONS)
  const { shown } = await agent.turn('Go.', claudeCode.shell('cat notes.txt; false'))
  expect(shown).toContain('no way to hold back')
})

test("Claude Code's own tools: a masked file can still be edited, and keeps its secret", async () => {
  const agent = await claudeCode.start({ ...OPTIONS, mcp: true, args: ['--tools', 'Bash,Read,Grep,Edit,Write'] })
  const file_path = agent.path('notes.txt')
  const { heard, told } = await agent.turn(
    'Go.',
    { tool: 'Read', input: { file_path } },
    { tool: 'Grep', input: { pattern: 'key', output_mode: 'content' } },
    { tool: 'Edit', input: { file_path, old_string: '3000', new_string: '4000' } },
    { tool: 'mcp__demo__query', input: { sql: `select '${TOKEN}'` } },
  )
  for (const at of [1, 2, 4]) expect.soft(heard[at]).toContain('[REDACTED:github-token]')
  expect(heard.slice(1, 4).join()).not.toContain(TOKEN)
  expect(told).not.toContain('mask-write-back')
  expect(agent.read('notes.txt')).toBe(NOTES.replace('3000', '4000'))
})
