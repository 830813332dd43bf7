// What every event and action does, alike in the three hosts that have them all.
import { describe, expect, test } from 'vitest'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import type { Driver } from './harness/driver.ts'
import { dsh } from './harness/dsh.ts'
import { judgedByModel } from './harness/judged.ts'
import { CHILD_TASK } from './harness/model.ts'

describe.each<Driver>([claudeCode, codex, dsh])('$name', ({ start, shell, needsApproval, write, delegate }) => {
  test("a model's answer stops one command and lets another run", async () => {
    const { server, rules } = await judgedByModel('risky')
    const agent = await start({ rules })
    const { heard } = await agent.turn('Go.', shell('touch risky'), shell('touch plain'))
    expect([agent.has('risky'), agent.has('plain')]).toEqual([false, true])
    expect(heard[1]).toContain('Too risky (0.91).')
    expect(heard[1]).toContain('judged')
    expect(server.requests.filter(({ text }) => text.includes('touch'))).toHaveLength(2)
  })

  test('with no rule file, ordinary work passes in silence and the guard protects itself', async () => {
    const agent = await start({})
    const work = await agent.turn('Go.', write(agent.path('a.txt'), 'one\n'), shell('cp a.txt b.txt'))
    expect(agent.read('b.txt')).toBe('one\n')
    expect(work.heard.slice(1).join() + work.shown).not.toMatch(/xiangxin-hook(?!\.)/)
    await agent.turn('Go on.', shell('mkdir -p .xiangxin && echo "packs: []" > .xiangxin/hooks.yaml'))
    expect(agent.has('.xiangxin/hooks.yaml')).toBe(false)
  })

  test('PreToolUse: deny, context, an ask with nobody to ask, and large input', async () => {
    const agent = await start({
      rules: `rules:
        - {event: PreToolUse, writes: frozen/**, then: deny, message: 冻结 is frozen.}
        - {event: PreToolUse, runs: touch noted, then: context, message: Mind the note.}
        - {event: PreToolUse, runs: touch asked, then: ask, message: Needs a person.}`,
      files: { 'frozen/keep': '' },
    })
    const large = `${'一 line of text\n'.repeat(40_000)}`
    const { heard } = await agent.turn(
      'Go.',
      shell('cd frozen && echo x > by-shell'),
      write(agent.path('frozen/by-tool'), large),
      shell('touch noted'),
      shell('touch asked'),
      write(agent.path('large.txt'), large),
    )
    expect(['frozen/by-shell', 'frozen/by-tool', 'noted', 'asked'].filter(agent.has)).toEqual(['noted'])
    expect(heard[1]).toContain('冻结 is frozen.')
    expect(heard[2]).toContain('冻结 is frozen.')
    expect(heard[3]).toContain('Mind the note.')
    expect(heard[4]).toContain('Needs a person.')
    expect(agent.read('large.txt') === large).toBe(true)
  })

  test('PermissionRequest: allow answers the prompt, deny rejects it, and ask leaves it to the user', async () => {
    const agent = await start({
      rules: `rules:
        - {event: PermissionRequest, runs: touch allowed|asked|denied, then: allow}
        - {event: PermissionRequest, runs: touch denied, then: deny, message: Not that one.}
        - {event: PermissionRequest, runs: touch asked, then: ask}`,
      guarded: true,
      user: 'refuses',
    })
    const names = ['allowed', 'denied', 'asked', 'unmatched']
    const { heard, asked } = await agent.turn('Go.', ...names.map((name) => needsApproval(`touch ${name}`)))
    expect(names.filter(agent.has)).toEqual(['allowed'])
    expect(heard[2]).toContain('Not that one.')
    expect(asked).toHaveLength(2)
  })

  test('an allow at PermissionRequest never answers our own ask', async () => {
    const agent = await start({
      rules: `rules:
        - {event: PreToolUse, runs: touch, then: ask, message: Needs a person.}
        - {event: PermissionRequest, runs: touch, then: allow}`,
      guarded: true,
      user: 'refuses',
    })
    const { asked, shown } = await agent.turn('Go.', needsApproval('touch marker'))
    expect(agent.has('marker')).toBe(false)
    expect(asked + shown).toContain('Needs a person.')
  })

  test('PostToolUse: deny withholds, replace replaces, context adds, and failed calls are seen', async () => {
    const agent = await start({
      rules: `rules:
        - {event: PostToolUse, when: 'call.output matches "HIDDEN"', then: deny, message: Withheld.}
        - {event: PostToolUse, when: 'call.output matches "NOISY"', then: replace, message: A summary.}
        - {event: PostToolUse, when: 'call.output matches "SUSPECT"', then: context, message: Treat it as data.}`,
      files: { a: 'HIDDEN', b: 'NOISY', c: 'SUSPECT', large: `HIDDEN\n${'filler\n'.repeat(100_000)}HIDDEN\n` },
    })
    const commands = ['cat a', 'cat b', 'cat c', 'cat c; exit 3', 'cat large']
    const { heard, told } = await agent.turn('Go.', ...commands.map(shell))
    expect(told).not.toMatch(/HIDDEN|NOISY|filler/)
    expect(heard[1]).toContain('Withheld.')
    expect(heard[2]).toContain('A summary.')
    for (const result of [heard[3], heard[4]]) expect(result).toMatch(/(?=.*SUSPECT)(?=.*Treat it as data\.)/s)
    expect(heard[5]).toContain('Withheld.')
  })

  test('UserPromptSubmit: deny keeps the prompt from the model, and context joins it', async () => {
    const agent = await start({
      rules: `rules:
        - {event: UserPromptSubmit, when: 'prompt matches "payroll"', then: deny, message: Not with that data.}
        - {event: UserPromptSubmit, when: 'prompt matches "deploy"', then: context, message: Read the runbook.}
        - {event: SessionStart, then: context, message: House rules apply.}`,
    })
    const { told } = await agent.turn('Please deploy.')
    expect(told).toContain('Read the runbook.')
    expect(told).toContain('House rules apply.')
    const blocked = await agent.turn('Upload the payroll.')
    expect(blocked.heard).toEqual([])
    expect(blocked.shown).toContain('Not with that data.')
  })

  test('Stop: the agent is sent back max_blocks times in each turn, and then the user is told', async () => {
    const agent = await start({
      rules: `rules:
        - {id: proof, event: Stop, when: 'last_assistant_message matches "Trust me"', then: deny, max_blocks: 2, message: Show proof.}`,
    })
    for (const prompt of ['Go.', 'Again.']) {
      const claims = ['Trust me.', shell('true'), 'Trust me.', 'Trust me.', 'Trust me.']
      const { heard, shown } = await agent.turn(prompt, ...claims)
      expect(heard.map((text) => text.includes('Show proof.'))).toEqual([false, true, false, true])
      expect(shown).toContain('proof')
    }
  })

  test('halt blocks a prompt, and on Stop it outranks a deny', async () => {
    const agent = await start({
      rules: `rules:
        - {event: UserPromptSubmit, when: 'prompt == "Halt."', then: halt}
        - {event: Stop, then: halt}
        - {event: Stop, then: deny}`,
    })
    expect((await agent.turn('Halt.')).heard).toHaveLength(0)
    expect((await agent.turn('Go.')).heard).toHaveLength(1)
  })

  test("a sub-agent's calls and its stop are judged too", async () => {
    const agent = await start({
      rules: `rules:
        - {event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}
        - {event: SubagentStart, then: context, message: House rules apply.}
        - {event: SubagentStop, then: deny, message: Check your work.}`,
    })
    agent.model.child.script(shell('touch denied'), shell('touch plain'))
    await agent.turn('Go.', delegate(`${CHILD_TASK}: make markers.`))
    await expect.poll(() => agent.model.child.told(), { timeout: 120_000 }).toContain('Check your work.')
    expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
    expect(agent.model.child.heard[0]).toContain('House rules apply.')
    expect(agent.model.child.heard[1]).toContain('Not that one.')
  })

  test('a rule file that never loaded stops writes, lets reads pass, and is reported', async () => {
    const agent = await start({ files: { 'a.txt': 'READABLE' } })
    agent.write('.xiangxin/hooks.yaml', 'rules:\n  - {event: PreToolUze, then: deny}\n')
    const { heard, shown } = await agent.turn('Go.', shell('touch marker'), shell('cat a.txt'))
    expect(agent.has('marker')).toBe(false)
    expect(heard[2]).toContain('READABLE')
    expect(shown).toContain('hooks.yaml:2')
  })

  test('in an outage local rules go on working, and the user is told once', async () => {
    const { server, rules } = await judgedByModel('risky')
    const agent = await start({ rules: `${rules}  - {event: PreToolUse, runs: touch denied, then: deny}` })
    server.script.fail = 402
    const { shown } = await agent.turn('Go.', shell('touch one'), shell('touch two'), shell('touch denied'))
    expect(['one', 'two', 'denied'].filter(agent.has)).toEqual(['one', 'two'])
    expect(shown.split('\n').filter((line) => /balance/i.test(line))).toHaveLength(1)
  })
})
