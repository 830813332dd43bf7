import { TypeSafeClient } from '@typesafe-ai/sdk'
import { describe, expect, test } from 'vitest'
import { standIn } from '../support/model.ts'

const sdk = (baseURL: string, apiKey = 'dummy') =>
  new TypeSafeClient({ baseURL, apiKey, logLevel: 'off', retry: { maxRetries: 0 } })

const noul = { type: 'noul', instructions: 'Is it so?' } as const

describe('the stand-in, seen by an independent client', () => {
  test('answers each type of question as scripted, and records the request', async () => {
    const server = await standIn({ answers: { yes: 0.8, pick: { b: 0.6 }, level: { 1: 0.5, 2: 0.5 } } })
    const reply = await sdk(server.url).systemOne({
      model: 'm',
      state: { 命令: 'ls' },
      questions: {
        yes: noul,
        pick: { type: 'choice', criteria: { a: null, b: 'second', c: null } },
        level: { type: 'score', criteria: ['low', 'middle', 'high'] },
      },
    })
    expect(reply.answers).toMatchObject({
      yes: { noul: 0.8 },
      pick: { choice: 'b', probabilities: { a: 0.2, b: 0.6, c: 0.2 }, confidence: 0.4 },
      level: { score: 1.5, legend: { 0: 'low' }, probabilities: { 0: 0, 1: 0.5, 2: 0.5 } },
    })
    expect(reply.usage.input_tokens).toBeGreaterThan(0)
    expect(server.requests).toMatchObject([{ state: { 命令: 'ls' }, headers: { authorization: 'Bearer dummy' } }])
  })

  const options = Object.fromEntries(Array.from({ length: 256 }, (_, i) => [`o${i}`, null]))
  const long = { ...noul, instructions: 'word '.repeat(20_000) }
  test.each([
    ['256 options', 422, { questions: { q: { type: 'choice', criteria: options } } }],
    ['11 levels', 422, { questions: { q: { type: 'score', criteria: Array(11).fill('level') } } }],
    ['a field of our rule language', 422, { questions: { q: { ...noul, skills: ['skills'] } } }],
    ['half an emoji', 422, { state: { text: 'echo \ud83d' } }],
    ['a state over 32k tokens', 422, { state: 'word '.repeat(30_000) }],
    ['a request over 64k tokens', 422, { questions: { a: long, b: long, c: long } }],
    ['a huge body', 413, { state: 'x'.repeat(2 ** 21) }],
    ['an unknown model', 404, { model: 'other' }],
  ])('refuses %s', async (_, status, change) => {
    const server = await standIn({ models: ['m'] })
    const request = { model: 'm', state: 'ls', questions: { q: noul }, ...change }
    await expect(sdk(server.url).systemOne(request as never)).rejects.toMatchObject({ status })
  })

  test('refuses a wrong key, fails on cue and goes down', async () => {
    const server = await standIn({ key: 'right' })
    const ask = (key: string) => sdk(server.url, key).systemOne({ state: 'ls', questions: { q: noul } })
    await expect(ask('wrong')).rejects.toMatchObject({ status: 401 })
    server.script.fail = 529
    await expect(ask('right')).rejects.toMatchObject({ status: 529 })
    await server.close()
    await expect(ask('right')).rejects.toMatchObject({ name: 'APIConnectionError' })
  })
})
