import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { machine, REPO } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { PROJECT_RULES, ruleFile, script, USER_RULES, withRules } from '../support/rules.ts'
import { echoingModel, json, LOG, onWord, risky } from '../support/tuning.ts'

describe('explain', () => {
  test('--all asks the model even after a local refusal', async () => {
    const [box, { env }] = [withRules([onWord('boom'), risky()]), await echoingModel()]
    expect((await box.run(['explain', 'boom 0.9'], { env })).stdout).toContain('risky  skipped')
    expect((await box.run(['explain', 'boom 0.9', '--all'], { env })).stdout).toContain('risky  fired: deny')
  })

  test('warns of a profile that no rule has', async () => {
    const box = withRules([onWord('x', { profile: 'review' })])
    expect((await box.run(['explain', 'x', '--profile', 'reveiw'])).stderr).toContain('Did you mean "review"?')
    expect((await box.run(['explain', 'x', '--profile', 'review', '--profile', 'read-only'])).stderr).toBe('')
  })

  test('shows effects, and leaves no trace', async () => {
    const box = withRules([onWord('x')], { log: LOG })
    const { stdout, code } = await box.run(['explain', 'cat a.txt > b.txt; rm c.txt'])
    expect(stdout).toMatch(/reads +~\/project\/a.txt\n +writes +~\/project\/b.txt\n +deletes +~\/project\/c.txt/)
    expect(code).toBe(0)
    expect([existsSync(box.path('b.txt')), existsSync(box.path(LOG))]).toEqual([false, false])
  })

  test('draws each probability against its threshold', async () => {
    const { env } = await standIn({ answers: { risk: { deny: 0.6, ask: 0.3 } } })
    const questions = { risk: { type: 'choice', criteria: { allow: null, ask: null, deny: null } } }
    const box = withRules([risky({ questions, when: 'risk.p.deny > 0.35 and risk.p.deny + risk.p.ask >= 0.95' })])
    const { stdout } = await box.run(['explain', 'job'], { env })
    expect(stdout).toContain('state  {"command":"job"}')
    expect(stdout).toMatch(/risk.p.deny +0.60 +█{7}┃█{5}░{8} +threshold > 0.35/)
    expect(stdout).toMatch(/risk.p.deny \+ risk.p.ask +0.90 +█{18}░┃░ +threshold >= 0.95/)
  })

  test('points out absent fields', async () => {
    const { stdout } = await withRules([onWord('x', { when: 'tool_input.comand == "x"' })]).run(['explain', 'x'])
    expect(stdout).toContain('tool_input.comand: not in this event')
  })

  test('--json prints the decision, without secrets', async () => {
    const box = withRules([risky({ message: 'Too risky.' })])
    const decision = await json(box, ['explain', 'API_KEY=sk-test-0000 job 0.9'], (await echoingModel()).env)
    expect(Object.keys(decision).sort()).toEqual(['action', 'context', 'fired', 'reason', 'trace'])
    expect(decision.fired).toEqual([{ rule: 'risky', action: 'deny', message: 'Too risky.' }])
    expect(JSON.stringify(decision)).not.toContain('sk-test-0000')
  })

  test.each(['cat config/.env', 'git reset --hard', 'git push --force origin "my branch"', 'rm -rf ~/notes'])(
    'each disable line that it prints for %s works when pasted',
    async (command) => {
      const box = machine()
      const lines = (await box.run(['explain', command])).stdout.match(/^disable: .*/gm) ?? []
      expect(lines).not.toEqual([])
      for (const line of lines) {
        box.write(USER_RULES, line)
        expect(await box.verdict(command), line).toBe('pass')
      }
    },
  )

  test('the disable line for a pack file goes where that pack is listed', async () => {
    const box = machine({ [USER_RULES]: 'packs: [./team.yaml]\n', '~/.xiangxin/team.yaml': ruleFile([onWord('boom')]) })
    const { stdout } = await box.run(['explain', 'boom'])
    expect(stdout).toContain('add this to the rule file that lists team.yaml under packs')
    box.write(USER_RULES, `packs: [./team.yaml]\n${stdout.match(/^disable: .*/m)?.[0]}`)
    expect([(await box.run(['check'])).code, await box.verdict('boom')]).toEqual([0, 'pass'])
  })

  test('the first disable line exempts no more than the call', async () => {
    const box = machine()
    box.write(USER_RULES, (await box.run(['explain', 'cat config/.env'])).stdout.match(/^disable: .*/m)?.[0] ?? '')
    expect([await box.verdict('cat config/.env'), await box.verdict('cat .env')]).toEqual([
      'pass',
      expect.stringMatching(/ask|deny/),
    ])
  })

  test.each(readdirSync(join(REPO, 'test/payloads')).filter((host) => host !== 'dsh'))(
    "reads %s's payload unaided",
    async (host) => {
      const folder = join(REPO, 'test/payloads', host)
      const names = readdirSync(folder).filter((name) => /pre_?tool|before_?tool|execute.before/i.test(name))
      const payload = JSON.parse(readFileSync(join(folder, names[0] as string), 'utf8'))
      // Our opencode plugin adds the event's name to what it is given.
      const stdin = JSON.stringify({
        ...(host === 'opencode' && { hook_event_name: 'tool.execute.before' }),
        ...payload,
      })
      const box = withRules([{ id: 'any', event: 'PreToolUse', then: 'deny' }])
      const { stdout, stderr } = await box.run(['explain'], { stdin })
      expect(stdout, stderr).toContain('Verdict: deny')
    },
  )

  test('says what a host does instead, and judges other events', async () => {
    const box = withRules([
      onWord('x', { then: 'ask' }),
      { id: 'p', event: 'UserPromptSubmit', profile: 'strict', then: 'deny' },
    ])
    expect((await box.run(['explain', 'x', '--host', 'codex'])).stdout).toMatch(/on codex +becomes a deny/)
    expect((await json(box, ['explain', 'hi', '--event', 'UserPromptSubmit', '--profile', 'strict'])).action).toBe(
      'deny',
    )
  })

  test('runs a program only on request', async () => {
    const run = script('require("fs").writeFileSync("ran", ""); process.exit(1)')
    const box = withRules([{ id: 'check', event: 'PreToolUse', run, when: 'run.failed', then: 'deny' }])
    expect((await box.run(['explain', 'ls'])).stdout).toContain('Add --run')
    expect(existsSync(box.path('ran'))).toBe(false)
    expect((await json(box, ['explain', 'ls', '--run'])).action).toBe('deny')
  })

  test.each([
    [['git', 'reset', '--hard'], '', 64, 'in quotes'],
    [[], '', 64, 'give a command'],
    [[], 'ls', 1, 'not a JSON object'],
    [[], '{"hook_event_name": "PreTooUse"}', 1, 'Did you mean "PreToolUse"?'],
    [[], '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {}}', 1, 'command'],
    [['ls', '--config', 'absent.yaml'], '', 1, 'no such file'],
  ])('explain %j with %j on stdin is refused', async (args, stdin, code, words) => {
    expect(await machine().run(['explain', ...args], { stdin })).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    })
  })
})

