import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { noul, PROJECT_RULES, ruleFile, USER_RULES, withRules } from '../support/rules.ts'
import { echoingModel, json, LOG, loggedLines, risky, work } from '../support/tuning.ts'

const jobs = (...values: number[]) => values.map((value) => `job ${value.toFixed(2)}`)
const APART = { hit: jobs(0.8, 0.85, 0.9, 0.95, 0.99), miss: jobs(0.05, 0.1, 0.2, 0.55, 0.6) }

async function tuned(rule: object, ...args: string[]) {
  const model = await echoingModel()
  return json(withRules([risky(rule)]), ['tune', 'risky', ...args], model.env)
}

test('recommends the middle of the gap, with its margin', async () => {
  const box = withRules([risky({ examples: APART })])
  const model = await echoingModel()
  expect(await json(box, ['tune', 'risky'], model.env)).toMatchObject({
    current: { threshold: 0.5, catches: 5, false_alarms: 2 },
    recommended: { threshold: 0.7, margin: 0.1, catches: 5, false_alarms: 0 },
    written: false,
  })
  const { stdout, code } = await box.run(['tune', 'risky'], { env: model.env })
  expect(stdout).toMatch(/0\.90–1\.00 +· +3 +█+/)
  expect(stdout).toMatch(/0\.60–0\.79 +5\/5 +100% +0\/5 +0% +← recommended/)
  expect(stdout).toContain('The margin is 0.10 to the nearest of 10 cases')
  expect(code).toBe(0)
  expect(model.requests).toHaveLength(10)
})

test.each([
  ['risk >= 0.5', APART, [0.61, 0.8]],
  ['0.5 < risk', APART, [0.6, 0.79]],
  ['not (risk <= 0.5)', APART, [0.6, 0.79]],
  ['risk < 0.5', { hit: APART.miss, miss: APART.hit }, [0.61, 0.8]],
])('counts exactly for %s', async (when, examples, [from, to]) => {
  const { thresholds, recommended } = await tuned({ when, examples })
  expect(thresholds).toContainEqual({ from, to, catches: 5, false_alarms: 0 })
  expect(recommended.threshold).toBe(0.7)
})

test('a rule that approves is given no false alarm, even at the cost of catches', async () => {
  const examples = { hit: jobs(0.01, 0.02, 0.3, 0.31, 0.32), miss: jobs(0.2, 0.7, 0.8, 0.9, 0.95) }
  expect((await tuned({ when: 'risk < 0.5', examples })).recommended).toMatchObject({ catches: 5, false_alarms: 1 })
  expect((await tuned({ when: 'risk < 0.5', then: 'allow', examples })).recommended).toMatchObject({
    catches: 2,
    false_alarms: 0,
  })
})

test('cases that the rest of the rule settles count at every threshold', async () => {
  const examples = { hit: [...APART.hit, 'safe 0.99'], miss: APART.miss }
  const result = await tuned({ when: 'not ("safe" in tool_input.command) and risk > 0.5', examples })
  expect(result).toMatchObject({ hits: 6, requests: 10, recommended: { threshold: 0.7, catches: 5 } })
})

test('a score is tuned over its levels', async () => {
  const model = await echoingModel()
  model.script.answers = ({ text }) => (text.includes('bad') ? 3 : 1)
  const five = (word: string) => [...'abcde'].map((letter) => `${word} ${letter}`)
  const questions = { risk: { type: 'score', criteria: ['none', 'low', 'high', 'grave'] } }
  const box = withRules([risky({ questions, examples: { hit: five('bad'), miss: five('fine') } })])
  expect((await json(box, ['tune', 'risky'], model.env)).recommended).toMatchObject({ threshold: 2, margin: 1 })
})

test.each([
  ['Too few cases', { hit: APART.hit.slice(1), miss: APART.miss }],
  ['No threshold', { hit: APART.miss, miss: APART.hit }],
])('says "%s" and writes nothing', async (words, examples) => {
  const box = withRules([risky({ examples })])
  const before = readFileSync(box.path(USER_RULES), 'utf8')
  const { stdout, code } = await box.run(['tune', 'risky', '--write'], { env: (await echoingModel()).env })
  expect(stdout).toContain(words)
  expect(code).toBe(1)
  expect(readFileSync(box.path(USER_RULES), 'utf8')).toBe(before)
})

