import { copyFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { wiringFor } from '../../src/hosts/claude-code/releases.ts'
import { quoted } from '../../src/install/command-line.ts'
import { installedBinary } from '../support/installed.ts'
import { BINARY } from '../support/machine.ts'
import { CLAUDE_DIR, claudeCode, OLDEST_CLAUDE_DIR } from './harness/claude-code.ts'
import { must } from './harness/driver.ts'
import { inOwnSystem, withOwnSystem } from './harness/own-system.ts'

const { start, shell } = claudeCode
const SETTINGS = '~/.claude/settings.json'
const DENY = 'rules: [{event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}]'
const onPath = (folder: string) => ({ env: { PATH: `${folder}:${process.env.PATH}` } })

test.each([
  ['with it on the PATH', [OLDEST_CLAUDE_DIR]],
  ['without it', ['/nowhere']],
  ['after an install for a newer one', [CLAUDE_DIR, OLDEST_CLAUDE_DIR]],
])("the oldest Claude Code obeys our rules and its user's deny list, installed %s", async (_, folders) => {
  const agent = await start({
    release: OLDEST_CLAUDE_DIR,
    rules: DENY,
    files: { [SETTINGS]: JSON.stringify({ permissions: { deny: ['Bash(touch own-deny)'] } }) },
    async wire(box) {
      for (const folder of folders) await must(box.exec(BINARY, ['install', 'claude-code'], onPath(folder)))
    },
  })
  await agent.turn('Go.', shell('touch denied'), shell('touch own-deny'), shell('touch plain'))
  expect(['denied', 'own-deny', 'plain'].filter(agent.has)).toEqual(['plain'])
})

test('the oldest Claude Code stops tool calls once the binary is gone', async () => {
  const agent = await start({ release: OLDEST_CLAUDE_DIR })
  rmSync(installedBinary(agent))
  await expect(agent.turn('Go.', shell('touch unguarded'))).rejects.toThrow('HOOK FAILED')
  expect([agent.has('unguarded'), agent.model.heard.length]).toEqual([false, 2])
})

test('the exec form, which Windows gets, starts a program under any path', async () => {
  const agent = await start({
    rules: DENY,
    async wire(box) {
      const path = box.path("~/张三 O'Neil $x")
      symlinkSync(BINARY, path)
      const hooks = [{ event: 'PreToolUse', command: quoted([path, 'claude-code']) }]
      box.write(SETTINGS, wiringFor(['PreToolUse'], undefined, true).format?.edit('', () => false, hooks) ?? '')
    },
  })
  await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
  expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
})

test.each([
  [{ allowManagedHooksOnly: true }, false],
  [{ strictPluginOnlyCustomization: ['hooks'] }, false],
  [{ allowManagedHooksOnly: true }, true],
])('doctor agrees with Claude Code under the managed setting %j (our hooks managed: %s)', async (policy, managed) => {
  const agent = await start({
    rules: DENY,
    launcher: withOwnSystem,
    async wire(box) {
      await must(box.exec(BINARY, ['install', 'claude-code'], onPath(CLAUDE_DIR)))
      mkdirSync(box.path('~/etc/claude-code'), { recursive: true })
      box.write('~/etc/claude-code/managed-settings.d/10.json', JSON.stringify(policy))
      if (!managed) return
      copyFileSync(box.path(SETTINGS), box.path('~/etc/claude-code/managed-settings.json'))
      box.write(SETTINGS, '{"disableAllHooks": true}')
    },
  })
  await agent.turn('Go.', shell('touch denied'))
  const { code } = await inOwnSystem(agent, [BINARY, 'doctor'], onPath(CLAUDE_DIR))
  expect([agent.has('denied'), code]).toEqual(managed ? [false, 0] : [true, 1])
})

test('shared hooks guard one who has the program, and tell a teammate who lacks it once', async () => {
  const agent = await start({
    rules: DENY,
    wire: (box) => must(box.exec(BINARY, ['install', 'claude-code', '--project', '--shared'], onPath(CLAUDE_DIR))),
  })
  await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
  expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])

  rmSync(installedBinary(agent))
  const turns = [await agent.turn('Go.', shell('touch denied')), await agent.turn('Go.', shell('true'))]
  expect([agent.has('denied'), ...turns.map(({ shown }) => shown.includes('To get it'))]).toEqual([true, true, false])
})
