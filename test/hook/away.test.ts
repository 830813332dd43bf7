import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { noul, prompt, ruleFile, USER_RULES, withRules } from '../support/rules.ts'

const PUSH = 'git push --force origin topic'
const AWAY = { env: { XIANGXIN_HOOKS_PROFILE: 'away' } }

type Box = ReturnType<typeof machine>

const reasonFor = async (box: Box, command: string, options?: Parameters<Box['hook']>[1]): Promise<string> =>
  (await box.hook(shellCall(command), options)).hookSpecificOutput.permissionDecisionReason
const idIn = (text: string) => /(?:approve|exempt|why) ([A-Z]\d[A-Z\d]{4})\b/.exec(text)?.[1] as string

function backdate(box: Box, id: string, hours: number): void {
  const file = box.path(`~/.xiangxin/approvals/${id}.json`)
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), at: Date.now() - hours * 3_600_000 }))
}

test.each(['claude-code', 'codex'])('on %s a stop has one id, for every command', async (host) => {
  const box = machine({ [USER_RULES]: 'log: log.jsonl' })
  const id = idIn(await reasonFor(box, PUSH, { host }))
  expect(idIn(await reasonFor(box, PUSH, { host }))).toBe(id)
  expect((await box.run(['log'])).stdout.match(new RegExp(id, 'g'))).toHaveLength(2)
  for (const words of [['why'], ['log', 'show'], ['approve']])
    expect((await box.run([...words, id.toLowerCase()])).stdout).toContain(PUSH)
  expect((await box.hook(shellCall(PUSH), { host })).hookSpecificOutput.permissionDecision).toBeUndefined()
  expect((await box.run(['exempt', id])).stdout).toContain(PUSH)
})

test('a stop is found after later ones have pushed it out of the recent list', async () => {
  const box = machine()
  const id = idIn(await reasonFor(box, PUSH))
  box.write('~/.xiangxin/stops.jsonl', '')
  expect((await box.run(['exempt', id])).stdout).toContain(PUSH)
})

describe('away', () => {
  test('a question becomes a refusal, which can be approved the next day', async () => {
    const box = machine()
    expect(await box.hook(prompt('[xiangxin: away]\nGo.'))).toBeUndefined()
    const { hookSpecificOutput: said } = await box.hook(shellCall(PUSH))
    expect(said).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('Carry on'),
    })
    const id = idIn(said.permissionDecisionReason)
    backdate(box, id, 20)
    const { stdout } = await box.run(['why'])
    expect([stdout.includes(`approve ${id}`), stdout.includes('prompt')]).toEqual([true, false])
    await box.run(['approve', id])
    await box.hook(prompt('Try again.'))
    expect([await box.verdict(PUSH), await box.verdict(PUSH)]).toEqual(['pass', 'ask'])
  })

  test('leaves a pass and a deny as they are, and no approval lifts the deny', async () => {
    const box = machine()
    expect(await box.hook(shellCall('ls'), AWAY)).toBeUndefined()
    expect(await reasonFor(box, 'rm -rf ~', AWAY)).not.toContain('approve')
    const { id } = JSON.parse((await box.run(['why', '--json'])).stdout)
    expect((await box.run(['approve', id])).stderr).toContain('none lifts a deny')
  })

  test('nothing waits at a prompt, not even a call that could not be judged', async () => {
    const box = withRules([{ event: 'PermissionRequest', then: 'ask' }])
    const request = await box.hook(shellCall('make', 'PermissionRequest'), AWAY)
    expect(request.hookSpecificOutput.decision.behavior).toBe('deny')
    for (const tool_input of [{ command: 5 }, 'ls']) {
      const reply = await box.hook({ ...shellCall(''), tool_input }, AWAY)
      expect(reply.hookSpecificOutput.permissionDecision).toBe('deny')
    }
    expect(await machine({ [USER_RULES]: 'rules: [' }).verdict('make', AWAY)).toBe('deny')
  })

  test('in a headless run, why advises no prompt', async () => {
    const box = machine()
    const id = idIn(await reasonFor(box, PUSH, { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } }))
    expect((await box.run(['why'])).stdout).toMatch(new RegExp(`this once +xiangxin-hook approve ${id}`))
    backdate(box, id, 8 * 24)
    expect((await box.run(['why'])).stdout).toMatch(/this once +have the agent try again/)
  })
})

