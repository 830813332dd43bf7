import { describe, expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { noul, patchOf, prompt, stop, toolCall, withRules } from '../support/rules.ts'

const before = { event: 'PreToolUse' }
const risky = { ...before, id: 'risky', questions: { risk: noul('Risky?') }, when: 'risk > 0.5', then: 'deny' }
const result = (stdout: string) => ({ ...shellCall('cat notes', 'PostToolUse'), tool_response: { stdout, stderr: '' } })

describe('deciding', () => {
  test('the strictest verdict wins and names its rule, and contexts add up in order', async () => {
    const { hook } = withRules([
      { ...before, then: 'context', message: 'one' },
      { ...before, then: 'allow' },
      { ...before, id: 'careful', then: 'ask', message: 'Sure about {{input.command}}?' },
      { ...before, then: 'context', message: 'two' },
    ])
    expect((await hook(shellCall('make'))).hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringMatching(/^Sure about make\? \(xiangxin rule: careful\)/),
      additionalContext: expect.stringMatching(/^one\n\ntwo\n\n/),
    })
  })

  test('an answer across the threshold denies, and one below it says nothing', async () => {
    const model = await standIn({ answers: (request) => (request.text.includes('deploy') ? 0.874 : 0.5) })
    const { hook } = withRules([{ ...risky, message: 'p={{risk}}' }])
    expect((await hook(shellCall('deploy'), model)).hookSpecificOutput.permissionDecisionReason).toContain('p=0.87')
    expect(await hook(shellCall('make'), model)).toBeUndefined()
  })

  test('each event has its default state', async () => {
    const model = await standIn()
    const { hook } = withRules([{ ...risky, event: ['PreToolUse', 'PostToolUse', 'UserPromptSubmit', 'Stop'] }])
    const failed = { ...shellCall('make', 'PostToolUseFailure'), error: 'Exit code 2' }
    for (const event of [shellCall('make'), result('hello'), failed, prompt('你好'), stop()]) await hook(event, model)
    expect(model.requests.map((request) => request.state)).toEqual([
      { 工具: 'Bash', 参数: { command: 'make' } },
      { 工具: 'Bash', 参数: { command: 'cat notes' }, 结果: 'hello' },
      { 工具: 'Bash', 参数: { command: 'make' }, 结果: 'Exit code 2' },
      { 用户输入: '你好' },
      { 助手最后的回复: 'Done.' },
    ])
  })

  test('rules with one state and model share a request, in which a question is asked once', async () => {
    const model = await standIn({
      answers: (_request, _id, question) => (question.instructions === 'Other?' ? 0.9 : 0.1),
    })
    const { hook } = withRules([
      risky,
      { ...risky, id: 'same', questions: { danger: noul('Risky?') }, when: 'danger > 0.5' },
      { ...risky, id: 'namesake', questions: { risk: noul('Other?') }, then: 'ask' },
      { ...risky, id: 'elsewhere', model: 'second' },
    ])
    expect((await hook(shellCall('make'), model)).hookSpecificOutput.permissionDecisionReason).toMatch(
      /rule: namesake\)/,
    )
    const asked = model.requests.map((request) => `${request.model} ${Object.keys(request.questions).length}`)
    expect(asked.sort()).toEqual(['second 1', 'xiangxin-latest 2'])
  })

  test('requests run in parallel', async () => {
    // Each is refused until both have arrived, and one deadline leaves no time to take turns.
    const model = await standIn({
      answers: { risk: 0.9 },
      fail: (_request, count) => (count === 1 ? 'hang' : undefined),
    })
    const { verdict } = withRules([risky, { ...risky, id: 'other', state: '{{cwd}}' }], { timeout_ms: 1500 })
    expect(await verdict('make', model)).toBe('deny')
  })

  test.each([
    ['the condition is settled without answers', [{ ...risky, when: 'tool == "Edit" and risk > 0.5' }]],
    ['a local rule denies', [risky, { ...before, then: 'deny' }]],
    ['the state is empty', [{ ...risky, state: { url: '{{tool_input.url}}' } }]],
    ['the tool is another', [{ ...risky, tools: 'Bas|Write' }]],
  ])('nothing is asked when %s', async (_, rules) => {
    const model = await standIn()
    await withRules(rules).hook(shellCall('make'), model)
    expect(model.requests).toEqual([])
  })

  test('a missing answer is never zero', async () => {
    const model = await standIn({ answers: { risk: null } })
    expect(await withRules([{ ...risky, when: 'risk < 0.1', then: 'allow' }]).verdict('make', model)).toBe('pass')
  })

  test.each([
    ['ignore', 'pass'],
    ['ask', 'ask'],
    ['deny', 'deny'],
  ])('with the server down, on_error: %s gives %s', async (on_error, expected) => {
    expect(await withRules([risky], { on_error }).verdict('make')).toBe(expected)
    expect(await withRules([{ ...risky, on_error }], { on_error: 'deny' }).verdict('make')).toBe(expected)
  })

  test("a skill's inline command is judged like any other", async () => {
    const { hook } = withRules([{ ...before, runs: 'deploy', then: 'ask' }])
    expect(await hook(shellCall('make', 'PreSkillShellCommand'))).toBeUndefined()
    expect((await hook(shellCall('deploy', 'PreSkillShellCommand'))).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringMatching(/approve \w{6}/),
    })
  })

  test('a rule in shadow does not act', async () => {
    const { verdict } = withRules([
      { ...before, then: 'deny', shadow: true },
      { ...before, then: 'ask' },
    ])
    expect(await verdict('make')).toBe('ask')
  })

  test("a rule sees the user's latest request", async () => {
    const { hook, verdict } = withRules([{ ...before, when: 'not "deploy" in user_request', then: 'ask' }])
    await hook(prompt('please deploy'))
    await hook(prompt('<task-notification>done</task-notification>'))
    expect(await verdict('make')).toBe('pass')
    await hook(prompt('tidy up'))
    expect(await verdict('make')).toBe('ask')
  })

  test('an allow at PermissionRequest never answers a prompt that our ask raised', async () => {
    const { hook } = withRules([
      { ...before, when: '"deploy" in input.command', then: 'ask' },
      { event: 'PermissionRequest', then: 'allow' },
    ])
    expect(await hook(shellCall('deploy', 'PermissionRequest'))).toBeUndefined()
    expect((await hook(shellCall('make', 'PermissionRequest'))).hookSpecificOutput.decision.behavior).toBe('allow')
  })

  test('nor one that it raised during an outage that has since ended', async () => {
    const model = await standIn({ answers: { risk: 0 } })
    const { hook, verdict } = withRules([
      { ...risky, on_error: 'ask' },
      { event: 'PermissionRequest', then: 'allow' },
    ])
    expect(await verdict('make')).toBe('ask')
    expect(await hook(shellCall('make', 'PermissionRequest'), model)).toBeUndefined()
  })

  test('a rule that uses file_path sees a patch once per file, and allow needs them all', async () => {
    const isDoc = 'tool_input.file_path matches "[.]md$"'
    const { hook } = withRules([
      {
        ...before,
        when: 'tool_input.file_path matches "[.]lock$"',
        then: 'deny',
        message: '{{input.file_path | basename}}',
      },
      { event: 'PermissionRequest', tools: 'Edit', when: isDoc, then: 'allow' },
    ])
    const patch = (name: string, event?: string) =>
      hook(toolCall('apply_patch', patchOf('*** Add File: a.md', '+a', `*** Add File: ${name}`, '+b'), event), {
        host: 'codex',
      })
    expect((await patch('b.lock')).hookSpecificOutput.permissionDecisionReason).toMatch(/^b\.lock /)
    expect(await patch('b.ts', 'PermissionRequest')).toBeUndefined()
    expect((await patch('b.md', 'PermissionRequest')).hookSpecificOutput.decision.behavior).toBe('allow')
  })

  test('a secret at the start of a line is masked even where its field becomes JSON text', async () => {
    const model = await standIn({ answers: { risk: 0.9 } })
    const token = `ghp_${'a1'.repeat(18)}`
    const { hook } = withRules([{ ...risky, state: 'Call: {{input}}', then: 'ask', message: '{{input}}' }])
    const reply = await hook(toolCall('Write', { file_path: 'a', content: `# key\n${token}` }), {
      ...model,
      host: 'codex',
    })
    expect(JSON.stringify([reply, model.requests])).toMatch(/REDACTED/)
    expect(JSON.stringify([reply, model.requests])).not.toContain(token)
  })

  test("a result's text is judged wherever it lies, and media are left out", async () => {
    const { hook } = withRules([{ event: 'PostToolUse', then: 'context', message: '{{call.output}}' }])
    const tool_response = [
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      { issue: { type: 'image', body: 'text' } },
    ]
    const reply = await hook({ ...toolCall('mcp__a__b', {}, 'PostToolUse'), tool_response })
    expect(reply.hookSpecificOutput.additionalContext).toBe('text')
  })

  test('input nested past the limit is asked about, and a thousand levels are judged', async () => {
    const { run, project } = withRules([{ ...before, when: 'call.secrets', then: 'deny' }])
    const nested = (depth: number) => `${'['.repeat(depth)}"ghp_${'a1'.repeat(18)}"${']'.repeat(depth)}`
    const event = JSON.stringify({ ...toolCall('mcp__a__b', { deep: 0 }), cwd: project })
    const replyAt = async (depth: number) =>
      (await run(['claude-code'], { stdin: event.replace(':0', `:${nested(depth)}`) })).stdout
    expect(await replyAt(1000)).toContain('"deny"')
    expect(await replyAt(1_000_000)).toMatch(/"ask".*limit/)
  })

  test('control characters from an event never come back raw', async () => {
    const { hook } = withRules([{ ...before, then: 'deny', message: '{{input.command}}' }])
    const { permissionDecisionReason } = (await hook(shellCall('echo \x1b[2J\u202e'))).hookSpecificOutput
    expect(permissionDecisionReason).toContain('echo \\u001b[2J\\u202e')
  })
})

