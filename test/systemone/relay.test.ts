import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { attempt } from '../../src/base/files.ts'
import { machine } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { selfSigned } from '../support/stand-in.ts'

const RULES = `packs: []
rules:
  - id: risky
    event: PreToolUse
    state: "{{tool_input.command}}"
    questions: {risk: {type: noul, instructions: Does it destroy data?}}
    when: risk > 0.5
    then: deny
`
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'go' }
const PATIENCE = { timeout: 10_000 }
const hasRelay = process.platform !== 'win32' && !process.env.XIANGXIN_TEST_BINARY

async function setUp(rules = RULES) {
  const box = machine({ '~/.xiangxin/hooks.yaml': rules })
  const certificate = selfSigned(box.home)
  const model = await standIn({ answers: { risk: 1 } }, certificate)
  const options = { env: { ...model.env, NODE_EXTRA_CA_CERTS: certificate.path } }
  const folder = box.path('~/.xiangxin/relay')
  async function warm(): Promise<number> {
    await box.hook(PROMPT, options)
    await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(1), PATIENCE)
    return Number((await box.run(['doctor'], options)).stdout.match(/running as process (\d+)/)?.[1])
  }
  return { ...box, model, options, folder, warm }
}

describe.runIf(hasRelay)('the relay', () => {
  test('starts with a turn, in private, and ends when its home is gone', async () => {
    const { warm, folder, home, verdict, options } = await setUp()
    const pid = await warm()
    expect(pid).toBeGreaterThan(0)
    expect(statSync(folder).mode & 0o077).toBe(0)
    expect(await verdict('make', options)).toBe('deny')
    rmSync(home, { recursive: true })
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), PATIENCE)
  })

  test.each(['SIGKILL', 'SIGSTOP'])('the verdict is the same after %s', async (signal) => {
    const { warm, verdict, options } = await setUp()
    const pid = await warm()
    onTestFinished(() => void attempt(() => process.kill(pid, 'SIGKILL')))
    process.kill(pid, signal)
    expect(await verdict('make', options)).toBe('deny')
  })

  test('lends no trust to a hook with other certificate settings', async () => {
    const { warm, verdict, model } = await setUp(`on_error: ask\n${RULES}`)
    await warm()
    expect(await verdict('make', model)).toBe('ask')
  })

  test.each(['packs: []', `relay: false\n${RULES}`])('does not start unless wanted (%#)', async (rules) => {
    const { hook, verdict, write, run, options, folder } = await setUp(rules)
    write('.xiangxin/hooks.yaml', 'relay: true')
    await hook(PROMPT, options)
    await verdict('make', options)
    await run(['doctor'], options)
    expect(existsSync(folder)).toBe(false)
  })
})

test('an agent may not start a relay', async () => {
  expect(await machine().verdict('xiangxin-hook relay {}')).toBe('deny')
})
