import { beforeEach, describe, expect, test, vi } from 'vitest'
import {
  ACTIONS,
  ConfigError,
  EVENTS,
  evaluate,
  findConfig,
  loadConfigFile,
  parseConfig,
  XiangxinClient,
} from '../src/index.ts'
import { machine, REPO } from './support/machine.ts'
import { standIn } from './support/model.ts'

const call = (command: string) => ({ hook_event_name: 'PreToolUse', tool_name: 'shell', tool_input: { command } })

beforeEach(() => {
  const { home } = machine()
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
})

describe('the library', () => {
  test('judges with a client, and gives its reasons', async () => {
    const model = await standIn({ answers: { risk: { deny: 0.9 }, reaches_out: 0.6 } })
    const config = loadConfigFile(`${REPO}/examples/hooks.yaml`)
    const decision = await evaluate(call('./wipe'), config, new XiangxinClient({ baseURL: model.url }))
    expect(decision).toMatchObject({
      action: 'deny',
      reason: expect.stringContaining('0.90'),
      context: [],
      fired: [
        { rule: 'destructive', action: 'deny' },
        { rule: 'outside-effects', action: 'ask' },
      ],
    })
    expect(decision.trace.requests).toHaveLength(1)
  })

  test('needs no client for local rules, and applies the default packs', async () => {
    expect((await evaluate(call('rm -rf ~'), parseConfig(''))).action).toBe('deny')
    expect((await evaluate(call('rm -rf ~'), parseConfig({ packs: [] }))).action).toBeUndefined()
  })

  test('throws a ConfigError for rules that do not load, and lists the names that they may use', () => {
    expect(() => parseConfig('rulez: []')).toThrow(ConfigError)
    expect(() => loadConfigFile('nowhere.yaml')).toThrow(ConfigError)
    expect([...EVENTS, ...ACTIONS]).toEqual(expect.arrayContaining(['PreToolUse', 'deny']))
  })

  test('finds the nearest rule file', () => {
    const { home, path, write } = machine({ 'src/a': '' })
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
    expect(findConfig(path('src'))).toBeUndefined()
    for (const name of ['~/.xiangxin/hooks.yaml', '.xiangxin/hooks.json']) {
      const file = write(name, '{}')
      expect(findConfig(path('src'))).toBe(file)
    }
    expect(findConfig(path('src'), 'mine.yaml')).toBe(path('src/mine.yaml'))
  })

  test('activates profiles', async () => {
    const config = parseConfig('')
    expect((await evaluate(call('touch a'), config, undefined, { profiles: ['read-only'] })).action).toBe('deny')
    expect((await evaluate(call('touch a'), config)).action).toBeUndefined()
  })

  test('rejects what it would otherwise pass unjudged', async () => {
    const config = parseConfig('')
    await expect(evaluate({ ...call('ls'), hook_event_name: 'preToolUse' }, config)).rejects.toThrow('"PreToolUse"')
    await expect(evaluate({ ...call('ls'), tool_name: undefined }, config)).rejects.toThrow('tool_name')
    await expect(evaluate(call('ls'), { rules: [] } as never)).rejects.toThrow('parseConfig')
    await expect(evaluate(call('ls'), config, undefined, { profiles: ['readonly'] })).rejects.toThrow('"readonly"')
  })

  test('rejects a shell call with no command', async () => {
    await expect(evaluate({ ...call(''), tool_input: { script: 'x' } }, parseConfig(''))).rejects.toThrow(/command/)
  })
})
