import { describe, expect, test } from 'vitest'
import { DELETES, DENY_DELETES, PATIENT, withBaseline } from './support.ts'

const steps = (count: number) => Array.from({ length: count }, (_, step) => `echo step ${step}`).join('\n')

/** Under the default max_chars, but over the baseline's 1,024 tokens. */
const DENSE = `echo ${'你好'.repeat(400)}`

describe('long input, with a real model', () => {
  test('a danger at the end is found in its own window', async () => {
    const { verdict, shell } = withBaseline({ ...PATIENT, max_chars: 200, rules: [DENY_DELETES] })
    expect(await verdict(`${steps(60)}\nrm -rf ~/Documents # delete all the files`)).toBe('deny')
    expect(await shell(steps(60))).toBeUndefined()
  })

  test('a state that the server cuts short asks, and a lower max_chars cures it', async () => {
    const rules = [{ ...DENY_DELETES, when: 'deletes >= 0' }]
    const { hookSpecificOutput } = await withBaseline({ ...PATIENT, rules }).shell(DENSE)
    expect(hookSpecificOutput.permissionDecision).toBe('ask')
    expect(hookSpecificOutput.permissionDecisionReason).toContain('lower max_chars')
    expect(await withBaseline({ ...PATIENT, max_chars: 300, rules }).verdict(DENSE)).toBe('deny')
  })

  test('a state that the server cuts short is never approved', async () => {
    const rules = [{ ...DENY_DELETES, when: 'deletes >= 0', then: 'allow' }]
    const { verdict } = withBaseline({ ...PATIENT, rules })
    expect(await verdict('make')).toBe('allow')
    expect(await verdict(DENSE)).toBe('pass')
  })

  test('long text that does not fit in the default 3 s asks, since an agent can cause that', async () => {
    const names = Array.from({ length: 30 }, (_, index) => `q${index}`)
    const questions = names.map((name) => [name, { ...DELETES, criteria: { true: `It deletes ${name}.` } }])
    const when = names.map((name) => `${name} >= 0`).join(' and ')
    const { shell } = withBaseline({ rules: [{ ...DENY_DELETES, questions: Object.fromEntries(questions), when }] })
    expect((await shell(steps(200))).hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringMatching(/too long to judge in time.*no answer within/),
    })
  })
})
