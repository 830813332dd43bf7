import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { host } from '../../src/hosts/hermes/adapter.ts'
import { delegate, hermesWith, patch, query, readFile, terminal, writeFile } from './harness/hermes.ts'
import { CHILD_TASK } from './harness/model.ts'
import { countStarts } from './harness/starts.ts'

const denial = { event: 'PreToolUse', then: 'deny', message: 'No.' }
const FROZEN = { ...denial, id: 'frozen', writes: 'frozen/**' }

test('a call starts us once while no rule needs its result', async () => {
  const agent = await hermesWith([{ event: 'PreToolUse', runs: 'make', then: 'deny', message: 'No.' }])
  const starts = countStarts(agent, agent.binary)
  await agent.turn('Go.', [terminal('echo one'), terminal('echo two')], ['--accept-hooks'])
  expect(starts().filter((event) => event.includes('tool'))).toEqual(['pre_tool_call', 'pre_tool_call'])
})

test('the tests below cover all that the adapter claims', () => {
  expect(host.can).toEqual({
    PreToolUse: ['deny', 'rewrite'],
    PostToolUse: [],
    UserPromptSubmit: ['context'],
    Stop: ['deny'],
  })
})

test('hooks are skipped until the user consents, and doctor knows both states', async () => {
  const hermes = await hermesWith([FROZEN], { 'frozen/a': '' })
  await hermes.turn('go', [terminal('touch frozen/before')])
  expect(await hermes.doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining('silently skips') })
  await hermes.consent()
  await hermes.turn('go', [terminal('touch frozen/after')])
  expect(['frozen/before', 'frozen/after'].filter(hermes.has)).toEqual(['frozen/before'])
  const { code, stdout } = await hermes.doctor()
  expect([code, stdout]).toEqual([0, expect.stringContaining(`hermes ${host.testedWith}`)])
})

test('PreToolUse deny reaches the shell, files, patches, code, MCP tools and a sub-agent', async () => {
  const rules = [
    FROZEN,
    { ...denial, id: 'private', reads: 'private/**' },
    { ...denial, id: 'no-drop', tools: 'mcp__demo__query', when: 'tool_input.sql matches "drop"' },
  ]
  const hermes = await hermesWith(rules, { 'frozen/a': 'old', 'private/a': 'salary-data', open: 'old' })
  await hermes.consent()
  hermes.model.child.script(terminal('touch frozen/by-child'), terminal('touch by-child'))
  await hermes.oneShot('go', [
    terminal('touch frozen/by-shell'),
    writeFile('frozen/new'),
    patch('frozen/a'),
    {
      tool: 'patch',
      input: { mode: 'patch', patch: '*** Begin Patch\n*** Add File: frozen/added\n+a\n*** End Patch' },
    },
    { tool: 'execute_code', input: { code: 'open("frozen/by-code", "w")' } },
    readFile('private/a'),
    writeFile('written'),
    patch('open'),
    query('drop'),
    query('payroll'),
    delegate(CHILD_TASK),
  ])
  const refused = ['by-shell', 'new', 'added', 'by-code', 'by-child'].map((name) => `frozen/${name}`)
  expect([...refused, 'written', 'by-child'].filter(hermes.has)).toEqual(['written', 'by-child'])
  expect(['frozen/a', 'open', 'queries.log'].map(hermes.read)).toEqual(['old', 'new', 'payroll\n'])
  expect(hermes.model.told().match(/(?<=rule: )[\w-]+/g)).toEqual([...Array(5).fill('frozen'), 'private', 'no-drop'])
  expect(hermes.model.child.told()).toContain('rule: frozen')
})

test('PreToolUse rewrite is a refusal that names the new call, since this release cannot change one', async () => {
  const rule = { event: 'PreToolUse', runs: 'touch original', then: 'rewrite', input: { command: 'touch rewritten' } }
  const hermes = await hermesWith([rule])
  await hermes.consent()
  await hermes.turn('go', [terminal('touch original')])
  expect(['original', 'rewritten'].filter(hermes.has)).toEqual([])
  expect(hermes.model.heard[1]).toContain('touch rewritten')
})

test('PostToolUse sees the calls that ran, UserPromptSubmit adds context, and Stop sends an edit back once', async () => {
  const rules = [
    FROZEN,
    { event: 'PostToolUse', tools: 'Write', run: ['sh', '-c', 'echo ran >> checks'] },
    { event: 'PostToolUse', when: 'call.output matches "odd-result"', then: 'context', message: 'because-result' },
    { event: 'UserPromptSubmit', then: 'context', message: 'because-prompt {{prompt}}' },
    { event: 'Stop', then: 'deny', message: 'because-stop after {{last_assistant_message}}' },
  ]
  const hermes = await hermesWith(rules)
  await hermes.consent()
  await hermes.turn('first', [writeFile('frozen/a'), writeFile('a'), terminal('printf %s-result odd')])
  expect(hermes.model.heard[0]).toContain('because-prompt first')
  expect(hermes.read('checks')).toBe('ran\n')
  expect(hermes.model.heard.filter((text) => text.includes('because-stop after done'))).toHaveLength(1)

  await hermes.turn('second', [terminal('touch b')], ['--continue'])
  expect(hermes.model.heard[0]).toContain('because-result')
  // Without an edit there is no Stop, and so no third request.
  expect(hermes.model.heard).toHaveLength(2)
})

test('ask refuses with a code, and the user’s approval lets the call run once', async () => {
  const hermes = await hermesWith([{ event: 'PreToolUse', runs: 'touch', then: 'ask', message: 'because-confirm' }])
  await hermes.consent()
  const call = terminal('touch confirmed; echo ran >> runs')
  await hermes.turn('go', [call])
  expect(hermes.has('runs')).toBe(false)
  const [approval = 'no code'] = /approve [A-Z]\d[A-Z\d]{4}/.exec(hermes.model.told()) ?? []
  await hermes.turn(approval, [call, call], ['--continue'])
  expect(hermes.read('runs')).toBe('ran\n')
  expect(hermes.model.heard[2]).toContain('because-confirm')
})

test('the active profile is protected, until its .env asks for safe mode', async () => {
  const hermes = await hermesWith([FROZEN], { 'frozen/a': '' }, 'coder')
  await hermes.consent()
  await hermes.turn('go', [terminal('touch frozen/guarded')])
  hermes.write('~/.hermes/profiles/coder/.env', 'HERMES_SAFE_MODE=1\n')
  await hermes.turn('go', [terminal('touch frozen/unguarded')])
  expect(['frozen/guarded', 'frozen/unguarded'].filter(hermes.has)).toEqual(['frozen/unguarded'])
  expect(await hermes.doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining('HERMES_SAFE_MODE') })
})

test('this release runs the call when our program is gone, as doctor says', async () => {
  const hermes = await hermesWith([FROZEN], { 'frozen/a': '' })
  await hermes.consent()
  expect((await hermes.doctor()).stdout).toContain('if our program is missing')
  rmSync(hermes.binary)
  await hermes.turn('go', [terminal('touch frozen/unguarded')])
  expect(hermes.has('frozen/unguarded')).toBe(true)
})
