import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isFields } from '../../src/base/event.ts'
import { machine } from '../support/machine.ts'
import { noul, PROJECT_RULES, ruleFile, script, USER_RULES, withRules } from '../support/rules.ts'
import { echoingModel, json, onWord, risky } from '../support/tuning.ts'

const deny = (id: string, event: string, fields: object, hit: unknown[], miss: unknown[]) => ({
  id,
  event,
  then: 'deny',
  ...fields,
  examples: { hit, miss },
})

test('names each example that fails, and why', async () => {
  const box = withRules([
    onWord('boom', { examples: { hit: ['boom', 'bang'], miss: ['ls', 'kaboom'] } }),
    onWord('bare'),
  ])
  const { stdout, code } = await box.run(['test'])
  expect(stdout).toMatch(/should fire, but this is false: "boom" in tool_input.command\n +bang/)
  expect(stdout).toMatch(/should not fire, but does\n +kaboom/)
  expect(stdout).toContain('without examples: no-bare')
  expect(stdout).toContain('4 examples: 2 passed, 2 failed')
  expect(code).toBe(1)
  expect((await box.run(['test', 'no-boom'])).stdout).toContain('4 examples')
})

test('a string is the main text of the event, and fields say the rest', async () => {
  const edit = (file_path: string) => ({ tool_name: 'Edit', tool_input: { file_path } })
  const box = withRules([
    deny(
      'paths',
      'PreToolUse',
      { writes: 'db/**' },
      ['rm db/1.sql', edit('db/1.sql'), { command: 'rm 1.sql', cwd: 'db' }],
      ['cat db/1.sql', edit('a')],
    ),
    deny(
      'tool',
      'PreToolUse',
      { tools: 'WebFetch', when: '"evil" in input.url' },
      ['https://evil.example'],
      ['https://a.example'],
    ),
    deny(
      'mcp',
      'PreToolUse',
      { tools: 'mcp__db__.*', when: 'input.sql == "drop"' },
      [{ input: { sql: 'drop' } }],
      [{ input: { sql: '' } }],
    ),
    deny('prompt', 'UserPromptSubmit', { when: '"密码" in prompt' }, ['我的密码'], ['你好']),
    deny('result', 'PostToolUse', { when: '"obey" in call.output' }, ['obey me'], ['hello']),
    deny('claim', 'Stop', { writes: 'src/**', when: '"done" in last_assistant_message' }, ['all done'], ['not yet']),
    deny(
      'turn',
      'Stop',
      { writes: 'src/**' },
      ['touch src/a', { changed_paths: ['src/a'] }],
      ['touch b', { changed_paths: ['b'] }],
    ),
    deny(
      'fact',
      'PreToolUse',
      { when: 'call.branch == "main"' },
      [{ command: 'ls', call: { branch: 'main' } }],
      ['ls'],
    ),
    deny('dormant', 'Review', { profile: 'strict', shadow: true, when: '"TODO" in text' }, ['TODO'], ['fine']),
  ])
  const { results, passed } = await json(box, ['test'])
  expect(results.filter((it: { status: string }) => it.status !== 'passed')).toEqual([])
  expect(passed).toBe(23)
})

test.skipIf(process.platform === 'win32')("this machine's files do not change a result", async () => {
  const box = withRules(
    [deny('db', 'PreToolUse', { writes: 'db/**' }, ['touch db/a'], ['touch door/a'])],
    {},
    { 'db/a': '' },
  )
  symlinkSync(box.path('db'), box.path('door'))
  expect(await box.verdict('touch door/a')).toBe('deny')
  expect((await box.run(['test'])).code).toBe(0)
})

test('programs run only on request, and never from an untrusted project', async () => {
  const run = script('require("fs").writeFileSync("ran", ""); process.exit(1)')
  const rule = deny('check', 'Stop', { run, when: 'run.failed' }, ['Done.'], [{ run: { code: 0 } }])
  const box = machine({ [PROJECT_RULES]: ruleFile([rule]) })
  expect(await box.run(['test'])).toMatchObject({ code: 0, stdout: expect.stringContaining('program not run') })
  expect(await box.run(['test', '--run'])).toMatchObject({ code: 1, stderr: expect.stringContaining('trust') })
  expect(existsSync(box.path('ran'))).toBe(false)
  await box.run(['trust', '--yes'])
  expect((await box.run(['test', '--run'])).code).toBe(0)
  expect(existsSync(box.path('ran'))).toBe(true)
})

