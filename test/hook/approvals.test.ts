import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { patchOf, prompt, ruleFile, toolCall, USER_RULES, withRules } from '../support/rules.ts'

const asking = { id: 'careful', event: 'PreToolUse', unless: 'ls', then: 'ask' }

/** Codex, which cannot prompt. Each call gets a new id unless it is given one. */
function onCodex(rules: object[] = [asking]) {
  const world = withRules(rules)
  let calls = 0
  const send = (event: object) => world.hook({ tool_use_id: `call-${calls++}`, ...event }, { host: 'codex' })
  const attempt = async (command: string, fields = {}) =>
    (await send({ ...shellCall(command), ...fields }))?.hookSpecificOutput?.permissionDecision ?? 'pass'
  async function refusedCode(command: string): Promise<string> {
    const { hookSpecificOutput, systemMessage } = await send(shellCall(command))
    expect(hookSpecificOutput.permissionDecision).toBe('deny')
    const code = /approve (\w{6})/.exec(hookSpecificOutput.permissionDecisionReason)?.[1] as string
    expect(systemMessage).toMatch(new RegExp(`${command}.*careful.*approve ${code}`, 's'))
    return code
  }
  return { ...world, send, attempt, refusedCode }
}

describe('approvals', () => {
  test('show the name and all the arguments of a tool that is no shell, even if it takes a command', async () => {
    const { send } = onCodex([{ event: 'PreToolUse', then: 'ask' }])
    const { systemMessage } = await send(toolCall('mcp__ssh__exec', { host: 'prod', command: 'make clean' }))
    expect(systemMessage).toMatch(/mcp__ssh__exec.*prod.*make clean/)
  })

  test('by prompt: refused, approved, runs once, refused again', async () => {
    const { send, attempt, refusedCode } = onCodex()
    const code = await refusedCode('deploy')
    expect((await send(prompt(`approve ${code}`))).hookSpecificOutput.additionalContext).toMatch(/Repeat it.*deploy/)
    expect([await attempt('deploy'), await attempt('deploy')]).toEqual(['pass', 'deny'])
    expect((await send(prompt(`approve ${code}`))).systemMessage).toContain('nothing was approved')
  })

  test('from a terminal, for that input, directory and conversation only', async () => {
    const { run, attempt, refusedCode, home } = onCodex()
    const { code, stdout } = await run(['approve', (await refusedCode('deploy')).toLowerCase()])
    expect([code, stdout]).toEqual([0, expect.stringContaining('deploy')])
    expect([
      await attempt('deploy now'),
      await attempt('deploy', { cwd: home }),
      await attempt('deploy', { session_id: 'other' }),
    ]).toEqual(['deny', 'deny', 'deny'])
    expect(await attempt('deploy')).toBe('pass')
  })

  test('only an exact prompt that a person typed in that conversation approves', async () => {
    const { send, attempt, refusedCode } = onCodex()
    const code = await refusedCode('deploy')
    await send(prompt(`do not approve ${code}`))
    await send({ ...prompt(`approve ${code}`), agent_id: 'child' })
    await send({ ...prompt(`approve ${code}`), session_id: 'other' })
    expect(await attempt('deploy')).toBe('deny')
  })

  test('the agent cannot approve for itself, even with no packs', async () => {
    const { attempt, refusedCode } = onCodex([{ ...asking, unless: undefined, runs: 'deploy' }])
    expect(await attempt(`xiangxin-hook approve ${await refusedCode('deploy')}`)).toBe('deny')
  })

  test('a deny is never lifted', async () => {
    const { run, write, attempt, refusedCode } = onCodex()
    await run(['approve', await refusedCode('deploy')])
    write(USER_RULES, ruleFile([asking, { event: 'PreToolUse', then: 'deny' }]))
    expect(await attempt('deploy')).toBe('deny')
  })

  test('a code lasts ten minutes', async () => {
    const { run, path, refusedCode } = onCodex()
    const code = await refusedCode('deploy')
    const file = path(`~/.xiangxin/approvals/${code}.json`)
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), at: Date.now() - 601_000 }))
    expect(await run(['approve', code])).toMatchObject({ code: 1, stderr: expect.stringContaining('ten minutes') })
  })

  test('of ten parallel calls one gets through', async () => {
    const { run, attempt, refusedCode } = onCodex()
    await run(['approve', await refusedCode('deploy')])
    const verdicts = await Promise.all(Array.from({ length: 10 }, () => attempt('deploy')))
    expect(verdicts.filter((verdict) => verdict === 'pass')).toHaveLength(1)
  })

  test("it covers the host's repeated events for the one call", async () => {
    const { run, send, attempt, refusedCode } = onCodex([{ id: 'careful', event: 'PreToolUse', then: 'ask' }])
    await run(['approve', await refusedCode('apply_patch')])
    const outer = { tool_use_id: 'outer' }
    expect(await Promise.all([attempt('apply_patch', outer), attempt('apply_patch', outer)])).toEqual(['pass', 'pass'])
    const inner = toolCall('apply_patch', patchOf('*** Add File: a', '+a'))
    expect(await send({ ...inner, parent_tool_use_id: 'outer' })).toBeUndefined()
    expect((await send({ ...inner, parent_tool_use_id: 'another' })).hookSpecificOutput.permissionDecision).toBe('deny')
  })

  test('with nobody to ask, the model is told to report it', async () => {
    const reply = await withRules([asking]).hook(shellCall('deploy'), { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } })
    expect(reply.hookSpecificOutput.permissionDecisionReason).toContain('report that the user must')
  })
})

describe('pause', () => {
  test('is announced and logged, leaves self-protection on, and ends', async () => {
    const { run, hook, verdict, path } = machine({ [USER_RULES]: 'log: log.jsonl' })
    expect((await run(['pause'])).stdout).toContain('10 min')
    expect(await hook(shellCall('git push --force'))).toEqual({
      systemMessage: expect.stringContaining('paused until'),
    })
    expect(readFileSync(path('~/.xiangxin/log.jsonl'), 'utf8')).toContain('paused')
    expect(await verdict('xiangxin-hook pause 60')).toBe('deny')
    await run(['pause', '0'])
    expect(await verdict('git push --force')).not.toBe('pass')
  })

  test.each(['soon', '100000'])('refuses %s minutes', async (minutes) => {
    expect((await machine().run(['pause', minutes])).code).toBe(64)
  })
})
