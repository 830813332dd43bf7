// The built plugin, driven through a fake of dsh's plugin context with captured seam arguments.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { loadPlugin } from '../support/dsh.ts'
import { machine, REPO } from '../support/machine.ts'

const captured = (name: string) => JSON.parse(readFileSync(join(REPO, 'test/payloads/dsh', `${name}.json`), 'utf8'))
const text = (value: string) => [{ type: 'text', text: value }]
const saying = (words: string) => [{ type: 'text', text: expect.stringContaining(words) }]

function fakeDsh(rules: string, services: object = {}, config?: object) {
  const box = machine({ '~/.xiangxin/hooks.yaml': rules })
  const { terminal, emit } = loadPlugin(box.env, services, config)

  const agentWith = (header: object) => ({
    session: { header: { version: 0, id: 'session-1', cwd: box.project, ...header } },
    steer: vi.fn(),
    cancel: vi.fn(),
  })
  const agent = agentWith({})
  const call = (command: string, more?: object) => ({
    ...captured('pre-execute-bash'),
    agent,
    arguments: { command },
    ...more,
  })
  return {
    ...box,
    agent,
    agentWith,
    terminal,
    emit,
    call,
    pre: (execution: object, later: object = { kind: 'allow' }) =>
      emit('tools/pre-execute', execution, async () => later),
    approve: (later = 'unavailable', callId = 'call_1') =>
      emit('approval/request', { agent, callId }, async () => later),
    post: (execution: object, result: object = captured('post-execute-bash').result) =>
      emit('tools/post-execute', execution, result, async () => ({ kind: 'accept', later: true })),
    step: (messages: unknown[], to = agent) =>
      emit('agent/pre-step', { agent: to, messages }, async () => ({ kind: 'enter', messages, later: true })),
  }
}

const prompt = (words: string) => [{ content: text(words), source: { kind: 'user' } }]
const ASK =
  'rules: [{event: PreToolUse, runs: touch, then: ask, message: Sure?}, {event: PermissionRequest, then: allow}]'

test('a call passes on to later plugins, unless a rule or a built-in pack refuses it', async () => {
  const dsh = fakeDsh('rules: [{event: PreToolUse, writes: a.txt, then: deny, message: Frozen.}]')
  expect(await dsh.pre(dsh.call('ls'), { kind: 'ask', reason: 'theirs' })).toEqual({ kind: 'ask', reason: 'theirs' })
  expect(await dsh.pre(dsh.call('rm -rf ~'))).toMatchObject({ kind: 'deny' })
  for (const name of ['pre-execute-write', 'pre-execute-edit'])
    expect(await dsh.pre({ ...captured(name), agent: dsh.agent })).toEqual({
      kind: 'deny',
      reason: expect.stringContaining('Frozen.'),
    })
})

test("our ask yields to a later plugin's deny, and is never answered by our allow", async () => {
  const dsh = fakeDsh(ASK)
  expect(await dsh.pre(dsh.call('touch a'), { kind: 'deny', reason: 'theirs' })).toEqual({
    kind: 'deny',
    reason: 'theirs',
  })
  expect(await dsh.pre(dsh.call('touch b'))).toEqual({ kind: 'ask', reason: expect.stringContaining('Sure?') })
  expect(await dsh.approve('rejected')).toBe('rejected')
  await dsh.pre(dsh.call('mkdir c', { callId: 'call_2' }))
  expect(await dsh.approve('rejected', 'call_2')).toBe('allowed-once')
  expect(await dsh.approve('rejected', 'never-seen')).toBe('rejected')
})

test('an ask that nobody answered is explained after the result', async () => {
  const dsh = fakeDsh(ASK)
  await dsh.pre(dsh.call('touch a'))
  await dsh.approve()
  expect(await dsh.post(dsh.call('touch a'), captured('post-execute-denied').result)).toMatchObject({
    later: true,
    additionalContexts: [{ content: saying('Sure?') }, { content: saying('Nobody is here') }],
  })
})