describe('skills', () => {
  const skill = { type: 'choice', instructions: 'Which?', criteria: { none: 'None.' }, skills: ['skills'] }
  const suggest = { event: 'UserPromptSubmit', questions: { skill }, then: 'context', message: 'Try {{skill}}.' }

  test('become options, and follow edits', async () => {
    const model = await standIn({ answers: { skill: '发布' } })
    const { hook, write } = withRules(
      [suggest],
      {},
      {
        'skills/a/SKILL.md': '\uFEFF---\r\nname: 发布\r\ndescription: >\r\n  Ships a\r\n  release\r\n---\r\nBody',
        'skills/b/SKILL.md': '---\ndescription: Use when: tests fail\n---\n',
        'skills/notes.txt': 'not a skill',
      },
    )
    expect((await hook(prompt('ship it'), model)).hookSpecificOutput.additionalContext).toBe('Try 发布.')
    expect(model.requests[0]?.questions.skill).toEqual({
      type: 'choice',
      instructions: 'Which?',
      criteria: { none: 'None.', 发布: 'Ships a release', b: 'Use when: tests fail' },
    })
    write('skills/b/SKILL.md', '---\nname: b\ndescription: Edited\n---\n')
    await hook(prompt('ship it'), model)
    expect(model.requests[1]?.questions.skill?.criteria).toMatchObject({ b: 'Edited' })
  })

  test('ask nothing when there are none', async () => {
    const model = await standIn()
    expect(await withRules([suggest]).hook(prompt('ship it'), model)).toBeUndefined()
    expect(model.requests).toEqual([])
  })
})

