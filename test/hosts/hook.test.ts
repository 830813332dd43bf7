import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { BINARY, machine, REPO, shellCall } from '../support/machine.ts'

const withRules = (...rules: object[]) => machine({ '~/.xiangxin/hooks.json': JSON.stringify({ packs: [], rules }) })
const before = (then: string, more?: object) => ({ id: 'r', event: 'PreToolUse', then, message: 'Why.', ...more })
const payload = (name: string) => JSON.parse(readFileSync(join(REPO, 'test/payloads', `${name}.json`), 'utf8'))
/** A captured payload, moved into the scratch project. */
const captured = (name: string) => {
  const { cwd: _, ...rest } = payload(name)
  return rest
}
const saying = (words: string) => expect.stringContaining(words)
const verdict = (permissionDecision: string, words: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: saying(words) },
})
const toSandbox = before('rewrite', { message: undefined, input: { file_path: 'sandbox/a.txt' } })

test.each(['claude-code', 'codex', 'hermes'])(
  'with the default rules, ordinary %s payloads pass in silence',
  async (host) => {
    const box = machine()
    const names = readdirSync(join(REPO, 'test/payloads', host)).filter((name) => name !== 'output-cases.json')
    for (const name of names) {
      const stdin = JSON.stringify(payload(`${host}/${name.slice(0, -5)}`)).replaceAll('/home/dev/project', box.project)
      expect({ name, ...(await box.run([host], { stdin })) }).toEqual({ name, code: 0, stdout: '', stderr: '' })
    }
  },
)

describe('Claude Code', () => {
  test.each(['deny', 'allow'])('%s carries its reason where the model reads it', async (then) => {
    expect(await withRules(before(then)).hook(shellCall('ls'))).toEqual(verdict(then, 'Why.'))
  })

  test('ask tells the person, and the model too', async () => {
    const { hookSpecificOutput } = verdict('ask', 'Why.')
    expect(await withRules(before('ask')).hook(shellCall('ls'))).toEqual({
      hookSpecificOutput: { ...hookSpecificOutput, additionalContext: saying('Why.') },
    })
  })

  test('halt refuses the call too, since ending the turn alone lets it run', async () => {
    const reply = await withRules(before('halt')).hook(shellCall('ls'))
    expect(reply).toEqual({ continue: false, stopReason: saying('Why.'), ...verdict('deny', 'Why.') })
  })

  test('a rewrite sends the whole input, and approves nothing', async () => {
    const { hookSpecificOutput } = await withRules(toSandbox).hook(captured('claude-code/PreToolUse-write'))
    expect(hookSpecificOutput.updatedInput).toEqual({ file_path: 'sandbox/a.txt', content: 'one\n' })
    expect(hookSpecificOutput).not.toHaveProperty('permissionDecision')
  })

  test.each([
    ['bash', { stdout: saying('Gone.'), stderr: '' }],
    ['read', { type: 'text', file: { content: saying('Gone.'), filePath: '/home/dev/project/a.txt' } }],
    ['agent', { status: 'completed', content: [{ type: 'text', text: saying('Gone.') }] }],
    ['mcp', saying('Gone.')],
    ['edit', { originalFile: '', structuredPatch: [] }],
  ])('the result of %s is overwritten in its own shape', async (tool, updatedToolOutput) => {
    for (const then of ['deny', 'replace']) {
      const reply = await withRules({ event: 'PostToolUse', then, message: 'Gone.' }).hook(
        captured(`claude-code/PostToolUse-${tool}`),
      )
      expect(reply.hookSpecificOutput).toMatchObject({ updatedToolOutput })
      expect(JSON.stringify(reply)).toContain('Gone.')
    }
  })

  test("a failed call's error is its result", async () => {
    const box = withRules({
      event: 'PostToolUse',
      when: 'call.output matches "code 3"',
      then: 'context',
      message: 'Seen.',
    })
    const { hookSpecificOutput } = await box.hook(captured('claude-code/PostToolUseFailure-bash'))
    expect(hookSpecificOutput).toEqual({ hookEventName: 'PostToolUseFailure', additionalContext: 'Seen.' })
  })

  test('long context keeps both ends, within what the host shows', async () => {
    const box = withRules(before('context', { message: `start${'x'.repeat(20_000)}end` }))
    const { additionalContext } = (await box.hook(shellCall('ls'))).hookSpecificOutput
    expect(additionalContext).toMatch(/^startx+\n\[… the middle is left out …\]\nx+end$/)
    expect(additionalContext.length).toBeLessThanOrEqual(10_000)
  })

  test.each([
    captured('claude-code/UserPromptSubmit-task-notification'),
    { hook_event_name: 'UserPromptSubmit', prompt: 'Carry on.', source: 'schedule_wakeup' },
  ])("a prompt that no person typed does not end the step's profile", async (notice) => {
    const box = withRules(before('deny', { profile: 'review' }))
    await box.hook({ hook_event_name: 'UserPromptSubmit', prompt: '[xiangxin: review]\nLook.' })
    await box.hook({ ...notice, session_id: 'session-1' })
    expect(await box.verdict('ls')).toBe('deny')
    await box.hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Thanks.', source: 'user' })
    expect(await box.verdict('ls')).toBe('pass')
  })
})

