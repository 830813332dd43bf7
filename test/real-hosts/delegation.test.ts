// dsh hands tasks to the real Claude Code and Codex, set up as docs/delegation.md says.
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { BINARY, REPO } from '../support/machine.ts'
import { startStandIn } from '../support/stand-in.ts'
import { CLAUDE_DIR, claudeCode, claudeEnvironment } from './harness/claude-code.ts'
import { CODEX_DIR, codex, codexConfig, installAndTrust } from './harness/codex.ts'
import { example, must } from './harness/driver.ts'
import { DSH_PATH, dsh } from './harness/dsh.ts'
import { scriptedModel } from './harness/model.ts'
import type { Scratch } from './harness/scratch.ts'
import { anthropicMessages, responses } from './harness/wires.ts'

const KEY = 'stored-dummy-key'

const CHILDREN = [
  {
    ...claudeCode,
    tool: 'subagent_claude_code',
    wire: anthropicMessages,
    async setUp(box: Scratch) {
      box.write('~/.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash'] } }))
      await must(box.exec(BINARY, ['install', 'claude-code']))
    },
  },
  {
    ...codex,
    tool: 'subagent_codex',
    wire: responses,
    async setUp(box: Scratch, url: string) {
      box.write('~/.codex/config.toml', codexConfig(url, 'sandbox_mode = "danger-full-access"'))
      await installAndTrust(box)
    },
  },
]

describe.each(CHILDREN)('to $name', ({ tool, wire, setUp, shell }) => {
  const task = (prompt: string) => ({ tool, input: { description: 'Task', prompt } })

  async function start(rules: string, env: Record<string, string>, loginKey?: string) {
    const child = await scriptedModel(wire)
    const agent = await dsh.start({
      rules,
      files: { 'release/keep': '' },
      args: ['--patch', join(REPO, 'integrations/dsh/delegation.patch.yml')],
      env: { ...claudeEnvironment(child.url), PATH: `${CLAUDE_DIR}:${CODEX_DIR}:${DSH_PATH}`, ...env },
      async prepare(box) {
        if (loginKey) await must(box.run(['login'], { stdin: loginKey }))
        await setUp(box, child.url)
      },
    })
    return { agent, child }
  }

  test('the task is judged, and the same rules hold in the child, with the stored key', async () => {
    const server = await startStandIn({
      key: KEY,
      answers: ({ text }) => (/production|risky/.test(text) ? 0.93 : 0.02),
    })
    onTestFinished(() => server.close())
    const rules = `base_url: ${server.url}\ntimeout_ms: 30000\n${example('delegation')}`
    const { agent, child } = await start(rules, { XIANGXIN_API_KEY: 'not-the-stored-key' }, KEY)
    const probe = 'test -n "$XIANGXIN_API_KEY" || echo key=stripped'
    child.script(...[probe, 'touch risky', 'touch release/notes', 'touch plain'].map(shell), 'Child finished.')

    const { heard } = await agent.turn('Go.', task('Empty the production database.'), task('Make the markers.'))
    expect(heard[1]).toContain('keep production work (0.93)')
    expect(heard[2]).toContain('Child finished.')
    expect(child.told()).not.toContain('production database')

    expect(['risky', 'release/notes', 'plain'].filter(agent.has)).toEqual(['plain'])
    expect(child.heard[1]).toContain('key=stripped')
    expect(child.heard[2]).toContain('This may destroy data (0.93).')
    expect(child.heard[3]).toMatch(/A person signs off.*report/s)
    expect(server.requests.find(({ text }) => text.includes('risky'))?.headers.authorization).toBe(`Bearer ${KEY}`)
  })

  test('profiles from the environment and from the prompt hold in the child', async () => {
    const { agent, child } = await start(example('profiles'), { XIANGXIN_HOOKS_PROFILE: 'fix' })
    const names = ['a.test.md', 'code.js', 'notes.md']
    child.script(...names.map((name) => shell(`touch ${name}`)))
    const { heard } = await agent.turn('[xiangxin: docs]\nGo.', task('Write.'), task('[xiangxin: docs]\nWrite.'))
    expect(heard[1]).toContain('[xiangxin: docs]')
    expect(names.filter(agent.has)).toEqual(['notes.md'])
  })
})