test('where approvals are off, an ask is a deny that the user can lift once', async () => {
  const dsh = fakeDsh(ASK, { approval: { effectivePolicy: () => 'never' } })
  expect(await dsh.pre(dsh.call('touch a'))).toMatchObject({ kind: 'deny' })
  await dsh.step(prompt(/approve [A-Z\d]{6}/.exec(dsh.terminal.mock.calls.join())?.[0] ?? 'no code was shown'))
  expect(await dsh.pre(dsh.call('touch a', { callId: 'call_2' }))).toEqual({ kind: 'allow' })
  expect(await dsh.pre(dsh.call('touch a', { callId: 'call_3' }))).toMatchObject({ kind: 'deny' })
})

test('a refused call sets off no rule after the tool, but a failed one does', async () => {
  const dsh = fakeDsh(
    'rules: [{event: PreToolUse, runs: touch, then: deny}, {event: PostToolUse, then: deny, message: Withheld.}]',
  )
  const { result } = captured('post-execute-denied')
  await dsh.pre(dsh.call('touch a'))
  expect(await dsh.post(dsh.call('touch a'), result)).toEqual({ kind: 'accept', later: true })
  await dsh.pre(dsh.call('false'))
  expect(await dsh.post(dsh.call('false'), result)).toEqual({ kind: 'block', feedback: saying('Withheld.') })
})

test.each([
  [3, { kind: 'plugin', plugin: 'xiangxin-hook' }],
  [4, { kind: 'plugin:xiangxin-hook' }],
])('context in log format %i has the source that the format accepts', async (version, source) => {
  const dsh = fakeDsh('rules: [{event: UserPromptSubmit, then: context, message: "Noted: {{prompt}}"}]')
  const { messages } = captured('pre-step-user')
  expect(await dsh.step(messages, dsh.agentWith({ version }))).toEqual({
    kind: 'enter',
    later: true,
    messages: [...messages, { id: expect.any(String), role: 'user', content: saying('Noted: hello'), source }],
  })
})

test("prompt rules judge a user's prompt and a sub-agent's task, but not a plugin's message", async () => {
  const dsh = fakeDsh('rules: [{event: UserPromptSubmit, then: deny, message: Closed.}]')
  expect(await dsh.step(captured('pre-step-steered').messages)).toMatchObject({ kind: 'enter' })
  expect(await dsh.step(prompt('hello'))).toEqual({ kind: 'reject' })
  expect(
    await dsh.step(prompt('task'), dsh.agentWith({ id: 'child', origin: 'subagent', parentSession: 'session-1' })),
  ).toEqual({ kind: 'reject' })
  expect(dsh.terminal).toHaveBeenCalledWith(expect.stringContaining('Closed.'))
})

test("a prompt's profile holds in sub-agents at any depth, and their tasks do not end it", async () => {
  const dsh = fakeDsh('rules: [{event: PreToolUse, profile: frozen, runs: touch, then: deny}]')
  await dsh.step(prompt('[xiangxin: frozen]\nReview this.'))
  for (const [id, parentSession] of [
    ['child', 'session-1'],
    ['grandchild', 'child'],
  ]) {
    const agent = dsh.agentWith({ id, parentSession, origin: 'subagent' })
    await dsh.step(prompt('A task.'), agent)
    expect(await dsh.pre(dsh.call('touch a', { agent }))).toMatchObject({ kind: 'deny' })
  }
  await dsh.step(prompt('Now fix it.'))
  expect(await dsh.pre(dsh.call('touch a'))).toEqual({ kind: 'allow' })
})

test("a task for another program's agent must carry the active profiles", async () => {
  const dsh = fakeDsh('rules: [{event: PreToolUse, profile: fix, runs: touch, then: deny}]', {}, { profile: 'docs' })
  const task = (name: string, words: string) => dsh.pre(dsh.call('', { name, arguments: { prompt: words } }))
  await dsh.step(prompt('[xiangxin: fix]\nGo.'))
  expect(await task('subagent_codex', '[xiangxin: docs]\nSee [xiangxin: fix].')).toEqual({
    kind: 'deny',
    reason: expect.stringContaining('\n[xiangxin: docs]\n[xiangxin: fix]'),
  })
  expect(await task('subagent_codex', '[xiangxin: docs]\n[xiangxin: fix]\nA task.')).toEqual({ kind: 'allow' })
  expect(await task('subagent_fork', 'A task.')).toEqual({ kind: 'allow' })
})