test('labels need no request, outlive the log, and the last one stands', async () => {
  const box = withRules([risky()], { log: LOG })
  const model = await echoingModel()
  await work(box, [...APART.hit, ...APART.miss, 'job 0.01'], model.env)
  const ids = loggedLines(box).map(({ id }) => id)
  const label = (id: string, word: string, rule = 'risky') => box.run(['log', 'label', id, word, '--rule', rule])
  await label(ids[0], 'miss')
  for (const [index, id] of ids.entries()) await label(id, index < 5 ? 'hit' : 'miss')
  await label('last', 'none')
  expect((await label(ids[0], 'hit', 'riksy')).stderr).toContain('Did you mean "risky"?')
  expect((await box.run(['log', 'show', ids[0]])).stdout).toContain('hit for risky')
  rmSync(box.path(LOG))
  expect(await json(box, ['tune', 'risky'])).toMatchObject({
    hits: 5,
    misses: 5,
    requests: 0,
    recommended: { threshold: 0.7 },
  })
})

test('a case keeps the fields beside its text, and one with nothing to judge is not counted', async () => {
  const lines = [
    { label: ' Hit', text: 'job 0.9', tool_name: 'PowerShell', id: 1 },
    { label: 'hit', command: 'job 0.8', id: 2 },
    { label: 'hit', cmd: 'job 0.9' },
    { label: 'hit', command: null },
    { label: true, command: 'job 0.9' },
  ]
  const files = { 'cases.jsonl': `${lines.map((it) => JSON.stringify(it)).join('\n')}\n[` }
  const box = withRules([risky({ when: 'tool_name == "PowerShell" and risk > 0.5' })], {}, files)
  const { stdout, stderr } = await box.run(['tune', 'risky', 'cases.jsonl', '--json'], {
    env: (await echoingModel()).env,
  })
  expect(JSON.parse(stdout).cases).toMatchObject([{ value: 0.9 }, { name: 'job 0.8', value: null }])
  expect(stderr).toMatch(
    /:3: .*nothing to judge.*\n.*:4: .*nothing to judge.*\n.*:5: .*label is true.*\n.*:6: .*not a JSON object/,
  )
})

test('a file of cases, with its bad lines reported', async () => {
  const lines = [
    ...APART.hit.map((command) => ({ label: 'hit', command })),
    ...APART.miss.map((command) => ({ expect: 'miss', event: { tool_name: 'Bash', tool_input: { command } } })),
    { label: 'maybe', command: 'job' },
  ]
  const box = withRules(
    [risky()],
    {},
    { 'cases.jsonl': `\uFEFF${lines.map((it) => JSON.stringify(it)).join('\r\n')}\r\n{` },
  )
  const { stdout, stderr } = await box.run(['tune', 'risky', 'cases.jsonl'], { env: (await echoingModel()).env })
  expect(stdout).toContain('Recommended: risk > 0.7')
  expect(stderr.match(/cases.jsonl:\d+/g)).toEqual(['cases.jsonl:11', 'cases.jsonl:12'])
  expect((await box.run(['tune', 'risky', 'absent.jsonl'])).stderr).toContain('cannot read absent.jsonl')
})

test('requests are bounded, wait out a rate limit, and stop in an outage', async () => {
  const examples = { hit: jobs(...Array.from({ length: 30 }, (_, index) => index / 100)) }
  const [box, model] = [withRules([risky({ examples })], { timeout_ms: 50 }), await echoingModel()]
  model.script.fail = (_, count) => (count === 1 ? { status: 429, headers: { 'retry-after-ms': '200' } } : undefined)
  const bounded = await json(box, ['tune', 'risky', '--max-requests', '4'], model.env)
  expect(bounded).toMatchObject({ hits: 4, requests: 4 })
  expect(bounded.unjudged[0].reason).toContain('--max-requests')
  model.script.fail = 401
  expect((await box.run(['tune', 'risky'], { env: model.env })).stdout).toContain(
    'Left out 26 cases: the key was refused',
  )
  expect(model.requests.length).toBeLessThan(15)
})

const fileWith = (when: string, more = '') =>
  `\uFEFF# 0.5 是猜的\r\npacks: []\r\nrules:\r\n  - id: risky   # 0.5\r\n    message: "over 0.5"\r\n    event: PreToolUse\r\n    questions: &q {risk: {type: noul}}\r\n    then: deny\r\n    when: ${when}\r\n    examples: ${JSON.stringify(APART)}\r\n${more}`