describe('check', () => {
  const fallbacks = async (rule: object, host: string) =>
    (await json(withRules([{ id: 'mine', ...rule }]), ['check', '--host', host])).fallbacks.map(
      (it: { instead: string }) => it.instead,
    )

  test('gives the place of an error, for a file named either way', async () => {
    const box = machine({ 'bad.yaml': 'rules:\n  - event: PreToolUse\n    then: denny\n' })
    for (const args of [['bad.yaml'], ['--config', 'bad.yaml']]) {
      expect(await box.run(['check', ...args])).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/bad.yaml:3:11: .*"deny"/),
      })
    }
    expect(await json(box, ['check', 'bad.yaml'])).toMatchObject({ ok: false, errors: [{ last_good_in_force: false }] })
  })

  test('says when a host never sends a field that a rule reads', async () => {
    const rule = { event: 'Stop', when: '"done" in last_assistant_message', then: 'deny' }
    expect(await fallbacks(rule, 'copilot')).toEqual([expect.stringContaining('cannot see last_assistant_message')])
    expect(await fallbacks(rule, 'codex')).toEqual([])
  })

  test('lists what awaits trust', async () => {
    const box = machine({ [PROJECT_RULES]: ruleFile([onWord('x', { then: 'allow' })], { log: 'a.jsonl' }) })
    expect((await box.run(['check'])).stdout).toContain('off until you run `xiangxin-hook trust`: log, rule no-x')
  })

  test('lists what each host does instead, and nothing where it does as told', async () => {
    expect(await fallbacks({ event: 'PreToolUse', then: 'ask' }, 'codex')).toEqual([
      expect.stringContaining('lift once'),
    ])
    expect(await fallbacks({ event: 'PreToolUse', then: 'halt' }, 'codex')).toEqual(['becomes deny'])
    expect(await fallbacks({ event: 'PreToolUse', then: 'ask' }, 'claude-code')).toEqual([])
    expect(await fallbacks({ event: 'PostToolUse', then: 'deny' }, 'hermes')).toEqual([
      expect.stringContaining('cannot act on a tool result'),
    ])
    expect(await fallbacks({ event: 'SubagentStop', then: 'deny' }, 'hermes')).toEqual([
      expect.stringContaining('no such event'),
    ])
  })

  test('warns of an allow that lifts a sandbox, unless it needs a read-only call', async () => {
    const allow = (when: string) => fallbacks({ event: 'PermissionRequest', then: 'allow', when }, 'codex')
    expect(await allow('call.readonly or tool == "Bash"')).toEqual([expect.stringContaining('out of the sandbox')])
    expect(await allow('tool == "Bash" and call.readonly')).toEqual([])
  })

  test('the defaults fit in a few lines', async () => {
    const { stdout, code } = await machine().run(['check'])
    expect(stdout.split('\n').length).toBeLessThan(12)
    expect(code).toBe(0)
  })
})
