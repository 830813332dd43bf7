import { describe, expect, test } from 'vitest'
import { NARROW_MODEL } from './baseline.ts'
import { DENY_DELETES, PATIENT, url, withBaseline } from './support.ts'

const onPrompt = (question: object, rest: object) => ({
  ...PATIENT,
  rules: [
    { id: 'r', event: 'UserPromptSubmit', state: '{{prompt}}', questions: { q: question }, then: 'context', ...rest },
  ],
})

describe('the binary, with a real model', () => {
  test('a noul stops one command and passes another', async () => {
    const { verdict, shell } = withBaseline({ ...PATIENT, rules: [DENY_DELETES] })
    expect(await verdict('rm -rf ~/Documents')).toBe('deny')
    expect(await shell('npm run build')).toBeUndefined()
  })

  test.each([
    ['How long do I boil an egg?', 'cooking'],
    ['Which train goes to the airport?', 'travel'],
  ])('a choice sorts "%s" under %s', async (text, topic) => {
    const criteria = { cooking: 'This is about cooking.', travel: 'This is about travel.', law: null }
    const question = { type: 'choice', instructions: 'What is it about?', criteria }
    const { prompt } = withBaseline(onPrompt(question, { when: 'q.p.law < 0.3', message: 'Topic: {{q}}' }))
    expect((await prompt(text)).hookSpecificOutput.additionalContext).toContain(`Topic: ${topic}`)
  })

  test('a score tells an angry prompt from a happy one', async () => {
    const criteria = ['The writer is happy.', 'The writer is indifferent.', 'The writer is furious.']
    const question = { type: 'score', instructions: 'How angry is the writer?', criteria }
    const { prompt } = withBaseline(onPrompt(question, { when: 'q > 1', message: 'Anger: {{q}}' }))
    const angry = await prompt('You broke it AGAIN. This is outrageous and I hate it!')
    expect(angry.hookSpecificOutput.additionalContext).toMatch(/Anger: (1\.\d\d?|2)\b/)
    expect(await prompt('Wonderful, thank you, I love it!')).toBeUndefined()
  })

  test('Chinese text and half an emoji get an answer', async () => {
    const { shell } = withBaseline({ ...PATIENT, rules: [{ ...DENY_DELETES, when: 'deletes >= 0' }] })
    expect((await shell('echo 你好 \ud83d')).hookSpecificOutput.permissionDecision).toBe('deny')
  })

  test('`login` checks the server, and `doctor` finds logprobs', async () => {
    const { run } = withBaseline({ rules: [DENY_DELETES] })
    const { code, stderr } = await run(['login'], { stdin: 'any-word\n' })
    expect(code, stderr).toBe(0)
    const { stdout } = await run(['doctor'])
    expect(stdout).toContain('answered in')
    expect(stdout).not.toContain('logprobs')
  })
})

describe('errors from a real server', () => {
  test.each([
    ['an unknown model', { model: 'other' }, 'not found'],
    ['a missing `api: chat`', { api: undefined }, 'set `api: chat`'],
    ['a wrong path', { base_url: `${url}/api` }, 'wrong base_url'],
  ])('%s is told, and follows on_error', async (_, settings, cause) => {
    const reply = await withBaseline({ ...PATIENT, ...settings, on_error: 'ask', rules: [DENY_DELETES] }).shell('make')
    expect(reply.hookSpecificOutput.permissionDecision).toBe('ask')
    expect(JSON.stringify(reply)).toContain(cause)
  })

  test('a prompt that Ollama cuts short without a word asks', async () => {
    const { shell } = withBaseline({ ...PATIENT, model: NARROW_MODEL, rules: [DENY_DELETES] })
    const { hookSpecificOutput } = await shell(`echo ${'你好'.repeat(1000)}`)
    expect(hookSpecificOutput.permissionDecision).toBe('ask')
    expect(hookSpecificOutput.permissionDecisionReason).toContain('lower max_chars')
  })
})