describe('Codex', () => {
  const host = 'codex'

  test('ask is never printed, as Codex would run the command', async () => {
    expect(await withRules(before('ask')).hook(shellCall('ls'), { host })).toMatchObject(verdict('deny', 'Why.'))
  })

  test('allow prints nothing, as Codex rejects it', async () => {
    expect(await withRules(before('allow')).hook(shellCall('ls'), { host })).toBeUndefined()
  })

  test('halt is a plain deny, as Codex rejects `continue` there', async () => {
    expect(await withRules(before('halt')).hook(shellCall('ls'), { host })).toEqual(verdict('deny', 'Why.'))
  })

  test('a rewrite comes with the allow that Codex demands', async () => {
    const box = withRules(before('rewrite', { message: undefined, input: { command: 'ls -l' } }))
    expect((await box.hook(shellCall('ls'), { host })).hookSpecificOutput).toMatchObject({
      permissionDecision: 'allow',
      updatedInput: { command: 'ls -l' },
    })
  })

  test('half a surrogate pair, which would void the reply, is not printed', async () => {
    const box = withRules(before('deny', { message: '{{tool_input.command}}' }))
    const { stdout } = await box.run([host], { stdin: JSON.stringify(shellCall('echo \ud83d')) })
    expect(stdout).toContain('deny')
    expect(stdout).not.toContain('\\ud83d')
  })

  test('its payload is recognised on the command line of Claude Code, whose plugins it loads', async () => {
    expect(await withRules(before('ask')).hook(captured('codex/PreToolUse-bash'))).toMatchObject(
      verdict('deny', 'Why.'),
    )
  })
})

describe.each(['hermes', 'claude-code'])('hermes through the %s command line', (host) => {
  const accepted: { event: string; hermes_reads: object | null }[] = payload('hermes/output-cases')

  async function replyTo(name: string, ...rules: object[]) {
    const event = captured(`hermes/${name}`)
    const reply = await withRules(...rules).hook(event, { host })
    const forms = accepted
      .filter((one) => one.event === event.hook_event_name)
      .map((one) => Object.keys(one.hermes_reads ?? {}))
    expect(forms).toContainEqual(Object.keys(reply))
    return reply
  }

  test.each(['deny', 'ask', 'halt'])('%s blocks the call', async (then) => {
    expect(await replyTo('pre_tool_call-terminal', before(then, { tools: 'Bash' }))).toEqual({
      action: 'block',
      message: saying('Why.'),
    })
  })

  test("a rewrite uses hermes's argument names", async () => {
    const args = { mode: 'replace', path: 'sandbox/a.txt', old_string: 'one', new_string: 'two' }
    expect(await replyTo('pre_tool_call-patch', toSandbox)).toEqual({ action: 'modify', args })
  })

  test('a prompt gets context, and a turn is sent back', async () => {
    const hint = { event: 'UserPromptSubmit', then: 'context', message: 'Said: {{prompt}}' }
    expect(await replyTo('pre_llm_call', hint)).toEqual({ context: 'Said: hello' })
    const unfinished = { event: 'Stop', then: 'deny', message: '{{last_assistant_message}}' }
    expect(await replyTo('pre_verify', unfinished)).toEqual({ action: 'continue', message: saying('I edited a.txt.') })
  })

  test('a warning about a result waits for the next prompt', async () => {
    const box = withRules({
      event: 'PostToolUse',
      when: 'call.output matches "marker"',
      then: 'context',
      message: 'Beware.',
    })
    expect(await box.hook(captured('hermes/post_tool_call'), { host })).toBeUndefined()
    expect(await box.hook(captured('hermes/pre_llm_call'), { host })).toEqual({ context: saying('Beware.') })
  })
})

