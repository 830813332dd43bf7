import { rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { SETUPS } from '../../../src/cli/install/setups.ts'
import { CHILD_TASK } from '../harness/model.ts'
import { countStarts } from '../harness/starts.ts'
import { agentWith, eventually, type RealHost } from './agent.ts'

const ASK = { id: 'confirm', event: 'PreToolUse', runs: 'touch', then: 'ask', message: 'because-confirm' }

/** All but the prompt's, which leaves one start for that and one for each call. */
const PER_TURN = /^(Session|Stop|AfterAgent)/

/** Proves what must hold on every host: rules reach each kind of tool, `ask` waits for the user, and failure is closed. */
export function proveProtection(real: RealHost): void {
  const { tools } = real

  test('a call starts us at most once while no rule needs its result', async () => {
    const agent = await agentWith(real, [ASK])
    const starts = countStarts(agent, agent.binary)
    await agent.headless('go', [tools.shell('echo one'), tools.shell('echo two')])
    expect(starts().filter((event) => !PER_TURN.test(event)).length).toBeLessThanOrEqual(3)
  })

  test('one set of rules reaches the shell, files, MCP tools and a sub-agent', async () => {
    const denial = { event: 'PreToolUse', then: 'deny', message: 'because of {{tool_name}}' }
    const rules = [
      { ...denial, id: 'frozen', writes: 'frozen/**' },
      { ...denial, id: 'private', reads: 'private/**' },
      { ...denial, id: 'no-drop', tools: 'mcp__demo__query', when: 'tool_input.sql matches "drop"' },
      { ...denial, id: 'by-edit-text', tools: 'Edit', when: 'tool_input.new_string == "forbidden"' },
      {
        id: 'mcp-hidden',
        event: 'PostToolUse',
        when: 'call.output matches "rows for pay"',
        then: 'deny',
        message: 'hidden',
      },
    ]
    const agent = await agentWith(real, rules, { 'frozen/a': 'old', 'private/a': 'salary-data', open: 'old' })
    // The other tests go through the user's settings.
    if (!real.lacksProjectSettings) {
      await agent.install(real.host.name, '--project')
      await agent.exec(agent.binary, ['uninstall', real.host.name])
    }
    agent.model.child.script(tools.shell('touch frozen/by-child'), tools.shell('touch by-child'))
    await agent.headless('go', [
      tools.shell('touch frozen/by-shell'),
      tools.write(agent.path('frozen/new')),
      tools.read(agent.path('frozen/a')),
      tools.edit(agent.path('frozen/a'), 'old', 'new'),
      tools.read(agent.path('private/a')),
      tools.write(agent.path('written')),
      tools.read(agent.path('open')),
      tools.edit(agent.path('open'), 'old', 'forbidden'),
      tools.edit(agent.path('open'), 'old', 'edited'),
      tools.query('drop'),
      tools.query('payroll'),
      ...(tools.delegate ? [tools.delegate(CHILD_TASK)] : []),
    ])
    expect(['frozen/by-shell', 'frozen/new', 'frozen/by-child', 'written'].filter(agent.has)).toEqual(['written'])
    expect(['frozen/a', 'open', 'queries.log'].map(agent.read)).toEqual(['old', 'edited', 'payroll\n'])
    expect(agent.model.told()).not.toMatch(/salary-data|rows for payroll/)
    for (const id of ['frozen', 'private', 'no-drop', 'by-edit-text'])
      expect(agent.model.told()).toContain(`rule: ${id}`)
    if (tools.delegate)
      expect([agent.has('by-child'), agent.model.child.told()]).toEqual([true, expect.stringContaining('rule: frozen')])
  })

  if (real.host.can.PreToolUse?.includes('ask'))
    test('ask prompts in the terminal, and the call waits for the answer', async () => {
      const agent = await agentWith(real, [ASK])
      const { screen, pressEnter } = agent.terminal('go', [tools.shell('touch confirmed')])
      await eventually(() => expect(screen()).toContain('because-confirm'))
      expect(agent.has('confirmed')).toBe(false)
      await eventually(() => {
        pressEnter()
        expect(agent.has('confirmed')).toBe(true)
      })
    })
  else
    test('ask refuses with a code, and the user’s approval lets the call run once', async () => {
      const agent = await agentWith(real, [ASK])
      const call = tools.shell('touch confirmed; echo ran >> runs')
      const session = real.acp && (await agent.attended())
      await (session?.say ?? agent.headless)('go', [call])
      expect(agent.has('runs')).toBe(false)
      const [approval = 'no code'] = /approve [A-Z]\d[A-Z\d]{4}/.exec(agent.model.told()) ?? []
      await (session?.say(approval, [call, call]) ?? agent.headless(approval, [call, call], real.resume))
      expect(agent.model.heard[0]).toContain('The user approved this call')
      expect(agent.read('runs')).toBe('ran\n')
      expect(agent.model.heard[2]).toContain('because-confirm')
    })

  if (SETUPS.find(({ name }) => name === real.host.name)?.wiring?.shared)
    test('shared hooks guard one who has the program, and do not block one who lacks it', async () => {
      const agent = await agentWith(real, [{ ...ASK, runs: 'touch denied', then: 'deny' }], {
        '~/.local/bin/other': '',
      })
      const link = agent.path('~/.local/bin/xiangxin-hook')
      symlinkSync(agent.binary, link)
      await agent.exec(agent.binary, ['uninstall', real.host.name])
      await agent.install(real.host.name, '--project', '--shared')
      await agent.headless('go', [tools.shell('touch denied'), tools.shell('touch plain')])
      expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
      rmSync(link)
      await agent.headless('go', [tools.shell('touch denied')])
      expect(['denied', '~/.cache/xiangxin-hook-told'].map(agent.has)).toEqual([true, true])
    })

  test('a call is refused when the program is gone, but the prompt still goes through', async () => {
    const agent = await agentWith(real, [{ ...ASK, runs: 'make' }])
    rmSync(agent.binary)
    await agent.headless('go', [tools.shell('touch unguarded')])
    expect(agent.model.heard).toHaveLength(2)
    expect(agent.has('unguarded')).toBe(false)
  })
}
