import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { noul, PROJECT_RULES, ruleFile, script, toolCall, USER_RULES, withRules } from '../support/rules.ts'
import { echoingModel, json, LOG, loggedLines, type Machine, onWord, risky, work } from '../support/tuning.ts'

const logging = (...rules: object[]) => withRules(rules, { log: LOG })
const change = (box: Machine, ...rules: object[]) => box.write(USER_RULES, ruleFile(rules, { log: LOG }))

test('a new threshold is tried on the logged answers, with no request', async () => {
  const box = logging(risky())
  const model = await echoingModel()
  await work(box, ['job 0.2', 'job 0.6', 'job 0.9'], model.env)
  expect(await json(box, ['replay'], model.env)).toMatchObject({ events: 3, same: 3 })
  rmSync(box.path('~/.xiangxin/answers'), { recursive: true })
  change(box, risky({ id: 'renamed', questions: { danger: noul('Is it risky?') }, when: 'danger > 0.7' }))
  expect(await json(box, ['replay'], model.env)).toMatchObject({
    same: 2,
    changes: [{ id: loggedLines(box)[1].id, from: 'deny', to: 'pass', rules: ['risky'] }],
  })
  expect((await box.run(['replay'])).stdout).toMatch(/deny → pass +risky +\$ job 0.6/)
  expect(model.requests).toHaveLength(3)
})

test("a user's path rule still holds from the root above a subfolder that has rules of its own", async () => {
  const box = logging({ event: 'PreToolUse', writes: 'migrations/**', then: 'deny' })
  box.write(`app/${PROJECT_RULES}`, '')
  const reply = await box.hook({ ...shellCall('touch ../migrations/1.sql'), cwd: box.path('app') })
  expect(reply.hookSpecificOutput.permissionDecision).toBe('deny')
  expect(await json(box, ['replay'])).toMatchObject({ events: 1, same: 1 })
})

test('a new question is not judged until --ask, whatever on_error says', async () => {
  const box = logging(risky())
  const model = await echoingModel()
  await work(box, ['job 0.2', 'job 0.6', 'boom'], model.env)
  change(box, onWord('boom'), risky({ questions: { risk: noul('Is it rash?') }, when: 'risk > 0.1', on_error: 'deny' }))
  const offline = await json(box, ['replay'], model.env)
  expect(offline).toMatchObject({ changed: 1, unjudged: 2, requests: 0 })
  expect(offline.unjudged_events[0]).toMatchObject({
    id: loggedLines(box)[0].id,
    reason: expect.stringContaining('--ask'),
  })
  expect(await json(box, ['replay', '--ask', '--max-requests', '1'], model.env)).toMatchObject({
    unjudged: 1,
    requests: 1,
  })
  expect(await json(box, ['replay', '--ask'], model.env)).toMatchObject({ changed: 2, same: 1, unjudged: 0 })
  expect(model.requests).toHaveLength(5)
})

test.skipIf(process.platform === 'win32')("effects and facts are the logged ones, not today's disk", async () => {
  const scripted = { id: 'scripted', event: 'PreToolUse', when: '"DROP" in call.script', then: 'deny' }
  const box = logging(scripted)
  box.write('vault/a.txt', '')
  box.write('job.sh', 'echo DROP')
  symlinkSync(box.path('vault'), box.path('door'))
  await work(box, ['touch door/a.txt', 'bash job.sh'])
  rmSync(box.path('door'))
  box.write('job.sh', 'echo fine')
  change(box, scripted, { id: 'vault', event: 'PreToolUse', writes: 'vault/**', then: 'ask' })
  expect(await json(box, ['replay'])).toMatchObject({ same: 1, changes: [{ event: '$ touch door/a.txt', to: 'ask' }] })
  change(box, { id: 'main', event: 'PreToolUse', when: 'call.branch == "feature"', then: 'ask' })
  expect(await json(box, ['replay'])).toMatchObject({ unjudged: 2 })
})

test('no program is run', async () => {
  const box = logging(onWord('x'))
  await work(box, ['ls'])
  const run = script('require("fs").writeFileSync("ran", "")')
  change(box, { id: 'check', event: 'PreToolUse', run, when: 'run.failed', then: 'deny' })
  expect((await json(box, ['replay', '--ask'])).unjudged_reasons).toEqual([
    { reason: 'check: its program was not run', events: 1 },
  ])
  expect(existsSync(box.path('ran'))).toBe(false)
})

test('shortened text is not judged, but the rest of its event is', async () => {
  const byText = { id: 'text', event: 'PreToolUse', when: '"END" in tool_input.content', then: 'deny' }
  const box = logging(byText)
  await box.hook(toolCall('Write', { file_path: 'big.txt', content: `${'x'.repeat(50_000)}END` }))
  expect(await json(box, ['replay'])).toMatchObject({ changed: 0, unjudged: 1 })
  change(box, { id: 'path', event: 'PreToolUse', writes: '*.txt', then: 'ask' })
  expect(await json(box, ['replay'])).toMatchObject({ changes: [{ from: 'deny', to: 'ask' }] })
})

test('masking invents no change', async () => {
  const box = logging(onWord('x'))
  await work(box, [`deploy ghp_${'Zq8Lm3Vx7Tb1'.repeat(3)}`])
  change(box, { id: 'secrets', event: 'PreToolUse', when: 'call.secrets', then: 'ask' })
  expect(await json(box, ['replay'])).toMatchObject({ changes: [{ to: 'ask' }] })
  rmSync(box.path(LOG))
  change(box, onWord('ghp_'))
  await work(box, [`deploy ghp_${'Zq8Lm3Vx7Tb1'.repeat(3)}`])
  expect(await json(box, ['replay'])).toMatchObject({ changed: 0, unjudged: 1 })
})

test("each event meets its own project's rules", async () => {
  const box = logging(onWord('x'))
  box.write(PROJECT_RULES, ruleFile([onWord('make')]))
  box.write('~/other/.xiangxin/hooks.yaml', ruleFile([onWord('ls')]))
  await work(box, ['ls', 'make'])
  for (const command of ['ls', 'make'])
    await box.hook({ ...shellCall(command), session_id: '2', cwd: box.path('~/other') })
  expect(await json(box, ['replay'])).toMatchObject({ same: 4 })
  rmSync(box.path('~/other'), { recursive: true })
  expect(await json(box, ['replay'])).toMatchObject({ same: 2, unjudged: 2 })
})

test('shadow rules act only on request, and a draft file can be tried', async () => {
  const box = logging(onWord('ls', { shadow: true }))
  await work(box, ['ls'])
  expect((await json(box, ['replay'])).changed).toBe(0)
  expect((await json(box, ['replay', '--with-shadow'])).changed).toBe(1)
  box.write('draft.yaml', ruleFile([onWord('ls')]))
  expect((await json(box, ['replay', '--config', 'draft.yaml'])).changed).toBe(1)
})

test('a rule file that does not load is an error, not its older version', async () => {
  const box = logging(onWord('ls'))
  await work(box, ['ls'])
  change(box, onWord('ls', { then: 'denny' }))
  expect(await box.run(['replay'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/hooks.yaml:\d+:\d+/) })
})
