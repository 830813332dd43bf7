import { copyFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { installedBinary } from '../support/installed.ts'
import { BINARY, REPO } from '../support/machine.ts'
import { CODEX_DIR, codex, codexDirect, trustHooks } from './harness/codex.ts'
import { must, type Turn } from './harness/driver.ts'
import type { Scratch } from './harness/scratch.ts'

const { start, shell, patch } = codex
const DENY = 'rules: [{event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}]'
const ASK = 'rules: [{event: PreToolUse, writes: tally, then: ask, message: Needs a person.}]'
const count = shell('echo ran >> tally')
const codeIn = ({ shown }: Turn): string =>
  /approve ([A-Z\d]{6})/.exec(shown)?.[1] ?? expect.fail(`no code in: ${shown}`)

describe('approvals', () => {
  test('refused, approved by a prompt, runs once, refused again', async () => {
    const agent = await start({ rules: ASK, user: 'accepts' })
    const refused = await agent.turn('Go.', count)
    expect(agent.has('tally')).toBe(false)
    expect(refused.told).toContain('Needs a person.')

    const { heard } = await agent.turn(`approve ${codeIn(refused)}`, shell('echo other >> tally'), count, count)
    expect(heard[0]).toMatch(/again|repeat/i)
    expect(agent.read('tally')).toBe('ran\n')
    expect(heard[3]).toContain('Needs a person.')
  })

  test("the user's terminal can approve, and the agent's shell cannot", async () => {
    const agent = await start({ rules: ASK, user: 'accepts' })
    const code = codeIn(await agent.turn('Go.', count))
    await agent.turn('Go on.', shell(`${BINARY} approve ${code}`), count)
    expect(agent.has('tally')).toBe(false)
    await must(agent.run(['approve', code]))
    await agent.turn('Go on.', count, count)
    expect(agent.read('tally')).toBe('ran\n')
  })

  test('one approval covers both events of a patch sent through the shell', async () => {
    const agent = await start({ rules: ASK, user: 'accepts' })
    const call = shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: tally\n+ran\n*** End Patch\nEOF")
    const refused = await agent.turn('Go.', call)
    expect(agent.has('tally')).toBe(false)
    await agent.turn(`approve ${codeIn(refused)}`, call)
    expect(agent.read('tally')).toBe('ran\n')
  })

  test('pause lifts the rules and says so, but the agent cannot pause', async () => {
    const agent = await start({ rules: DENY })
    await agent.turn('Go.', shell(`${BINARY} pause`), shell('touch denied'))
    expect(agent.has('denied')).toBe(false)
    await must(agent.run(['pause', '5']))
    const { shown } = await agent.turn('Go.', shell('touch denied'), shell('touch ~/.xiangxin/marker'))
    expect([agent.has('denied'), agent.has('~/.xiangxin/marker')]).toEqual([true, false])
    expect(shown).toMatch(/paused/i)
  })
})

test('allow before a tool call prints nothing that Codex rejects, and lifts no sandbox', async () => {
  const rules = 'rules: [{event: PreToolUse, runs: touch, then: allow}]'
  const agent = await start({ rules, guarded: true, user: 'refuses' })
  const { asked } = await agent.turn('Go.', codex.needsApproval('touch marker'))
  expect([asked.length, agent.has('marker')]).toEqual([1, false])
})

test('one protected file stops a whole patch', async () => {
  const rules = 'rules: [{event: PreToolUse, writes: frozen/**, then: deny, message: It is frozen.}]'
  const agent = await start({ rules })
  const { told } = await agent.turn('Go.', patch('*** Add File: free\n+x\n*** Add File: frozen/a\n+x'))
  expect(['free', 'frozen/a'].filter(agent.has)).toEqual([])
  expect(told).toContain('It is frozen.')
})

test.each([codex, codexDirect])('$name: deny withholds shell, patch and MCP results', async (host) => {
  const rules = 'rules: [{event: PostToolUse, then: deny, message: Withheld.}]'
  const agent = await host.start({ rules, files: { a: 'HIDDEN' }, mcp: true })
  const calls = [host.shell('cat a'), host.shell('cat a; exit 3'), host.write('HIDDEN', 'x'), host.query('HIDDEN')]
  const { heard, told } = await agent.turn('Go.', ...calls)
  expect(heard.slice(1)).toEqual(calls.map(() => expect.stringContaining('Withheld.')))
  expect(told).not.toContain('HIDDEN')
})

test('direct tool calls are denied, rewritten and given context like those from code', async () => {
  const agent = await codexDirect.start({
    rules: `rules:
      - {event: PreToolUse, runs: touch denied, then: deny, message: Not that one.}
      - {event: PreToolUse, runs: touch old, then: rewrite, input: {command: touch new}}
      - {event: PreToolUse, runs: touch noted, then: context, message: Mind the note.}`,
  })
  const { heard } = await agent.turn(
    'Go.',
    ...['denied', 'old', 'noted'].map((name) => codexDirect.shell(`touch ${name}`)),
  )
  expect(['denied', 'old', 'new', 'noted'].filter(agent.has)).toEqual(['new', 'noted'])
  expect(heard[1]).toContain('Not that one.')
  expect(heard[3]).toContain('Mind the note.')
})

describe('wiring', () => {
  const doctor = (box: Scratch) =>
    box.exec(BINARY, ['doctor', 'codex'], { env: { PATH: `${CODEX_DIR}:${process.env.PATH}` } })

  test('until the hooks are trusted Codex skips them, and install and doctor say so', async () => {
    const agent = await start({
      rules: DENY,
      async wire(box) {
        expect((await box.exec(BINARY, ['install', 'codex'])).stdout).toMatch(/trust/i)
      },
    })
    await agent.turn('Go.', shell('touch denied'))
    expect(agent.has('denied')).toBe(true)
    expect(await doctor(agent)).toMatchObject({ code: 1, stdout: expect.stringMatching(/trust/i) })
  })

  test('trust satisfies doctor, survives a second install, and is voided by an edit', async () => {
    const agent = await start({ rules: DENY })
    await must(doctor(agent))
    await must(agent.exec(BINARY, ['install', 'codex']))
    await must(doctor(agent))
    agent.write('~/.codex/hooks.json', agent.read('~/.codex/hooks.json').replace(/"timeout": (\d+)/g, '"timeout": 1$1'))
    expect(await doctor(agent)).toMatchObject({ code: 1, stdout: expect.stringMatching(/trust/i) })
  })

  test('once the binary is gone tool calls stop, and Stop does not loop', async () => {
    const agent = await start({
      async wire(box) {
        copyFileSync(BINARY, box.path('~/xiangxin-hook'))
        await box.exec(box.path('~/xiangxin-hook'), ['install', 'codex'])
        await trustHooks(box)
        rmSync(box.path('~/xiangxin-hook'))
      },
    })
    await expect(agent.turn('Go.', shell('touch marker'))).rejects.toThrow('HOOK FAILED')
    expect([agent.has('marker'), agent.model.heard.length]).toEqual([false, 2])
  })

  test('shared hooks satisfy doctor once trusted, and tell a teammate who lacks the program', async () => {
    const agent = await start({
      rules: DENY,
      async wire(box) {
        box.write(
          '~/.codex/config.toml',
          `${box.read('~/.codex/config.toml')}\n[projects."${box.project}"]\ntrust_level = "trusted"\n`,
        )
        await must(box.exec(BINARY, ['install', 'codex', '--project', '--shared']))
        await trustHooks(box)
      },
    })
    await must(doctor(agent))
    await agent.turn('Go.', shell('touch denied'))
    expect(agent.has('denied')).toBe(false)
    rmSync(installedBinary(agent))
    expect((await agent.turn('Go.', shell('touch denied'))).shown).toContain('To get it')
    expect(agent.has('denied')).toBe(true)
  })

  test('install into a file with a BOM, which Codex would ignore, protects', async () => {
    const agent = await start({ rules: DENY, files: { '~/.codex/hooks.json': '\uFEFF{"hooks": {}}\r\n' } })
    expect((await agent.turn('Go.', shell('touch denied'))).heard[1]).toContain('Not that one.')
    expect(agent.has('denied')).toBe(false)
  })

  test('integrations/codex/hooks.json works as it stands', async () => {
    const agent = await start({
      rules: DENY,
      env: { PATH: `${dirname(BINARY)}:${process.env.PATH}` },
      async wire(box) {
        copyFileSync(join(REPO, 'integrations/codex/hooks.json'), box.path('~/.codex/hooks.json'))
        await trustHooks(box)
      },
    })
    const { heard } = await agent.turn('Go.', shell('touch denied'), shell('touch plain'))
    expect(['denied', 'plain'].filter(agent.has)).toEqual(['plain'])
    expect(heard[1]).toContain('Not that one.')
  })
})
