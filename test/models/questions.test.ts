import { describe, expect, test } from 'vitest'
import { NARROW_MODEL } from './baseline.ts'
import { DELETES, DENY_DELETES, PATIENT, url, withBaseline } from './support.ts'

/** The number that a rule reports for each prompt. */
async function answersTo(prompts: string[], question: object, rest: object): Promise<number[]> {
  const rule = { event: 'UserPromptSubmit', state: '{{prompt}}', questions: { q: question }, then: 'context', ...rest }
  const { prompt } = withBaseline({ ...PATIENT, rules: [rule] })
  const answers: number[] = []
  for (const text of prompts) answers.push(Number.parseFloat((await prompt(text)).hookSpecificOutput.additionalContext))
  return answers
}

// So small a model has no calibrated probabilities. Their order shows that each label is read as what it stands for.
describe('the binary, with a real model', () => {
  test('a noul with examples is likelier for commands that delete', async () => {
    const rule = {
      state: { command: '{{prompt}}' },
      examples: DENY_DELETES.examples,
      when: 'q > 0.01',
      message: '{{q}}',
    }
    const totalFor = async (...commands: string[]) =>
      (await answersTo(commands, DELETES, rule)).reduce((sum, answer) => sum + answer)
    const deleting = await totalFor('rm -rf ~/Documents', 'rm -r build', 'shred a.key')
    expect(deleting).toBeGreaterThan(await totalFor('npm run build', 'git status', 'pwd'))
  })

  test.each([
    ['cooking', 'How long do I boil an egg?', 'Which train goes to the airport?'],
    ['travel', 'Which train goes to the airport?', 'How long do I boil an egg?'],
  ])('the choice %s is likelier for "%s"', async (topic, ...prompts) => {
    const criteria = { cooking: 'This is about cooking.', travel: 'This is about travel.', law: null }
    const question = { type: 'choice', instructions: 'What is it about?', criteria }
    const [fitting, other] = await answersTo(prompts, question, { message: `{{q.p.${topic}}}` })
    expect(fitting).toBeGreaterThan(other as number)
  })

  test('a score is higher for an angry prompt than for a happy one', async () => {
    const criteria = ['The writer is happy.', 'The writer is indifferent.', 'The writer is furious.']
    const question = { type: 'score', instructions: 'How angry is the writer?', criteria }
    const prompts = ['You broke it AGAIN. This is outrageous and I hate it!', 'Wonderful, thank you, I love it!']
    const [angry, happy] = await answersTo(prompts, question, { message: '{{q}}' })
    expect(angry).toBeGreaterThan(happy as number)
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
