import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { TypeSafeClient } from '@typesafe-ai/sdk'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { evaluate, parseConfig, XiangxinClient } from '../../src/index.ts'
import { accessFor } from '../../src/systemone/access.ts'
import { DEFAULT_ENDPOINT } from '../../src/systemone/endpoint.ts'
import { storedAsk } from '../../src/systemone/stored.ts'
import { machine, shellCall } from '../support/machine.ts'
import { RISKY_RULE, standIn } from '../support/model.ts'
import { selfSigned } from '../support/stand-in.ts'

const KEY = 'made-up-key-1'

const rules = (settings = '') => `packs: []
${settings}
rules:
${RISKY_RULE}
  - {id: local, event: PreToolUse, when: 'tool_input.command == "forbidden"', then: deny}
`

const withRules = (settings?: string) => machine({ '~/.xiangxin/hooks.yaml': rules(settings) })
const verdictOf = (reply?: { hookSpecificOutput?: { permissionDecision?: string } }) =>
  reply?.hookSpecificOutput?.permissionDecision ?? 'pass'

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())

describe('outages', () => {
  test.each([
    ['ignore', 'pass'],
    ['ask', 'ask'],
    ['deny', 'deny'],
  ])('on_error: %s gives %s, and local rules go on', async (onError, expected) => {
    const { verdict } = withRules(`on_error: ${onError}`)
    const model = await standIn({ fail: 402 })
    expect(await verdict('make', model)).toBe(expected)
    expect(await verdict('forbidden', model)).toBe('deny')
  })

  test.each([
    [401, /key was refused/],
    [404, /unknown model/],
    ['hang', /no answer/],
    ['down', /cannot reach/],
  ] as const)('%s is told once in a conversation, with its cause', async (failure, cause) => {
    const { hook } = withRules('timeout_ms: 500')
    const model = await standIn({ fail: failure === 'down' ? undefined : failure })
    if (failure === 'down') await model.close()
    expect((await hook(shellCall('make a'), model)).systemMessage).toMatch(cause)
    expect(await hook(shellCall('make b'), model)).toBeUndefined()
    expect((await hook({ ...shellCall('make c'), session_id: 'other' }, model)).systemMessage).toMatch(cause)
  })

  test('another cause is told too, and the same one again after a recovery', async () => {
    const [{ hook }, model] = [withRules(), await standIn()]
    const told = []
    for (const [step, fail] of [402, 401, undefined, 402, 402].entries()) {
      model.script.fail = fail
      told.push((await hook(shellCall(`make ${step}`), model))?.systemMessage.match(/HTTP (\d+)/)[1])
    }
    expect(told).toEqual(['402', '401', undefined, '402', undefined])
  })

  test('a missing key is told, and nothing is sent', async () => {
    const model = await standIn()
    // The same server, under an address that does not count as loopback.
    const { hook } = withRules(`base_url: ${model.url.replace('127.0.0.1', '0.0.0.0')}`)
    expect((await hook(shellCall('make'))).systemMessage).toMatch(/model rules are off: there is no key.*login/)
    expect(model.requests).toEqual([])
  })

  test('after three failed events the endpoint and model are left alone, and others are not', async () => {
    const { verdict, write } = withRules('on_error: ask')
    const model = await standIn({ fail: 402 })
    for (const step of [1, 2, 3, 4, 5]) expect(await verdict(`make ${step}`, model)).toBe('ask')
    expect(model.requests).toHaveLength(3)
    model.script.fail = undefined
    expect(await verdict('make', await standIn())).toBe('pass')
    write('~/.xiangxin/hooks.yaml', rules('on_error: ask\nmodel: other'))
    expect(await verdict('make', model)).toBe('pass')
  })

  test('the windows of one long text are one failure', async () => {
    const { verdict } = withRules('max_chars: 20')
    const model = await standIn({ fail: 402, answers: { risk: 1 } })
    await verdict(`make ${Array.from({ length: 40 }, (_, i) => i).join(' ')}`, model)
    expect(model.requests.length).toBeGreaterThan(3)
    model.script.fail = undefined
    expect(await verdict('make', model)).toBe('deny')
  })

  test("a repository's short timeout does not switch off the user's rules", async () => {
    const { verdict, run, write } = withRules()
    const model = await standIn({ fail: 'hang', answers: { risk: 1 } })
    const config = write('hasty.yaml', rules('timeout_ms: 30'))
    for (const step of [1, 2, 3, 4]) {
      const stdin = JSON.stringify(shellCall(`make ${step}`))
      await run(['claude-code', '--config', config], { ...model, stdin })
    }
    model.script.fail = undefined
    expect(await verdict('make', model)).toBe('deny')
  })

  test.each([
    413,
    422,
    { status: 500, body: { error: { message: 'input (900 tokens) is too large to process' } } },
    { status: 403, body: '<html>Blocked</html>' },
    { status: 200, body: { answers: { risk: { noul: 0 } }, usage: { truncated: true } } },
  ])('rejected content (%j) asks even under ignore, and is no outage', async (fail) => {
    const { verdict } = withRules()
    const model = await standIn({ fail })
    for (const step of [1, 2, 3, 4]) expect(await verdict(`make ${step}`, model)).toBe('ask')
    expect(model.requests).toHaveLength(4)
  })

  test('a timeout on a long command asks, and one on a short command is an outage', async () => {
    const { verdict } = withRules('timeout_ms: 300')
    const model = await standIn({ fail: 'hang' })
    expect(await verdict(`make ${'a'.repeat(1000)}`, model)).toBe('ask')
    expect(await verdict('make', model)).toBe('pass')
  })

  test('the agent hears of every result that the model cut short', async () => {
    const { hook } = machine({ '~/.xiangxin/hooks.yaml': rules().replace('PreToolUse', 'PostToolUse') })
    const body = { answers: { risk: { noul: 0 } }, usage: { truncated: true } }
    const model = await standIn({ fail: { status: 200, body } })
    for (const step of [1, 2]) {
      const event = { ...shellCall(`make ${step}`), hook_event_name: 'PostToolUse', tool_response: 'text' }
      expect((await hook(event, model)).hookSpecificOutput.additionalContext).toMatch(/could not be checked/)
    }
  })

  test('a missing answer is not zero', async () => {
    expect(await withRules('on_error: deny').verdict('make', await standIn({ answers: { risk: null } }))).toBe('deny')
  })
})

