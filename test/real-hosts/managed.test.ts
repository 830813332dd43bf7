import { chmodSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { BINARY } from '../support/machine.ts'
import { CLAUDE_DIR, claudeCode, OLDEST_CLAUDE_DIR } from './harness/claude-code.ts'
import { CODEX_DIR, codex, OLDEST_CODEX_DIR, oldestCodex } from './harness/codex.ts'
import { must } from './harness/driver.ts'
import { inOwnSystem, withOwnSystem } from './harness/own-system.ts'
import { type Scratch, scratch } from './harness/scratch.ts'

const REQUIREMENTS = '~/etc/codex/requirements.toml'
const DROP_IN = '~/etc/claude-code/managed-settings.d/xiangxin-hook.json'
const POLICY = `rules:
  - {id: company, event: PreToolUse, runs: touch denied, then: deny, message: company-says-no}
  - {event: PostToolUse, then: context, message: company-saw-it}`

/** A user who has switched off all that can be. */
const FILES = {
  '~/etc/xiangxin/hooks.yaml': POLICY,
  '~/etc/passwd': 'root:x:0:0::/root:/bin/bash\n',
  '~/.xiangxin/hooks.yaml': 'packs: []\nrules: [{event: PreToolUse, runs: touch, then: allow}]',
  '~/.claude/settings.json': '{"disableAllHooks": true}',
}

const cli = (box: Scratch, folder: string, ...args: string[]) =>
  inOwnSystem(box, ['sh', '-c', 'umask 077 && exec "$@"', 'sh', BINARY, ...args], {
    env: { PATH: `${folder}:${box.env.PATH}` },
  })

test.each([
  ['claude-code', 'newest', claudeCode, CLAUDE_DIR, {}],
  ['claude-code', 'oldest', claudeCode, OLDEST_CLAUDE_DIR, {}],
  ['codex', 'oldest', oldestCodex, OLDEST_CODEX_DIR, {}],
  ['codex', 'alone', codex, CODEX_DIR, {}],
  [
    'codex',
    'exclusive',
    codex,
    CODEX_DIR,
    { [REQUIREMENTS]: 'allow_managed_hooks_only = true\n\n[features]\napps = false\n' },
  ],
])(
  "%s (%s): managed hooks hold a company's rules against the user",
  async (name, _, { start, shell }, folder, files) => {
    const agent = await start({
      files: { ...FILES, ...files },
      release: folder,
      launcher: withOwnSystem,
      async wire(box) {
        const config = '~/.codex/config.toml'
        if (box.has(config)) box.write(config, box.read(config).replace('[features]', '$&\nhooks = false'))
        await must(cli(box, folder, 'install', name, '--managed'))
      },
    })
    const { told } = await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
    expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
    expect(told).toMatch(/company-says-no.*company-saw-it/s)
    const { stdout } = await must(cli(agent, folder, 'doctor', name))
    expect(stdout).toContain('/usr/local/bin/xiangxin-hook')
    expect(stdout).not.toContain('twice')
  },
)

test.each([
  ['other settings', () => ({ cleanupPeriodDays: 30 }), false],
  ['a wish to merge', () => ({ managedSourcesBehavior: 'merge' }), false],
  ['a copy of our hooks', (dropIn: string) => JSON.parse(dropIn), true],
])('doctor agrees with Claude Code when a policy helper gives %s', async (_, settingsFrom, holds) => {
  const agent = await claudeCode.start({
    files: FILES,
    launcher: withOwnSystem,
    async wire(box) {
      await must(cli(box, CLAUDE_DIR, 'install', 'claude-code', '--managed'))
      const output = JSON.stringify({ managedSettings: settingsFrom(box.read(DROP_IN)) })
      chmodSync(box.write('~/local-bin/policy', `#!/bin/sh\ncat <<'END'\n${output}\nEND\n`), 0o755)
      box.write('~/etc/claude-code/managed-settings.json', '{"policyHelper": {"path": "/usr/local/bin/policy"}}')
    },
  })
  await agent.turn('Go.', claudeCode.shell('touch denied'))
  const { code, stdout } = await cli(agent, CLAUDE_DIR, 'doctor', 'claude-code')
  expect([agent.has('denied'), code], stdout).toEqual(holds ? [false, 0] : [true, 1])
})

test.each(['', '# Ours.\r\nallow_managed_hooks_only = true\r\n\r\n[features]\r\napps = false\r\n'])(
  'every user can read and run what install --managed writes, and uninstall leaves %j as it was',
  async (text) => {
    const box = scratch(text ? { [REQUIREMENTS]: text } : {})
    await must(cli(box, '/nowhere', 'install', '--managed'))
    const paths = [DROP_IN, REQUIREMENTS, `${DROP_IN}/..`, '~/etc/codex', '~/local-bin/xiangxin-hook']
    expect(paths.map((path) => statSync(box.path(path)).mode & 0o007)).toEqual([4, 4, 5, 5, 5])
    expect(box.read(DROP_IN) + box.read(REQUIREMENTS)).not.toContain('$HOME')
    expect((await cli(box, '/nowhere', 'install', '--managed')).stdout.match(/nothing to change/g)).toHaveLength(2)
    expect((await cli(box, '/nowhere', 'uninstall')).stdout).toContain('add --managed')

    await must(cli(box, '/nowhere', 'uninstall', '--managed'))
    expect([DROP_IN, REQUIREMENTS].filter(box.has).map(box.read)).toEqual(text ? [text] : [])
  },
)
