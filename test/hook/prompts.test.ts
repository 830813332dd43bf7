import { expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { prompt, stop, withRules } from '../support/rules.ts'

test('a prompt is one short line for the person, and the advice goes to the agent', async () => {
  const box = machine({ 'apps/web/.env': 'API_KEY=1\n' })
  const { hookSpecificOutput: said } = await box.hook(shellCall('cat apps/web/.env; git push -f'))
  expect(said.permissionDecisionReason).toMatch(
    /^apps\/web\/\.env holds secrets[^.\n]*\. \(xiangxin rule: secrets-read; also git-force-push\) To stop being asked: xiangxin-hook exempt \w{6}$/,
  )
  expect(said.additionalContext).toContain('.env.example')
})

test('with nobody to ask, the agent gets the advice in the refusal', async () => {
  const { hookSpecificOutput: said } = await machine().hook(shellCall('git push -f'), {
    env: { CLAUDE_CODE_SESSION_ATTENDED: '0' },
  })
  expect(said.permissionDecisionReason).toMatch(/--force-with-lease.*nobody can confirm/s)
})

test("built-in rules give one reason, and a user's own each give theirs", async () => {
  const refusal = async (box: ReturnType<typeof machine>, command: string) =>
    (await box.hook(shellCall(command))).hookSpecificOutput.permissionDecisionReason
  expect(await refusal(machine(), 'rm -rf ~')).toMatch(/^[^\n]* of ~, [^\n]*; also [^\n]*\nDo not work around[^\n]*$/)
  const own = ['a', 'b'].map((id) => ({
    id,
    event: 'PreToolUse',
    then: 'deny',
    message: `No ${id}.`,
    advice: 'Try {{tool_name}}.',
  }))
  expect(await refusal(withRules(own), 'ls')).toContain(
    'No a. Try Bash. (xiangxin rule: a)\nNo b. Try Bash. (xiangxin rule: b)\n',
  )
})

test('many paths are counted', async () => {
  const box = withRules([{ event: 'PreToolUse', writes: '*', then: 'ask', message: 'Change {{call.matched}}?' }])
  const { hookSpecificOutput: said } = await box.hook(shellCall('touch a b c d e'))
  expect(said.permissionDecisionReason).toMatch(/^Change a, b, c and 2 more\? /)
})

test('a No that ends the turn is explained with the next prompt, and a turn that went on is not', async () => {
  const { hook, verdict } = machine()
  await verdict('git push -f')
  expect((await hook(prompt('Not that.'))).hookSpecificOutput.additionalContext).toContain('--force-with-lease')
  await verdict('git push -f')
  await hook(stop())
  expect(await hook(prompt('Thanks.'))).toBeUndefined()
})