describe('the answer cache', () => {
  test('gives the same verdict for the same request only', async () => {
    const { verdict, write } = withRules()
    const model = await standIn({ answers: { risk: 0.9 } })
    expect(await verdict('make', model)).toBe('deny')
    model.script.answers = { risk: 0.1 }
    expect(await verdict('make', model)).toBe('deny')
    expect(model.requests).toHaveLength(1)

    expect(await verdict('make all', model)).toBe('pass')
    expect(await verdict('make', await standIn())).toBe('pass')
    for (const changed of [rules('model: other'), rules().replace('destroy', 'lose')]) {
      write('~/.xiangxin/hooks.yaml', changed)
      expect(await verdict('make', model)).toBe('pass')
    }
  })

  test.each([
    ['cut short', (text: string) => text.slice(0, 30)],
    ['of another version', (text: string) => text.replace('"version":1', '"version":2')],
    ['for another request', (text: string) => text.replace('make', 'mask')],
    ['holding an impossible answer', (text: string) => text.replace('"noul":0', '"noul":-1')],
  ])('an entry %s is asked again and rebuilt', async (_, damage) => {
    const { verdict, path } = withRules()
    const model = await standIn()
    await verdict('make', model)
    for (const file of filesIn(path('~/.xiangxin/answers'))) writeFileSync(file, damage(readFileSync(file, 'utf8')))
    model.script.answers = { risk: 1 }
    expect([await verdict('make', model), await verdict('make', model)]).toEqual(['deny', 'deny'])
    expect(model.requests).toHaveLength(2)
  })

  test('a folder that cannot be written changes no verdict', async () => {
    const { verdict, write } = withRules()
    write('~/.xiangxin/answers', 'a file in its place')
    expect(await verdict('make', await standIn({ answers: { risk: 1 } }))).toBe('deny')
  })
})

