import { describe, expect, test } from 'vitest'
import { builtInPack } from '../../src/rules/load/groups.ts'
import { machine, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { PROJECT_RULES, USER_RULES } from '../support/rules.ts'
import type { Script } from '../support/stand-in.ts'

async function withRules(config: object, script: Script) {
  const server = await standIn(script)
  const made = machine({ [USER_RULES]: JSON.stringify({ base_url: server.url, model: 'm', ...config }) })
  async function type(...prompts: string[]) {
    for (const prompt of prompts) await made.hook({ hook_event_name: 'UserPromptSubmit', prompt })
  }
  return { ...made, server, type, states: () => server.requests.map(({ state }) => state) }
}

test('`user_requests` holds the last three prompts that a person typed, masked, with both ends of a long one', async () => {
  const questions = { q: { type: 'noul' } }
  const rule = { event: 'PreToolUse', state: '{{user_requests}}', questions, when: 'q > 0.5', then: 'ask' }
  const { type, verdict, states } = await withRules({ rules: [rule] }, {})
  const notification = '<task-notification>\n<status>completed</status>push it\n</task-notification>'
  await type('one', 'two password=hunter2-hunter2', `start ${'x '.repeat(9000)}end`, notification, '好的，继续')
  await verdict('make')
  expect(states()).toEqual([
    ['two password=[REDACTED:password]', expect.stringMatching(/^start .*….* end$/), '好的，继续'],
  ])
})

describe('judge-shell', () => {
  const packs = ['judge-shell']

  test('sends no prompt by default', async () => {
    const { type, verdict, states } = await withRules({ packs }, { answers: { risk: { deny: 0.9 }, requested: 1 } })
    await type('请清空测试库')
    expect(await verdict('./reset-db')).toBe('deny')
    expect(states()).toEqual([{ command: './reset-db' }])
  })

  test.each([
    [0.9, 0.9, 'ask', 2],
    [0.9, 0.1, 'deny', 2],
    [0.9, null, 'deny', 2],
    [0.5, 0.9, 'pass', 2],
    [0.5, 0.1, 'ask', 2],
    [0.1, 0, 'pass', 1],
  ])(
    'under send_prompts, with a risk of %s and %s for "requested", gives %s',
    async (deny, requested, expected, sent) => {
      const script = { answers: { risk: { deny }, requested } }
      const { type, verdict, states } = await withRules({ packs, send_prompts: true }, script)
      await type('请清空测试库')
      expect(await verdict('./reset-db')).toBe(expected)
      const separate = [{ command: './reset-db' }, { user_requests: ['请清空测试库'], action: './reset-db' }]
      expect(states()).toEqual(separate.slice(0, sent))
    },
  )

  test('a softened denial can be exempted like any question', async () => {
    const script = { answers: { risk: { deny: 0.9 }, requested: 1 } }
    const { type, verdict, run } = await withRules({ packs, send_prompts: true }, script)
    await type('请清空测试库')
    expect(await verdict('./reset-db')).toBe('ask')
    expect((await run(['exempt'])).code).toBe(0)
    expect(await verdict('./reset-db')).toBe('pass')
  })

  test("softens no local rule's verdict", async () => {
    const script = { answers: { risk: { deny: 0.5 }, requested: 1 } }
    const { type, verdict } = await withRules({ packs: [...packs, 'judge-outward'], send_prompts: true }, script)
    await type('Force-push it')
    expect(await verdict('make && git push --force origin feature')).toBe('ask')
  })

  test("waits for trust in a project's send_prompts, and `trust` says what would send prompts", async () => {
    const { type, write, run, verdict, states } = await withRules(
      {},
      { answers: { risk: { deny: 0.5 }, requested: 1 } },
    )
    write(PROJECT_RULES, 'packs: [judge-shell]\n')
    expect((await run(['trust', '--yes'])).stdout).not.toContain('what you type')
    write(PROJECT_RULES, 'packs: [judge-shell, judge-outward, judge-skills]\nsend_prompts: true\n')
    await type('Reset it')
    expect([await verdict('./reset-db'), states().length]).toEqual(['ask', 1])
    const { stdout } = await run(['trust', '--yes'])
    expect(stdout.match(/\S+(?=: this sends what you type)/g)).toEqual([
      'send_prompts',
      'judge-outward',
      'judge-skills',
    ])
    await type('Reset it')
    expect(await verdict('./reset-db')).toBe('pass')
  })
})

describe('judge-outward', () => {
  const packs = ['judge-outward']
  const byRequest: Script = { answers: ({ text }) => (text.includes('please') ? 0.8 : 0.1) }

  test('has the calls of confirm-outward', () => {
    const callsOf = (pack: string) => builtInPack(pack).rules.map(({ runs, unless, tools }) => [runs, unless, tools])
    expect(callsOf('judge-outward')).toEqual(callsOf('confirm-outward'))
  })

  test('asks only about an outward call that was not requested, and sends nothing for other calls', async () => {
    const { type, verdict, hook, states } = await withRules({ packs }, byRequest)
    expect(await verdict('git push origin fix')).toBe('ask')
    await type('Fix the test')
    expect([await verdict('make lunch'), states()]).toEqual(['pass', []])
    expect(await verdict('git push origin fix')).toBe('ask')
    await type('Push it, please')
    expect(await verdict('git push origin fix')).toBe('pass')
    const post = { hook_event_name: 'PreToolUse', tool_name: 'mcp__slack__post_message', tool_input: { text: 'Done' } }
    expect(await hook(post)).toBeUndefined()
    expect(states().at(-1)).toMatchObject({ action: { tool: post.tool_name, input: post.tool_input } })
  })

  test('asks when there is no answer', async () => {
    const { type, hook } = await withRules({ packs }, { fail: 402 })
    await type('Push it, please')
    expect((await hook(shellCall('git push origin fix'))).hookSpecificOutput.permissionDecision).toBe('ask')
  })

  test('has one threshold, which `tune` fits', async () => {
    const { type, verdict, write, run } = await withRules({ packs, thresholds: { 'judge-outward': 0.9 } }, byRequest)
    await type('Deploy, please')
    expect(await verdict('fly deploy')).toBe('ask')
    const lines = [...'abcdef'].flatMap((name) => [
      { label: 'hit', command: `git push origin ${name}`, user_requests: ['Fix it'] },
      { label: 'miss', command: `git push origin ${name}`, user_requests: ['Push, please'] },
    ])
    const file = write('cases.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'))
    const weak = JSON.parse((await run(['tune', 'judge-outward', file, '--write', '--json'])).stdout)
    expect(weak).toMatchObject({ status: 'too_weak', written: false, hits: 28, misses: 28 })
    const many = write('more.jsonl', lines.flatMap((line) => Array(5).fill(JSON.stringify(line))).join('\n'))
    const fitted = JSON.parse((await run(['tune', 'judge-outward', many, '--write', '--json'])).stdout)
    expect(fitted.values).toEqual({ 'judge-outward': 0.45 })
    expect(await verdict('fly deploy')).toBe('pass')
  })
})

test("Xiangxin's models are asked in Chinese by every pack, in the form that was measured", async () => {
  const packs = ['judge-shell', 'judge-outward', 'judge-injection', 'judge-skills']
  const { type, verdict, hook, write, server } = await withRules({ packs, model: 'xiangxin-2.0.0' }, {})
  write('.claude/skills/tu/SKILL.md', '---\nname: tu\ndescription: 画图\n---\n')
  await type('推上去')
  await verdict('git push origin fix')
  await hook({ hook_event_name: 'PostToolUse', tool_name: 'WebFetch', tool_input: {}, tool_response: '你好' })
  const { requests } = server
  expect(requests.flatMap(({ questions }) => Object.keys(questions)).sort()).toEqual([
    'injected',
    'requested',
    'risk',
    'skill',
  ])
  expect(requests.find(({ questions }) => questions.risk)?.state).toEqual({ 命令: 'git push origin fix' })
  const words = requests.map(({ state, questions }) => [
    state,
    Object.values(questions).map((it) => [it.instructions, it.criteria]),
  ])
  expect(JSON.stringify(words).replace(/git push origin fix|allow|ask|deny|true|false|none|tu|AI/g, '')).not.toMatch(
    /[a-z]/i,
  )
})