describe('input that cannot be judged', () => {
  const cutShort = (event: object) => JSON.stringify(event).slice(0, -2)
  const replyTo = async (args: string[], stdin: string, env?: object) => {
    const { code, stdout } = await machine().run(args, { stdin, env: { ...env } })
    expect(code).toBe(0)
    return stdout ? JSON.parse(stdout) : undefined
  }

  test.each([
    ['', 'empty'],
    ['not json', 'not a JSON object'],
    ['[]', 'not a JSON object'],
    ['{}', 'no hook_event_name'],
    [cutShort(shellCall('ls')), 'not a JSON object'],
    ['{"hook_event_name": "PreToolUse"}', 'no tool_name'],
    [JSON.stringify({ ...shellCall('ls'), cwd: 7 }), 'cwd is not text'],
    [JSON.stringify({ ...shellCall('ls'), tool_input: { script: 'ls' } }), 'command'],
  ])('%j asks or refuses, naming the cause', async (stdin, cause) => {
    expect(await replyTo(['claude-code'], stdin)).toEqual(verdict('ask', cause))
    expect(await replyTo(['codex'], stdin)).toMatchObject(verdict('deny', cause))
  })

  test.each([
    [['--confg', 'x'], 'unknown argument "--confg"'],
    [['--config'], 'no value after --config'],
  ])('the flags %j are refused', async (flags, cause) => {
    expect(await replyTo(['claude-code', ...flags], JSON.stringify(shellCall('ls')))).toEqual(verdict('ask', cause))
  })

  test('a failure of our own refuses visibly', async () => {
    const noHome = { HOME: 'nowhere', USERPROFILE: 'nowhere' }
    expect(await replyTo(['codex'], JSON.stringify(shellCall('ls')), noHome)).toEqual(
      verdict('deny', 'HOME must be an absolute path'),
    )
  })

  test('broken input is still answered in the form of its sender', async () => {
    const stdin = cutShort(payload('hermes/pre_tool_call-terminal'))
    expect(await replyTo(['claude-code'], stdin)).toEqual({ action: 'block', message: saying('could not judge') })
  })

  test('Stop is never held up', async () => {
    const stop = payload('codex/Stop-first')
    const warning = { systemMessage: saying('could not judge') }
    expect(await replyTo(['codex'], cutShort(stop))).toEqual(warning)
    expect(await replyTo(['codex'], cutShort({ ...stop, hook_event_name: undefined }))).toEqual(warning)
    expect(await replyTo(['codex', '--bad'], JSON.stringify(stop))).toEqual(warning)
    expect(await replyTo(['hermes'], cutShort(payload('hermes/pre_verify')))).toBeUndefined()
  })

  test('an event over the limit is refused by name', async () => {
    const stdin = JSON.stringify(shellCall('x'.repeat(65 << 20)))
    expect(await replyTo(['codex'], stdin)).toEqual(verdict('deny', 'limit of 64 MB'))
  })

  test('an event that we do not know passes', async () => {
    expect(await replyTo(['claude-code'], '{"hook_event_name": "SomethingNew"}')).toBeUndefined()
  })
})

describe('the process', () => {
  test('takes a BOM, no host name, and both spellings of a flag', async () => {
    const box = machine({ 'my rules.json': JSON.stringify({ rules: [before('deny', { profile: 'b' })] }) })
    const stdin = `\uFEFF${JSON.stringify(shellCall('ls'))}\r\n`
    const { stdout } = await box.run(['--config=my rules.json', '--profile', 'b'], { stdin })
    expect(JSON.parse(stdout)).toEqual(verdict('deny', 'Why.'))
  })

  test.skipIf(process.platform === 'win32')(
    'on a non-blocking socket, reads an event in pieces and writes a large reply to a slow reader',
    async () => {
      const box = withRules(toSandbox)
      const content = '文'.repeat(700_000)
      const event = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'a', content } }
      const bytes = Buffer.from(JSON.stringify(event))
      const server = createServer().listen(box.path('socket'))
      const ours = connect(box.path('socket'))
      const [theirs] = await once(server, 'connection')
      // Node makes a child's own stdio blocking, so the socket goes in as descriptor 3.
      spawn('sh', ['-c', 'exec "$0" <&3 >&3', BINARY], {
        cwd: box.project,
        env: box.env,
        stdio: ['ignore', 'ignore', 'ignore', theirs],
      })
      theirs.destroy()
      server.close()
      for (let at = 0; at < bytes.length; at += 500_000) {
        await setTimeout(20)
        ours.write(bytes.subarray(at, at + 500_000))
      }
      ours.end()
      await setTimeout(100)
      expect(JSON.parse(await text(ours)).hookSpecificOutput.updatedInput.content === content).toBe(true)
    },
  )
})