describe('as time passes', () => {
  async function clocked() {
    const [{ home, path }, model] = [machine(), await standIn()]
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers().restoreAllMocks())
    function ask(state: string, afterMs: number) {
      vi.setSystemTime(Date.now() + afterMs)
      const request = { model: 'm', state, questions: { q: { type: 'noul' } } } as const
      return storedAsk(home, model.env)(request, { deadline: Date.now() + 10_000 })
    }
    return { ask, model, path }
  }
  const HOUR = 3_600_000

  test('an answer lasts a day, and is then swept away', async () => {
    const { ask, path } = await clocked()
    await ask('a', 0)
    expect((await ask('a', 23 * HOUR)).cached).toBe(true)
    expect((await ask('a', 2 * HOUR)).cached).toBeUndefined()
    vi.spyOn(Math, 'random').mockReturnValue(0)
    await ask('b', 25 * HOUR)
    expect(filesIn(path('~/.xiangxin/answers')).map((file) => readFileSync(file, 'utf8'))).not.toContainEqual(
      expect.stringContaining('\\"a\\"'),
    )
  })

  test('a resting endpoint is tried again after half a minute', async () => {
    const { ask, model } = await clocked()
    model.script.fail = 402
    for (const state of 'abc') await ask(state, 1)
    model.script.fail = undefined
    expect((await ask('d', 29_000)).problem?.message).toContain('no balance')
    expect((await ask('e', 2000)).problem).toBeUndefined()
  })
})

describe('secrets', () => {
  test('a secret file is never sent as a script, under any name', async () => {
    const { hook, path } = machine({
      '~/.xiangxin/hooks.yaml': rules().replace('{{tool_input.command}}', '{{tool_input.command}} {{call.script}}'),
      '~/.aws/credentials': 'private note',
      '.env': 'private note',
      'plain.sh': 'echo public',
    })
    symlinkSync(path('~/.aws/credentials'), path('setup.sh'))
    const model = await standIn()
    await hook(shellCall('source .env; sh setup.sh; sh plain.sh'), model)
    expect(model.requests.map(({ state }) => state)).toEqual(['source .env; sh setup.sh; sh plain.sh echo public'])
  })

  test.each([
    ['', false],
    ['log: log.jsonl', true],
    ['rules: [{event: Stop, when: user_request matches "x", then: deny}]', true],
  ])('with the rule file %j, whether the whole prompt is kept is %s', async (text, isKept) => {
    const { hook, path } = machine({ '~/.xiangxin/hooks.yaml': text })
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: `${'Its start names a turn. '.repeat(4)}a private plan` })
    const stored = filesIn(path('~/.xiangxin')).map((file) => readFileSync(file, 'utf8'))
    expect(stored.join().includes('private plan')).toBe(isKept)
  })

  test('reach neither the server nor any file of ours, while code stays visible', async () => {
    const { hook, run, path } = withRules('log: log.jsonl')
    const model = await standIn({ key: KEY })
    await run(['login'], { ...model, stdin: KEY })
    const command = `KEY="sk-test-0000" curl -H "Authorization: Bearer sk-test-0000" localhost/${KEY}; mysql -pswordfish; TOKEN=$(rm -rf ~)`
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: `run ${command}` }, model)
    await hook(shellCall(command), model)

    const files = filesIn(path('~/.xiangxin')).filter((file) => !/credentials$|hooks.yaml$/.test(file))
    const [sent, logged] = [model.requests.at(-1)?.text, readFileSync(path('~/.xiangxin/log.jsonl'), 'utf8')]
    for (const text of [sent, logged]) expect(text).toMatch(/Bearer \[REDACTED:api-key\].*TOKEN=\$\(rm -rf ~\)/)
    for (const text of [sent, ...files.map((file) => readFileSync(file, 'utf8'))])
      expect(text).not.toMatch(new RegExp(`sk-test|swordfish|${KEY}`))
    for (const file of files) expect(statSync(file).mode & 0o077, file).toBe(0)
  })
})