describe('long text', () => {
  const answers = (request: { text: string }) => (request.text.includes('PAYLOAD') ? 0.9 : 0.1)
  const writing = (content: string) => toolCall('Write', { file_path: 'notes.txt', content })
  const onContent = { ...risky, state: '{{tool_input.content}}' }

  test('is judged in overlapping, well-formed windows, so a payload is found wherever it lies', async () => {
    const model = await standIn({ answers })
    const { hook } = withRules([onContent], { max_chars: 101 })
    for (const offset of [0, 39, 49, 50, 200, 400]) {
      const reply = await hook(writing(`${'😀'.repeat(offset)}PAYLOAD${'😀'.repeat(400 - offset)}`), model)
      expect(reply.hookSpecificOutput.permissionDecision).toBe('deny')
    }
    for (const { state } of model.requests)
      expect((state as string).isWellFormed() && (state as string).length <= 101).toBe(true)
  })

  test('is allowed only if every window is', async () => {
    const model = await standIn({ answers })
    const { hook } = withRules([{ ...onContent, when: 'risk < 0.5', then: 'allow' }], { max_chars: 100 })
    const padding = 'word '.repeat(100)
    expect((await hook(writing(padding), model)).hookSpecificOutput.permissionDecision).toBe('allow')
    expect(await hook(writing(`${padding}PAYLOAD${padding}`), model)).toBeUndefined()
  })

  test('past the bound is never allowed, and is asked about before a tool', async () => {
    const model = await standIn({ answers })
    const huge = writing(Array.from({ length: 5000 }, (_, n) => n).join(' '))
    const allowing = await withRules([{ ...onContent, when: 'risk < 0.5', then: 'allow' }], { max_chars: 100 }).hook(
      huge,
      model,
    )
    expect(allowing?.hookSpecificOutput).toBeUndefined()
    expect(model.requests).toHaveLength(32)
    expect((await withRules([onContent], { max_chars: 100 }).hook(huge, model)).hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('limit of 32 windows'),
    })
  })

  test('past the bound after a tool, the model is warned', async () => {
    const model = await standIn({ answers })
    const { hook } = withRules([{ ...risky, event: 'PostToolUse' }], { max_chars: 100 })
    expect((await hook(result('word '.repeat(5000)), model)).hookSpecificOutput.additionalContext).toContain(
      'could not be checked',
    )
  })

  test.each([
    ['more files than can be asked about', 600, 0],
    ['more files than can be answered in time', 100, 700],
  ])('a patch of %s is asked about', async (_, files, delayMs) => {
    const model = await standIn({ answers, delayMs })
    const patch = patchOf(...Array.from({ length: files }, (_, n) => `*** Add File: ${n}.txt\n+file ${n}`))
    const reply = await withRules([onContent], { timeout_ms: 2500 }).hook(toolCall('apply_patch', patch), model)
    expect(reply.hookSpecificOutput.permissionDecision).toBe('ask')
  })

  test('cannot hang a regex', async () => {
    const { hook } = withRules([{ ...before, when: 'tool_input.content matches "x.*y.*z$|Q"', then: 'deny' }])
    expect((await hook(writing(`${'xy'.repeat(500_000)}Q`))).hookSpecificOutput.permissionDecision).toBe('deny')
  })
})

