import { inspect } from 'node:util'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { askThrough } from '../../src/systemone/ask.ts'
import { XiangxinClient } from '../../src/systemone/client.ts'
import type { SystemOneRequest } from '../../src/systemone/protocol.ts'
import { standIn } from '../support/model.ts'
import type { Script } from '../support/stand-in.ts'

const KEY = 'made-up-key-1'
const REQUEST: SystemOneRequest = {
  model: 'm',
  state: 'ls',
  questions: {
    yes: { type: 'noul' },
    pick: { type: 'choice', criteria: { a: null, b: null } },
    level: { type: 'score', criteria: ['low', 'high'] },
  },
}
const ANSWERS = { yes: { noul: 0.5 }, pick: { choice: 'b' }, level: { score: 1 } }

async function askWith(script: Script, timeout = 20_000) {
  const server = await standIn(script)
  const client = new XiangxinClient({ baseURL: server.url, apiKey: KEY, retry: { backoffInitialMs: 1 } })
  return { ...(await askThrough(client)(REQUEST, { deadline: Date.now() + timeout })), requests: server.requests }
}

const replying = (body: unknown, status = 200) => askWith({ fail: { status, body } })

describe('XiangxinClient', () => {
  test("takes its settings from the vendor's variables, and never prints the key", async () => {
    const server = await standIn({ key: KEY, answers: { yes: 0.7 } })
    vi.stubEnv('XIANGXIN_API_KEY', ` ${KEY}\n`)
    vi.stubEnv('XIANGXIN_BASE_URL', `${server.url}/v1/`)
    vi.stubEnv('XIANGXIN_DEFAULT_MODEL', 'pinned')
    onTestFinished(() => void vi.unstubAllEnvs())
    const client = new XiangxinClient()
    const reply = await client.systemOne({ state: 'ls', questions: REQUEST.questions })
    expect(reply).toMatchObject({ model: 'pinned', answers: { yes: { noul: 0.7 } } })
    expect(inspect(client, { showHidden: true }) + JSON.stringify(client)).not.toContain(KEY)
  })

  test.each([
    [{ baseURL: 'https://example.com', apiKey: '' }, /no key for https:\/\/example.com/],
    [{ baseURL: 'http://localhost.example.com', apiKey: '' }, /no key/],
    [{ baseURL: 'http://localhost', apiKey: 'a\r\nx-other: b' }, /line break/],
    [{ baseURL: 'localhost:8000' }, /must look like/],
    [{ baseURL: 'http://localhost:1@example.com' }, /must look like/],
  ])('refuses %j', (options, cause) => {
    expect(() => new XiangxinClient(options)).toThrow(cause)
  })

  test('gives up at its own timeout, or when cancelled', async () => {
    const client = new XiangxinClient({ baseURL: (await standIn({ fail: 'hang' })).url })
    await expect(client.systemOne(REQUEST, { timeout: 50 })).rejects.toThrow('no answer in 50 ms')
    await expect(client.systemOne(REQUEST, { signal: AbortSignal.timeout(50) })).rejects.toThrow('cancelled')
  })

  test.each([408, 429, 500, 529, 'drop'] as const)('retries after %s', async (failure) => {
    const { problem, requests } = await askWith({ fail: (_, count) => (count < 3 ? failure : undefined) })
    expect(problem).toBeUndefined()
    expect(requests.map(({ headers }) => headers['x-xiangxin-retry-count'])).toEqual([undefined, '1', '2'])
  })

  test.each([
    [{ 'retry-after': '3600' }, 1],
    [{ 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() }, 1],
    [{ 'retry-after': '3600', 'retry-after-ms': '5' }, 3],
    [{ 'retry-after': 'soon' }, 3],
  ])('with %j, makes %i attempts before the deadline', async (headers, attempts) => {
    const { problem, requests } = await askWith({ fail: { status: 429, headers } })
    expect(problem?.message).toContain('rate limit')
    expect(requests).toHaveLength(attempts)
  })

  test('follows no redirect', async () => {
    const other = await standIn()
    const { problem } = await askWith({ fail: { status: 307, headers: { location: `${other.url}/v1/systemone` } } })
    expect(problem?.message).toContain('redirects')
    expect(other.requests).toEqual([])
  })
})

describe('a refusal names its cause', () => {
  test.each([
    [401, { detail: { message: `bad key ${KEY}` } }, 'outage', /key was refused.*bad key \[REDACTED:xiangxin-key\]/],
    [402, { detail: 'empty' }, 'outage', /no balance/],
    [404, { error: 'no such model' }, 'outage', /unknown model.*no such model/],
    [413, '', 'content', /too large/],
    [422, { detail: [{ loc: ['body', 'state'], msg: 'too long' }] }, 'content', /body.state: too long/],
    [400, { error: { message: 'over the context\u001b[2J' } }, 'content', /over the context\\u001b/],
    [403, '<html>Blocked</html>', 'content', /firewall/],
    [403, { detail: 'not yours' }, 'outage', /access was refused/],
    [200, { errorCode: 'QUOTA' }, 'outage', /QUOTA/],
    [200, '<html>Sign in</html>', 'outage', /no answers/],
  ])('%i %j', async (status, body, kind, message) => {
    const { problem, requests } = await replying(body, status)
    expect(problem).toEqual({ kind, message: expect.stringMatching(message) })
    expect(requests).toHaveLength(1)
  })

  test('a reply that is too large', async () => {
    expect((await replying('x'.repeat(5 * 2 ** 20))).problem?.message).toContain('limit of 4 MB')
  })

  test('a client that ignores its signal is still held to the deadline', async () => {
    const result = await askThrough({ systemOne: () => new Promise(() => {}) })(REQUEST, { deadline: Date.now() + 20 })
    expect(result.problem).toEqual({ kind: 'outage', message: 'no answer within timeout_ms', timedOut: true })
  })
})

describe('replies are validated', () => {
  test('optional fields may be absent, and unknown ones are dropped', async () => {
    const { answers, problem } = await replying({ answers: { ...ANSWERS, yes: { noul: 0.5, extra: 1 }, other: {} } })
    expect(problem).toBeUndefined()
    expect(answers).toEqual({
      yes: { type: 'noul', noul: 0.5 },
      pick: { type: 'choice', choice: 'b' },
      level: { type: 'score', score: 1 },
    })
  })

  test.each([
    ['yes', undefined],
    ['yes', { noul: null }],
    ['yes', { noul: '0.1' }],
    ['yes', { noul: 7 }],
    ['yes', { type: 'score', noul: 0.1 }],
    ['pick', { choice: 'c' }],
    ['pick', { choice: 'a', probabilities: { a: -1 } }],
    ['pick', { choice: 'a', probabilities: { c: 1 } }],
    ['level', { score: 2 }],
  ])('%s: %j is no answer, and the others stand', async (id, answer) => {
    const { answers, problem } = await replying({ answers: { ...ANSWERS, [id]: answer } })
    expect(Object.keys(answers)).toEqual(Object.keys(ANSWERS).filter((other) => other !== id))
    expect(problem?.message).toContain(`"${id}"`)
  })

  test.each([{ truncated: true }, { truncated_questions: ['yes'] }])('%j voids the answers', async (usage) => {
    const { answers, problem } = await replying({ answers: ANSWERS, usage })
    expect(answers).toEqual({})
    expect(problem?.kind).toBe('content')
  })
})