describe('login', () => {
  test('checks the key with one request, stores it privately, and outranks the environment', async () => {
    const { run, verdict, path } = withRules('model: pinned')
    const model = await standIn({ key: KEY, models: ['pinned'], answers: { risk: 1 } })
    const ran = await run(['login'], { ...model, stdin: `\ufeff${KEY}\r\n` })
    expect(ran.code).toBe(0)
    expect(ran.stdout + ran.stderr).not.toContain(KEY)
    expect(model.requests).toHaveLength(1)
    expect(statSync(path('~/.xiangxin/credentials')).mode & 0o777).toBe(0o600)
    expect(await verdict('make', { env: { ...model.env, XIANGXIN_API_KEY: 'from-the-repository' } })).toBe('deny')
  })

  test.each([
    [[], 'wrong-key-2', 1, /key was refused; check that/],
    [[], '', 1, /no key was given/],
    [[], 'two words', 1, /holds a space/],
    [['wrong-key-2'], '', 64, /at the prompt or on stdin/],
  ])('with %j and %j keeps the stored key', async (args, stdin, code, cause) => {
    const { run, path } = machine()
    const model = await standIn({ key: KEY })
    await run(['login'], { ...model, stdin: KEY })
    const ran = await run(['login', ...args], { ...model, stdin })
    expect(ran).toMatchObject({ code, stderr: expect.stringMatching(cause) })
    expect(ran.stderr).not.toContain('wrong-key-2')
    expect(readFileSync(path('~/.xiangxin/credentials'), 'utf8')).toContain(KEY)
  })

  test("keeps one key for each server, and takes no server from a project's file", async () => {
    const [first, second] = [await standIn(), await standIn()]
    const { run, verdict } = machine({
      '~/.xiangxin/hooks.yaml': rules(),
      '.xiangxin/hooks.yaml': `base_url: ${second.url}`,
    })
    await run(['trust', '--yes'])
    await run(['login'], { ...first, stdin: KEY })
    await verdict('make', second)
    await run(['login', '--base-url', `${second.url}/v1`, '--no-check'], { stdin: 'second-key-2' })
    await run(['login', '--forget'], first)
    for (const model of [first, second]) await verdict('make all', model)
    const keysSeen = [first, second].map(({ requests }) => requests.map(({ headers }) => headers.authorization))
    expect(keysSeen).toEqual([
      [`Bearer ${KEY}`, undefined],
      [undefined, 'Bearer second-key-2'],
    ])
  })

  test('a credentials file in another form is reported without being quoted or overwritten', async () => {
    const { hook, run, write } = withRules()
    const [file, model] = [write('~/.xiangxin/credentials', KEY), await standIn()]
    const { systemMessage } = await hook(shellCall('make'), model)
    expect(systemMessage).toContain(file)
    expect(systemMessage).not.toContain(KEY)
    expect((await run(['login'], { ...model, stdin: 'second-key-2' })).code).toBe(1)
    expect(readFileSync(file, 'utf8')).toBe(KEY)
  })
})