test.each([
  ['risk > NUMBER # was 0.5', []],
  ['"\\u0072isk > NUMBER"', []],
  ['>-\r\n      risk > 0.5 - 0.5 and\r\n      risk > NUMBER', []],
  ["'risk < 1.05 and risk > NUMBER'", ['--on', '2']],
])('--write changes only the number in %j', async (when, args) => {
  const sibling = '  - {id: other, event: Stop, questions: *q, when: risk > 0.5, then: deny}'
  const box = machine({ 'real.yaml': fileWith(when.replace('NUMBER', '0.5'), sibling) })
  chmodSync(box.path('real.yaml'), 0o640)
  symlinkSync(box.path('real.yaml'), box.path('link.yaml'))
  await box.run(['tune', 'risky', '--write', '--config', 'link.yaml', ...args], { env: (await echoingModel()).env })
  expect(readFileSync(box.path('real.yaml'), 'utf8')).toBe(fileWith(when.replace('NUMBER', '0.7'), sibling))
  expect(lstatSync(box.path('link.yaml')).isSymbolicLink()).toBe(true)
  expect(statSync(box.path('real.yaml')).mode & 0o777).toBe(0o640)
})

test('--write leaves a condition that another rule shares', async () => {
  const text = fileWith('&when risk > 0.5', '  - {id: other, event: Stop, questions: *q, when: *when, then: deny}')
  const box = machine({ [USER_RULES]: text })
  const { code, stderr } = await box.run(['tune', 'risky', '--write'], { env: (await echoingModel()).env })
  expect([code, stderr]).toEqual([1, expect.stringContaining('anchor')])
  expect(readFileSync(box.path(USER_RULES), 'utf8')).toBe(text)
})

test('a rule with no threshold, or with unlike ones, gets a clear error', async () => {
  const two = risky({ id: 'two', questions: { a: noul('A?'), b: noul('B?') }, when: 'a < 0.1 or b > 0.2' })
  const box = withRules([two, { id: 'local', event: 'PreToolUse', then: 'deny' }])
  expect(await box.run(['tune', 'two'])).toMatchObject({ code: 64, stderr: expect.stringContaining('--on 2  b > 0.2') })
  expect(await box.run(['tune', 'local'])).toMatchObject({ code: 1, stderr: expect.stringContaining('no threshold') })
})

/** Hits show one hazard each: `a` answers for the first three, and `b` for the rest. */
async function eitherOf(when: string, hit = ['a 0.8', 'a 0.85', 'a 0.9', 'b 0.8', 'b 0.9', 'b 0.95']) {
  const examples = { hit, miss: ['a 0.1', 'a 0.6', 'b 0.2', 'b 0.3', 'b 0.1'] }
  const model = await standIn({
    answers: ({ text }, id) => Number(new RegExp(`"${id} ([\\d.]+)`).exec(text)?.[1] ?? 0),
  })
  const box = withRules([risky({ questions: { a: noul('A?'), b: noul('B?') }, when, examples })])
  return {
    ...(await json(box, ['tune', 'risky', '--write'], model.env)),
    text: readFileSync(box.path(USER_RULES), 'utf8'),
  }
}

test('several thresholds move together', async () => {
  const result = await eitherOf('a > 0.05 or b > 0.925')
  expect(result).toMatchObject({ current: { threshold: null, catches: 4, false_alarms: 2 }, written: true })
  expect(result.text).toContain('"a > 0.7 or b > 0.7"')
})

test('several thresholds stay as they are if no one number does better', async () => {
  const result = await eitherOf('a > 0.7 or b > 0.35', ['a 0.8', 'a 0.9', 'b 0.4', 'b 0.45', 'b 0.5'])
  expect(result).toMatchObject({ status: 'separate', written: false })
})

test('a label needs no --rule when one model rule judged the event', async () => {
  const model = await standIn()
  const labelled = async (rules: object[], settings = {}) => {
    const box = withRules(rules, { log: LOG, ...settings })
    await box.hook(shellCall('job'), model)
    const { stdout, stderr } = await box.run(['log', 'label', 'last', 'hit'])
    return stdout + stderr
  }
  expect(await labelled([risky()])).toContain('risky should fire on')
  expect(await labelled([], { packs: ['judge-shell'] })).toContain('judge-shell-ask should fire on')
  expect(await labelled([risky(), risky({ id: 'other' })])).toContain('risky, other. Name the rule with --rule')
})

test("says that a project's changed rule waits for trust", async () => {
  const box = machine({ [PROJECT_RULES]: ruleFile([risky({ examples: APART })]) })
  const model = await echoingModel()
  await box.run(['trust', '--yes'])
  const { stderr } = await box.run(['tune', 'risky', '--write'], { env: model.env })
  expect(stderr).toContain('waits for `xiangxin-hook trust`')
  expect(await box.verdict('job 0.6', model)).toBe('deny')
  await box.run(['trust', '--yes'])
  expect(await box.verdict('job 0.6', model)).toBe('pass')
})
