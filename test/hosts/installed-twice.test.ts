// Copilot and Cursor also run Claude Code's hooks, so one event can reach us by several routes.
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import type { Fields } from '../../src/base/event.ts'
import { machine } from '../support/machine.ts'
import { type Box, sample, send } from './dialects.ts'

const RULES = `
rules:
  - {event: PreToolUse, runs: touch|echo, run: [sh, -c, 'echo ran >> checks; exit 1'], when: run.failed, then: deny, message: Failed.}
  - {event: PreToolUse, runs: make release, then: ask, message: Release it?}
  - {event: Stop, run: [sh, -c, 'echo ran >> checks; exit 1'], when: run.failed, then: deny, max_blocks: 2, message: Go on.}
`

type Route = [command: string, payload: Fields]

const SCHEDULES = {
  'at once': (box: Box, routes: Route[]) =>
    Promise.all(routes.map(([command, payload]) => send(box, [command], payload, { COPILOT_CLI: '1' }))),
  async 'one after another'(box: Box, routes: Route[]) {
    const replies = []
    for (const route of routes) replies.push(...(await SCHEDULES['at once'](box, [route])))
    return replies
  },
}

const cursorShell = (command: string): Route[] =>
  ['cursor', 'claude-code']
    .map((name): Route => [name, sample('cursor/preToolUse', { tool_input: { command, cwd: '', timeout: 30000 } })])
    .concat([['cursor', sample('cursor/beforeShellExecution', { command })]])

const checksRun = (box: Box) => readFileSync(box.path('checks'), 'utf8').split('\n').length - 1

describe.each(Object.entries(SCHEDULES))('delivered %s', (_, deliver) => {
  test('a Copilot call runs its check once, and the same call later runs it again', async () => {
    const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
    const routes: Route[] = [
      ['copilot', sample('copilot/camel-preToolUse')],
      ['copilot', sample('copilot/claude-settings-PreToolUse')],
      ['claude-code', sample('copilot/claude-settings-PreToolUse')],
    ]
    expect(await deliver(box, routes)).toMatchObject(routes.map(() => ({ permissionDecision: 'deny' })))
    expect(checksRun(box)).toBe(1)
    await deliver(
      box,
      routes.map(([name, payload]) => [name, { ...payload, timestamp: '2027-01-02T07:10:24.000Z' }]),
    )
    expect(checksRun(box)).toBe(2)
  })

  test('a Copilot stop runs its check once, and counts once', async () => {
    const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
    const decisions = []
    for (const second of [1, 2, 3]) {
      const stop = sample('copilot/claude-settings-Stop', {
        timestamp: `2027-01-02T07:10:0${second}.000Z`,
        stop_hook_active: second > 1,
      })
      const replies = await deliver(box, [
        ['copilot', stop],
        ['claude-code', stop],
      ])
      decisions.push(replies.map(({ decision }) => decision))
      if (second < 3) expect(checksRun(box)).toBe(second)
    }
    expect(decisions).toEqual([
      ['block', 'block'],
      ['block', 'block'],
      [undefined, undefined],
    ])
  })

  test('a Cursor command runs its check once', async () => {
    const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
    expect((await deliver(box, cursorShell('echo marker'))).map(({ permission }) => permission)).toEqual([
      'deny',
      'deny',
      'deny',
    ])
    expect(checksRun(box)).toBe(1)
  })

  test('one approval covers every delivery of a Cursor command, and no later command', async () => {
    const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
    const [refusal] = await deliver(box, cursorShell('make release'))
    const prompt = sample('cursor/beforeSubmitPrompt', {
      prompt: /approve [A-Z]\d\w{4}/.exec(refusal.user_message)?.[0],
    })
    await deliver(box, [
      ['cursor', prompt],
      ['claude-code', prompt],
    ])
    expect(await deliver(box, cursorShell('make release'))).toEqual(Array(3).fill({ permission: 'allow' }))
    expect((await deliver(box, cursorShell('make release'))).map(({ permission }) => permission)).toEqual([
      'deny',
      'deny',
      'deny',
    ])
  })
})