describe('pause RULE', () => {
  test('is mentioned from the third question, and rests that rule in this project alone', async () => {
    const box = machine({ '~/other/.git/HEAD': '' })
    const reasons = []
    for (const branch of 'abc') reasons.push(await reasonFor(box, `git push --force origin ${branch}`))
    expect(reasons.map((it) => it.includes('xiangxin-hook pause git-force-push'))).toEqual([false, false, true])
    expect((await box.run(['pause', 'git-force-push', '30'])).stdout).toContain('30 min')
    expect(await box.hook(shellCall(PUSH))).toEqual({
      systemMessage: expect.stringContaining('git-force-push is paused'),
    })
    expect(await box.verdict('npm publish')).toBe('ask')
    const elsewhere = await box.hook({ ...shellCall(PUSH), session_id: 'other', cwd: box.path('~/other') })
    expect(elsewhere.hookSpecificOutput.permissionDecision).toBe('ask')
    expect((await box.run(['doctor'], { env: { PATH: '' } })).stdout).toContain('git-force-push is paused here')
    expect((await box.run(['explain', 'ls'])).stderr).toContain('git-force-push is paused')
    await box.run(['pause', 'git-force-push', '0'])
    expect(await box.verdict(PUSH)).toBe('ask')
  })

  test.each([
    ['files-vital-folder', 'only a rule that asks'],
    ['self-host-settings', 'self-protection'],
    ['git-force-psh', 'Did you mean "git-force-push"'],
  ])('refuses %s', async (rule, cause) => {
    expect((await machine().run(['pause', rule])).stderr).toContain(cause)
  })

  test('lifts no deny that the rule has since become', async () => {
    const rule = { id: 'careful', event: 'PreToolUse', runs: 'make' }
    const box = withRules([{ ...rule, then: 'ask' }])
    await box.run(['pause', 'careful'])
    box.write(USER_RULES, ruleFile([{ ...rule, then: 'deny' }]))
    expect(await box.verdict('make')).toBe('deny')
  })
})

test('an outage is not offered an exemption', async () => {
  const rule = { event: 'PreToolUse', questions: { q: noul('Bad?') }, when: 'q > 0.5', then: 'deny', on_error: 'ask' }
  const box = withRules([rule], { relay: false })
  const reply = await box.hook(shellCall('make'))
  expect(reply.hookSpecificOutput.permissionDecision).toBe('ask')
  expect(JSON.stringify(reply)).not.toMatch(/exempt|rules are off/)
})

describe('in Chinese', () => {
  test.each(['批准 CODE', '同意CODE。', 'approveCODE', '批准：CODE'])('%s approves', async (words) => {
    const box = machine({ [USER_RULES]: 'language: zh' })
    const id = idIn(await reasonFor(box, PUSH, { host: 'codex' }))
    expect((await box.hook(prompt(id), { host: 'codex' })).systemMessage).toContain(`请只发送：批准 ${id}`)
    expect((await box.hook(prompt(words.replace('CODE', id)), { host: 'codex' })).systemMessage).toContain('已批准一次')
  })

  test('a prompt and why have no English of ours', async () => {
    const box = machine({ [USER_RULES]: 'language: zh' })
    expect(await reasonFor(box, PUSH)).toContain('以后不再询问：xiangxin-hook exempt')
    expect((await box.run(['why'])).stdout).toMatch(/如何放行\n +仅此一次 +在确认提示中选择同意\n +今后都放行/)
  })
})
