import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import type { Duplex } from 'node:stream'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { attempt } from '../../src/base/files.ts'
import type { Fetch } from '../../src/systemone/fetch.ts'
import type { Address } from '../../src/systemone/relay/address.ts'
import { HEARTBEAT_MS, throughRelay } from '../../src/systemone/relay/client.ts'
import { BINARY, machine, shellCall } from '../support/machine.ts'
import { RISKY_RULE, standIn } from '../support/model.ts'
import { type StandIn, selfSigned } from '../support/stand-in.ts'

const RULES = `packs: []
on_error: ask
rules:
${RISKY_RULE}
`
const PATIENT_RULES = `timeout_ms: 20000\n${RULES}`
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'go' }

/** Names the stand-in so that the client takes it for another machine, though it is still on loopback. */
const rulesElsewhere = ({ url }: StandIn): string =>
  `base_url: "${url.replace('127.0.0.1', '[::ffff:7f00:1]')}"\n${PATIENT_RULES}`

type Variables = Record<string, string | undefined>

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000, interval: 10 })
const connectionsTo = ({ visits }: StandIn): number => new Set(visits.map(({ port }) => port)).size

/** The ids of the live relays for this server. One that has ended but is not yet reaped shows no arguments. */
function relaysFor({ url }: StandIn): number[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' }).split('\n')
  const ours = lines.filter((line) => line.includes(' relay {') && line.includes(`:${new URL(url).port}"`))
  return ours.map((line) => Number.parseInt(line, 10))
}

/** A reply has to be read before its connection is free. */
function isIdle(pid: number) {
  const threads = process.platform === 'linux' ? '-L' : '-M'
  return until(() =>
    expect(execFileSync('ps', [threads, '-o', 'state=', '-p', `${pid}`]).toString()).not.toMatch(/[RD]/),
  )
}

async function setUp(rules = PATIENT_RULES, { isPlain = false } = {}) {
  let model: StandIn
  onTestFinished(() => {
    for (const pid of relaysFor(model)) attempt(() => process.kill(pid, 'SIGKILL'))
  })
  const box = machine({ '~/.xiangxin/hooks.yaml': rules })
  const certificate = selfSigned(box.home)
  model = await standIn({ answers: { risk: 1 } }, isPlain ? undefined : certificate)
  const env: Variables = {
    XIANGXIN_BASE_URL: model.url,
    NODE_EXTRA_CA_CERTS: certificate.path,
    XIANGXIN_API_KEY: 'key-one',
  }
  const folder = box.path('~/.xiangxin/relay')
  let calls = 0

  /** The verdict on a command that no cache has seen. */
  const ask = (extra: Variables = {}) => box.verdict(`deploy ${calls++}`, { env: { ...env, ...extra } })

  /** Runs a hook whose process the test can reach. */
  function start(event: object, binary = BINARY) {
    const child = spawn(binary, ['claude-code'], { cwd: box.project, env: { ...box.env, ...env } })
    child.stdin.end(JSON.stringify({ session_id: 'session-1', cwd: box.project, ...event }))
    return { child, output: text(child.stdout) }
  }

  /** Begins a turn, and gives the relay's id once it has connected. */
  async function warm(binary = BINARY): Promise<number> {
    const seen = model.visits.length
    await start(PROMPT, binary).output
    await until(() => expect(model.visits.length).toBeGreaterThan(seen))
    const pid = relaysFor(model).at(-1) as number
    await isIdle(pid)
    return pid
  }

  /** Holds the model's answers back, and gives the way to let them go. */
  function hold(): () => void {
    let release = () => {}
    model.script.held = new Promise<void>((done) => {
      release = done
    })
    return release
  }

  const isAsked = () => until(() => expect(model.requests).toHaveLength(1))
  const isGone = () => until(() => expect(relaysFor(model)).toEqual([]))
  return { ...box, model, certificate, env, folder, ask, start, warm, hold, isAsked, isGone }
}