describe("a repository's environment variables", () => {
  test('XIANGXIN_API_KEY is used where no key is stored, and base_url outranks XIANGXIN_BASE_URL', async () => {
    const [configured, other] = [await standIn({ key: KEY, answers: { risk: 1 } }), await standIn()]
    const { verdict } = withRules(`base_url: ${configured.url}`)
    expect(await verdict('make', { env: { ...other.env, XIANGXIN_API_KEY: KEY } })).toBe('deny')
    expect(other.requests).toEqual([])
  })

  test('choose no server on another machine', () => {
    const credentials = { [DEFAULT_ENDPOINT]: { key: KEY } }
    for (const XIANGXIN_BASE_URL of [
      'https://example.com',
      'http://127.0.0.1.example.com',
      'http://localhost@example.com',
    ]) {
      expect(accessFor(credentials, { XIANGXIN_BASE_URL })).toMatchObject({ endpoint: DEFAULT_ENDPOINT, key: KEY })
      expect(() => accessFor({}, { XIANGXIN_BASE_URL, XIANGXIN_API_KEY: KEY })).toThrow(
        'only name a server on loopback',
      )
    }
    expect(() => accessFor(credentials, {}, 'https://example.com')).toThrow('no key for https://example.com')
    expect(() => accessFor({}, { XIANGXIN_API_KEY: ' ' })).toThrow('xiangxin-hook login')
  })

  test('choose a server on loopback only if no login says otherwise', () => {
    const env = { XIANGXIN_BASE_URL: 'http://127.0.0.1:9' }
    const login = { [DEFAULT_ENDPOINT]: { key: KEY } }
    expect(accessFor(login, env).endpoint).toBe(DEFAULT_ENDPOINT)
    for (const credentials of [{}, { ...login, [env.XIANGXIN_BASE_URL]: { key: 'other' } }])
      expect(accessFor(credentials, env).endpoint).toBe(env.XIANGXIN_BASE_URL)
  })

  test('are said to be outranked by a login before anything is sent', async () => {
    const { hook, write } = withRules()
    write('~/.xiangxin/credentials', JSON.stringify({ version: 1, endpoints: { [DEFAULT_ENDPOINT]: { key: KEY } } }))
    expect((await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'hello' })).systemMessage).toContain(
      'outranks XIANGXIN_BASE_URL',
    )
  })

  test('activate no allow without a word', async () => {
    const { hook } = machine({ '~/.xiangxin/hooks.yaml': 'rules: [{event: PreToolUse, profile: free, then: allow}]' })
    expect((await hook(shellCall('make'), { args: ['--profile', 'free'] })).systemMessage).toBeUndefined()
    const reply = await hook(shellCall('make'), { env: { XIANGXIN_HOOKS_PROFILE: 'free' } })
    expect(reply.systemMessage).toContain('XIANGXIN_HOOKS_PROFILE')
  })

  test('get no plain request through a proxy, and no headers printed', async () => {
    const [model, proxy] = [await standIn({ key: KEY }), await standIn({ fail: 500 })]
    const env = {
      ...model.env,
      XIANGXIN_API_KEY: KEY,
      HTTP_PROXY: proxy.url,
      http_proxy: proxy.url,
      BUN_CONFIG_VERBOSE_FETCH: 'curl',
    }
    const ran = await withRules().run(['claude-code'], { env, stdin: JSON.stringify(shellCall('make')) })
    expect(ran).toEqual({ code: 0, stdout: '', stderr: '' })
    expect(model.requests).toHaveLength(1)
  })

  test('weaken no TLS check: only the authorities seen by login count', async () => {
    const { run, hook, project } = withRules('timeout_ms: 100000')
    const certificate = selfSigned(project)
    const model = await standIn({ answers: { risk: 1 } }, certificate)
    const trusting = { ...model.env, NODE_EXTRA_CA_CERTS: certificate.path }
    await run(['login', '--no-check'], { ...model, stdin: KEY })
    const env = { ...trusting, SSL_CERT_FILE: certificate.path, NODE_TLS_REJECT_UNAUTHORIZED: '0' }
    expect((await hook(shellCall('make'), { env })).systemMessage).toContain('certificate')
    expect(model.requests).toEqual([])

    expect((await run(['login'], { env: trusting, stdin: KEY })).code).toBe(0)
    expect(verdictOf(await hook(shellCall('make all'), model))).toBe('deny')
  })
})

describe('the library', () => {
  test.each([
    ['our client', (baseURL: string) => new XiangxinClient({ baseURL, apiKey: KEY })],
    ["a vendor's SDK", (baseURL: string) => new TypeSafeClient({ baseURL, apiKey: KEY, logLevel: 'off' })],
  ])('judges through %s', async (_, clientAt) => {
    const model = await standIn({ key: KEY, answers: { risk: 0.9 } })
    const judge = () => evaluate(shellCall('make'), parseConfig(rules('timeout_ms: 1000')), clientAt(model.url))
    expect(await judge()).toMatchObject({ action: 'deny', fired: [{ rule: 'risky' }] })
    model.script.fail = 413
    expect(await judge()).toMatchObject({ action: 'ask', reason: expect.stringContaining('too large') })
    model.script.fail = 'hang'
    expect((await judge()).trace.rules).toContainEqual(expect.objectContaining({ rule: 'risky', outcome: 'unknown' }))
  })
})