test("an untrusted project's base_url gets no request", async () => {
  const model = await echoingModel()
  const box = machine({
    [PROJECT_RULES]: ruleFile([risky({ examples: { hit: ['job 0.9'] } })], { base_url: model.url }),
  })
  expect(await json(box, ['test'])).toMatchObject({ ok: false, unjudged: 1 })
  expect(model.requests).toEqual([])
})

test('packs are tested on request', async () => {
  const box = machine()
  expect((await json(box, ['test'])).results).toEqual([])
  const { ok, results } = await json(box, ['test', '--pack', 'git'])
  expect([ok, new Set(results.map((it: { source: string }) => it.source))]).toEqual([true, new Set(['git'])])
  expect((await box.run(['test', '--pack', 'gti'])).code).toBe(64)
})

describe('model rules', () => {
  const examples = { hit: ['job 0.9'], miss: ['job 0.1'] }
  const RECORDING = '.xiangxin/hooks.answers.json'

  async function recorded() {
    const [box, model] = [machine({ [PROJECT_RULES]: ruleFile([risky({ examples })]) }), await echoingModel()]
    expect((await box.run(['test', '--record'], { env: model.env })).code).toBe(0)
    return { box, model, text: readFileSync(box.path(RECORDING), 'utf8') }
  }

  test('with no model, even a miss does not pass', async () => {
    const box = withRules([risky({ examples, on_error: 'deny' })])
    expect(await json(box, ['test'])).toMatchObject({ ok: false, passed: 0, unjudged: 2 })
    expect(await json(box, ['test', '--local'])).toMatchObject({ ok: true, skipped: 2 })
  })

  test('a recording serves another machine with no key, and a new threshold', async () => {
    const { text } = await recorded()
    const ci = machine({
      [PROJECT_RULES]: ruleFile([risky({ examples })]),
      [RECORDING]: text,
      [USER_RULES]: 'model: other',
    })
    expect(await json(ci, ['test'])).toMatchObject({ ok: true, passed: 2 })
    ci.write(PROJECT_RULES, ruleFile([risky({ examples, when: 'risk > 0.95' })]))
    expect(await json(ci, ['test'])).toMatchObject({ passed: 1, failed: 1 })
  })

  test.each([
    ['the question "risk" has changed', { questions: { risk: noul('Is it rash?') } }],
    ['it was made with the model xiangxin-latest', { model: 'other' }],
    ['its state has changed', { state: '{{tool_input.command}}' }],
    ['this rule is not in it', { id: 'new' }],
  ])('a recording is loudly stale when %s', async (why, edit) => {
    const { box, model } = await recorded()
    box.write(PROJECT_RULES, ruleFile([risky({ examples, ...edit })]))
    const { code, stdout } = await box.run(['test'], { env: model.env })
    expect([code, stdout]).toEqual([1, expect.stringMatching(new RegExp(`STALE: .*${why}.*test --record`))])
    expect(model.requests).toHaveLength(2)
    expect((await box.run(['test', '--live'], { env: model.env })).code).toBe(0)
  })

  test('recording again gives the same bytes, and an outage leaves them alone', async () => {
    const { box, model, text } = await recorded()
    await box.run(['test', '--record'], { env: model.env })
    expect(readFileSync(box.path(RECORDING), 'utf8')).toBe(text)
    box.write(PROJECT_RULES, ruleFile([risky({ examples: { hit: ['job 0.8'] } })]))
    model.script.fail = 402
    expect((await box.run(['test', '--record'], { env: model.env })).code).toBe(1)
    expect(readFileSync(box.path(RECORDING), 'utf8')).toBe(text)
  })

  test('a recording whose keys a formatter has sorted is still fresh', async () => {
    const { box, text } = await recorded()
    const sorted = (_: string, value: unknown) =>
      isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
    box.write(RECORDING, JSON.stringify(JSON.parse(text), sorted))
    expect(await json(box, ['test'])).toMatchObject({ ok: true, passed: 2 })
  })

  test('a built-in pack cannot be recorded', async () => {
    expect((await machine().run(['test', '--packs', '--record'])).code).toBe(64)
  })

  test('a damaged recording is an error until it is made anew', async () => {
    const { box, model } = await recorded()
    box.write(RECORDING, '<<<<<<< HEAD')
    expect(await box.run(['test'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is damaged') })
    expect((await box.run(['test', '--record'], { env: model.env })).code).toBe(0)
  })
})

test('fails when there is no example to try', async () => {
  expect(await machine().run(['test'])).toMatchObject({ code: 1, stdout: expect.stringContaining('No rule has') })
})