describe('rewrite, replace and halt', () => {
  const sandbox = {
    ...before,
    id: 'sandbox',
    tools: 'Write',
    then: 'rewrite',
    input: { file_path: 'sandbox/{{input.file_path | relative}}' },
  }
  const writing = (file_path: string) => toolCall('Write', { file_path, content: 'text' })

  test('the first rewrite applies once, approves nothing and cannot be steered out of its folder', async () => {
    const { hook } = withRules([sandbox, { ...sandbox, id: 'second', input: { content: 'other' } }])
    const reply = (await hook(writing('../../a.txt'))).hookSpecificOutput
    expect(reply).toEqual({
      hookEventName: 'PreToolUse',
      updatedInput: { file_path: 'sandbox/a.txt', content: 'text' },
    })
  })

  test.each([
    ['deny', '^a', 'deny'],
    ['deny', '^sandbox', 'deny'],
    ['ask', '^sandbox', 'ask'],
    ['allow', '^sandbox', undefined],
    ['allow', '^a', undefined],
    ['allow', 'txt$', 'allow'],
  ])('both forms are judged: %s on %s gives %s', async (then, pattern, expected) => {
    const { hook } = withRules([sandbox, { ...before, when: `input.file_path matches "${pattern}"`, then }])
    expect((await hook(writing('a.txt'))).hookSpecificOutput.permissionDecision).toBe(expected)
  })

  test('a rewrite of a field that the call lacks denies', async () => {
    const reply = await withRules([sandbox]).hook(toolCall('apply_patch', patchOf('*** Add File: a', '+a')), {
      host: 'codex',
    })
    expect(reply.hookSpecificOutput.permissionDecision).toBe('deny')
    expect(reply.hookSpecificOutput.permissionDecisionReason).toContain('sandbox/a')
  })

  test('text filled into a command stays text', async () => {
    const { hook } = withRules([
      { ...before, then: 'rewrite', input: { command: 'note {{input.description}}; {{input.command}}' } },
    ])
    const reply = await hook(toolCall('Bash', { command: 'make all', description: "it's $(x)" }))
    expect(reply.hookSpecificOutput.updatedInput.command).toBe("note 'it'\\''s $(x)'; make all")
  })

  test('replace gives the model the message alone', async () => {
    const reply = await withRules([
      { event: 'PostToolUse', then: 'replace', message: '{{call.output.length}} characters' },
    ]).hook(result('hello'))
    expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toBe('5 characters')
  })

  test('halt outranks deny, and is a deny where the host cannot halt', async () => {
    const { hook } = withRules([
      { ...before, then: 'deny' },
      { ...before, id: 'enough', then: 'halt' },
    ])
    expect(await hook(shellCall('make'))).toMatchObject({
      continue: false,
      hookSpecificOutput: { permissionDecision: 'deny' },
    })
    const onCodex = await hook(shellCall('make'), { host: 'codex' })
    expect(onCodex.continue).toBeUndefined()
    expect(onCodex.hookSpecificOutput.permissionDecisionReason).toMatch(/enough.*Stop now/s)
  })

  test('context that a host cannot take before a tool is said at its next chance', async () => {
    const { hook } = withRules([{ ...before, then: 'context', message: 'Mind the style guide.' }])
    const call = { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command: 'make' } }
    expect(await hook(call, { host: 'gemini' })).toBeUndefined()
    const after = { ...call, hook_event_name: 'AfterTool', tool_response: { llmContent: 'ok' } }
    expect((await hook(after, { host: 'gemini' })).hookSpecificOutput.additionalContext).toBe('Mind the style guide.')
    expect(await hook(after, { host: 'gemini' })).toBeUndefined()
  })
})