/** A proxy that notes each tunnel asked of it, and leads them all to the stand-in. */
async function proxyTo({ url }: StandIn) {
  const tunnels: Duplex[] = []
  const server = createServer().on('connect', (_, client) => {
    tunnels.push(client)
    const upstream = connect(Number(new URL(url).port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'))
    client
      .on('error', () => {})
      .on('close', () => upstream.destroy())
      .pipe(upstream.on('error', () => {}))
      .pipe(client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const tunnel of tunnels) tunnel.destroy()
    server.close()
  })
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, tunnels }
}

describe.skipIf(process.platform === 'win32')('the relay', () => {
  test('connects when a turn begins, with no key or question, and later hooks use that connection', async () => {
    const { warm, ask, model, folder, run, env } = await setUp()
    const pid = await warm()
    await warm()
    expect(model.visits).toMatchObject(Array(2).fill({ method: 'HEAD', key: undefined }))
    expect([await ask(), await ask(), await ask()]).toEqual(['deny', 'deny', 'deny'])
    expect(model.requests).toHaveLength(3)
    expect(connectionsTo(model)).toBe(1)
    expect(statSync(folder).mode & 0o077).toBe(0)
    expect((await run(['doctor'], { env })).stdout).toContain(`process ${pid}`)
  })

  test('starts with a request, if no turn did', async () => {
    const { ask, model } = await setUp()
    expect(await ask()).toBe('deny')
    await until(() => expect(model.visits).toHaveLength(2))
    await isIdle(relaysFor(model)[0] as number)
    expect([await ask(), await ask()]).toEqual(['deny', 'deny'])
    expect(connectionsTo(model)).toBe(2)
  })

  test('is started once by hooks that race', async () => {
    const { ask, model, folder } = await setUp()
    expect(await Promise.all(Array.from({ length: 8 }, () => ask()))).toEqual(Array(8).fill('deny'))
    await until(() => expect(model.visits).toHaveLength(9))
    await until(() => expect(relaysFor(model)).toHaveLength(1))
    expect(model.visits.filter(({ method }) => method === 'HEAD')).toHaveLength(1)
    expect(model.requests).toHaveLength(8)
    await until(() => expect(readdirSync(folder)).toHaveLength(1))
  })

  test('serves plain HTTP to another machine, but not to this one', async () => {
    const { ask, warm, write, model, folder } = await setUp(PATIENT_RULES, { isPlain: true })
    expect(await ask()).toBe('deny')
    expect(existsSync(folder)).toBe(false)
    write('~/.xiangxin/hooks.yaml', rulesElsewhere(model))
    await warm()
    expect([await ask(), await ask()]).toEqual(['deny', 'deny'])
    expect(connectionsTo(model)).toBe(2)
  })

  test.runIf(process.platform === 'linux')('works in a home whose path is too long for a socket address', async () => {
    const { ask, warm, write, path, env, model } = await setUp()
    const home = `~/${'long'.repeat(40)}`
    write(`${home}/.xiangxin/hooks.yaml`, PATIENT_RULES)
    env.HOME = path(home)
    await warm()
    expect(await ask()).toBe('deny')
    expect(connectionsTo(model)).toBe(1)
  })

  describe('ends', () => {
    test('when its home is gone', async () => {
      const { warm, home, isGone } = await setUp()
      await warm()
      rmSync(home, { recursive: true })
      await isGone()
      expect(existsSync(home)).toBe(false)
    })

    test('when the binary is replaced, but first finishes the request in hand', async () => {
      const { warm, start, hold, path, folder, model, isAsked, isGone } = await setUp()
      const [binary, update] = [path('~/xiangxin-hook'), path('~/update')]
      for (const copy of [binary, update]) copyFileSync(BINARY, copy)
      await warm(binary)
      const release = hold()
      const { output } = start(shellCall('deploy'), binary)
      await isAsked()
      renameSync(update, binary)
      await until(() => expect(readdirSync(folder)).toEqual([]))
      release()
      expect(await output).toContain('"deny"')
      await isGone()
      expect(model.requests).toHaveLength(1)
    })
  })

  describe('changes no verdict', () => {
    test.each(['SIGKILL', 'SIGSTOP'])('after %s, and is replaced', async (signal) => {
      const { warm, ask, model } = await setUp()
      const pid = await warm()
      onTestFinished(() => void attempt(() => process.kill(pid, 'SIGCONT')))
      process.kill(pid, signal)
      expect(await ask()).toBe('deny')
      await until(() => expect(relaysFor(model).filter((other) => other !== pid)).toHaveLength(1))
    })

    test.each(['SIGKILL', 'SIGSTOP'])('on %s in the middle of a request', async (signal) => {
      const { warm, ask, model, isAsked } = await setUp()
      const pid = await warm()
      onTestFinished(() => void attempt(() => process.kill(pid, 'SIGCONT')))
      model.script.fail = (_, count) => (count === 1 ? 'hang' : undefined)
      const verdict = ask()
      await isAsked()
      process.kill(pid, signal)
      expect(await verdict).toBe('deny')
      expect(model.requests).toHaveLength(2)
    })

    test('and no deadline: the direct request keeps the signal of the first', async () => {
      const folder = machine().path('~/relay')
      const address = { folder, socket: `${folder}/socket`, identity: '' } as Address
      const direct = vi.fn<Fetch>(async () => new Response())
      const { signal } = new AbortController()
      // No relay starts in a folder that others can enter.
      mkdirSync(folder)
      chmodSync(folder, 0o755)
      await throughRelay(address, direct)('https://127.0.0.1:9/', { signal })
      expect(direct.mock.calls[0]?.[1].signal).toBe(signal)
    })

    test.each([
      [401, 1],
      [{ status: 503, headers: { 'retry-after-ms': '1' }, body: '' }, 3],
      ['drop', 4],
    ] as const)('when the server fails with %j', async (fail, tries) => {
      const { warm, start, write, model } = await setUp()
      await warm()
      model.script.fail = fail
      const relayed = await start({ ...shellCall('deploy'), session_id: 'one' }).output
      expect(model.requests).toHaveLength(tries)
      write('~/.xiangxin/hooks.yaml', `relay: false\n${PATIENT_RULES}`)
      const direct = await start({ ...shellCall('deploy'), session_id: 'two' }).output
      expect(JSON.parse(relayed).systemMessage).toBe(JSON.parse(direct).systemMessage)
      expect(relayed).toContain('"ask"')
    })
  })

  describe('bills once', () => {
    test('for a model, and a hook, that are silent for longer than a relay may be', async () => {
      const { warm, start, hold, model, isAsked } = await setUp()
      await warm()
      const release = hold()
      const { child, output } = start(shellCall('deploy'))
      await isAsked()
      for (const signal of ['SIGSTOP', 'SIGCONT'] as const) {
        child.kill(signal)
        await sleep(HEARTBEAT_MS * 7)
      }
      release()
      expect(await output).toContain('"deny"')
      expect(model.requests).toHaveLength(1)
    })
  })

  describe('lends a hook nothing of another', () => {
    test('not its key', async () => {
      const { warm, ask, model } = await setUp()
      await warm()
      for (const key of ['key-one', 'key-two', undefined]) await ask({ XIANGXIN_API_KEY: key })
      expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([
        'Bearer key-one',
        'Bearer key-two',
        undefined,
      ])
      expect(model.visits[2]?.port).toBe(model.visits[0]?.port)
    })

    test('not its certificates, nor those that a file once held', async () => {
      const { warm, ask, write, model, certificate } = await setUp()
      await warm()
      expect(await ask({ NODE_EXTRA_CA_CERTS: undefined })).toBe('ask')
      write(certificate.path, '')
      expect(await ask()).toBe('ask')
      expect(model.requests).toEqual([])
    })

    test('not its proxy', async () => {
      const { ask, warm, write, run, env, model } = await setUp()
      const [first, second] = [await proxyTo(model), await proxyTo(model)]
      write('~/.xiangxin/hooks.yaml', rulesElsewhere(model))
      await run(['login', '--no-check'], { env, stdin: 'key-one' })
      env.HTTPS_PROXY = first.url
      await warm()
      expect(await ask()).toBe('deny')
      expect([first.tunnels.length, connectionsTo(model)]).toEqual([1, 1])
      expect(await ask({ HTTPS_PROXY: second.url })).toBe('deny')
      expect(await ask({ HTTPS_PROXY: undefined })).toBe('deny')
      expect(second.tunnels).not.toEqual([])
      const posts = model.visits.filter(({ method }) => method === 'POST')
      expect(new Set(posts.map(({ port }) => port)).size).toBe(3)
      expect(first.tunnels).toHaveLength(1)
    })
  })

  describe('does not start', () => {
    test.each([
      ['with no model rule', 'packs: [recommended]'],
      ['when it is off, whatever a project says', `relay: false\n${RULES}`],
    ])('%s', async (_, rules) => {
      const { hook, ask, write, run, env, folder, model } = await setUp(rules)
      write('.xiangxin/hooks.yaml', 'relay: true')
      await hook(PROMPT, { env })
      await ask()
      await run(['doctor'], { env })
      expect(existsSync(folder)).toBe(false)
      expect(relaysFor(model)).toEqual([])
    })

    test('in a folder that others can enter', async () => {
      const { ask, folder, model } = await setUp()
      mkdirSync(folder)
      chmodSync(folder, 0o755)
      expect(await ask()).toBe('deny')
      expect(readdirSync(folder)).toEqual([])
      expect(relaysFor(model)).toEqual([])
    })
  })
})

test('an agent may not start a relay', async () => {
  expect(await machine().verdict('xiangxin-hook relay {}')).toBe('deny')
})