test('Stop steers once in a turn, judging what the model said and not its reasoning', async () => {
  const dsh = fakeDsh('rules: [{event: Stop, then: deny, message: "You said [{{last_assistant_message}}]"}]')
  const content = [{ type: 'reasoning', text: 'hmm' }, ...text('done')]
  await dsh.emit('session/event', dsh.agent.session, { type: 'assistant/message', data: { message: { content } } })
  for (let stop = 0; stop < 3; stop++) await dsh.emit('agent/turn-stopping', { agent: dsh.agent, turn: 1 })
  expect(dsh.agent.steer.mock.calls).toMatchObject([[{ content: saying('You said [done]') }]])
})

test('halt refuses the call and cancels the turn', async () => {
  const dsh = fakeDsh('rules: [{event: PreToolUse, runs: touch, then: halt, message: Enough.}]')
  expect(await dsh.pre(dsh.call('touch a'))).toMatchObject({ kind: 'deny' })
  expect(dsh.agent.cancel).toHaveBeenCalledWith({ kind: 'hook', reason: expect.stringContaining('Enough.') })
})

test('an edit of the rules applies to the next call', async () => {
  const dsh = fakeDsh('rules: [{event: PreToolUse, runs: touch a, then: deny}]')
  expect(await dsh.pre(dsh.call('touch b'))).toEqual({ kind: 'allow' })
  dsh.write('~/.xiangxin/hooks.yaml', 'rules: [{event: PreToolUse, runs: touch b, then: deny}]')
  expect(await dsh.pre(dsh.call('touch b', { callId: 'call_2' }))).toMatchObject({ kind: 'deny' })
})

test('arguments of an unforeseen shape never throw: a call is refused, and the rest goes on with a warning', async () => {
  const dsh = fakeDsh('packs: []')
  const agent = { session: {} }
  expect(await dsh.pre(dsh.call('ls', { agent }))).toMatchObject({ kind: 'deny' })
  expect(await dsh.post(dsh.call('ls'), {})).toEqual({ kind: 'accept', later: true })
  expect(await dsh.step([null])).toMatchObject({ kind: 'enter' })
  expect(await dsh.emit('approval/request', {}, async () => 'rejected')).toBe('rejected')
  expect(await dsh.emit('agent/turn-stopping', { agent })).toBeUndefined()
  expect(dsh.terminal).toHaveBeenCalledTimes(5)
})

test("a later plugin's error stays its own", async () => {
  const dsh = fakeDsh('packs: []')
  const later = vi.fn().mockRejectedValue(new Error('theirs'))
  await expect(dsh.emit('tools/pre-execute', dsh.call('ls'), later)).rejects.toThrow('theirs')
  expect(later).toHaveBeenCalledOnce()
})

test('configPath names the rule file', async () => {
  const rules = 'rules: [{ event: PreToolUse, runs: make, then: deny, message: Named. }]'
  const dsh = fakeDsh('', {}, { configPath: machine({ 'r.yaml': rules }).path('r.yaml') })
  expect(await dsh.pre(dsh.call('make'))).toEqual({ kind: 'deny', reason: expect.stringContaining('Named.') })
})

test.each([
  [{ confg: 'r.yaml' }, 'no setting "confg"'],
  [{ profile: 1 }, 'must be text'],
  [{ config: 'a', configPath: 'b' }, 'different files'],
])('the settings %j are reported, and no call passes unasked', async (settings, cause) => {
  const dsh = fakeDsh('', {}, settings)
  expect(dsh.terminal).toHaveBeenCalledWith(expect.stringContaining(cause))
  expect(await dsh.pre(dsh.call('make'))).toEqual({ kind: 'ask', reason: expect.stringContaining(cause) })
})

test.each([
  ['- id: xiangxin-agent-hooks\n  config: { configPath: r.yaml }', 'Change its id'],
  ['- id: xiangxin-hook\n  config: { confg: r.yaml }', 'confg'],
])('doctor fails the row %j', async (row, cause) => {
  const { code, stdout } = await machine({ '~/.dsh/cordis.patch.yml': row }).run(['doctor', 'dsh', '--json'])
  expect([code, stdout]).toEqual([1, expect.stringContaining(cause)])
})
