// What a user finds next morning. The agents run only harmless markers.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Report } from '../../src/cli/report/report.ts'
import { commitAll, git } from '../unsaved/repository.ts'
import { claudeCode } from './harness/claude-code.ts'
import { CODEX_DIR, codex, codexConfig, installAndTrust } from './harness/codex.ts'
import { must } from './harness/driver.ts'
import { scriptedModel } from './harness/model.ts'
import type { Scratch } from './harness/scratch.ts'
import { responses } from './harness/wires.ts'

const rules = 'rules: [{id: careful, event: PreToolUse, runs: touch risky, then: ask, message: Sure?}]'

const reportOn = async (box: Scratch): Promise<Report> => JSON.parse((await must(box.run(['report', '--json']))).stdout)
const wordsOf = (command = '') => command.split(' ').slice(1)

test('Claude Code and Codex work on in two worktrees under away, and one report has it all', async () => {
  const claude = await claudeCode.start({
    rules,
    user: 'accepts',
    async prepare(box) {
      commitAll(box.project, { 'a.txt': 'a\n' })
      for (const name of ['one', 'two']) git(box.project, 'worktree', 'add', '-q', box.path(`~/${name}`))
    },
    launcher: (box) => ['env', '-C', box.path('~/one')],
  })
  const model = await scriptedModel(responses)
  claude.write('~/.codex/config.toml', codexConfig(model.url, 'sandbox_mode = "danger-full-access"'))
  await installAndTrust(claude)
  const how = { cwd: claude.path('~/two'), env: { XIANGXIN_HOOKS_PROFILE: 'away' } }
  const codexExec = (...args: string[]) => must(claude.exec(join(CODEX_DIR, 'codex'), ['exec', ...args], how))

  const work = ['touch risky', 'echo later > a.txt']
  model.script(...work.map(codex.shell))
  const [turn] = await Promise.all([
    claude.turn('[xiangxin: away]\nWork all night.', ...work.map(claudeCode.shell)),
    codexExec('Work all night.'),
  ])
  expect(turn.asked).toEqual([])
  for (const told of [turn.told, model.told()]) expect(told).toContain('Carry on with other work')

  const { conversations } = await reportOn(claude)
  const expected = { 'claude-code': '~/one', codex: '~/two' }
  expect(conversations).toHaveLength(2)
  for (const [host, folder] of Object.entries(expected)) {
    const conversation = conversations.find((it) => it.host === host)
    expect(conversation).toMatchObject({
      folder: claude.path(folder),
      turns: 1,
      profiles: ['away'],
      files_changed: [claude.path(`${folder}/a.txt`)],
      stops: [{ call: '$ touch risky', rules: ['careful'], ending: 'waiting' }],
    })
    expect([claude.has(`${folder}/risky`), claude.read(`${folder}/a.txt`)]).toEqual([false, 'later\n'])
    await must(claude.run(wordsOf(conversation?.undo[0]?.command)))
    expect(claude.read(`${folder}/a.txt`)).toBe('a\n')
    await must(claude.run(wordsOf(conversation?.stops[0]?.approve)))
  }

  model.script(codex.shell('touch risky'))
  await Promise.all([claude.turn('Again.', claudeCode.shell('touch risky')), codexExec('resume', '--last', 'Again.')])
  expect(Object.values(expected).map((folder) => claude.has(`${folder}/risky`))).toEqual([true, true])
  expect((await reportOn(claude)).conversations.map(({ stops }) => stops[0]?.ending)).toEqual(['ran', 'ran'])
})

test.each([
  ['accepts', 'ran'],
  ['refuses', 'declined'],
  [undefined, 'waiting'],
] as const)("with a user who %s, Claude Code's prompt ends as %s", async (user, ending) => {
  const agent = await claudeCode.start({ rules, user })
  await agent.turn('Go.', claudeCode.shell('touch risky'))
  const endings = async () => (await reportOn(agent)).conversations[0]?.stops.map((stop) => stop.ending)
  await expect.poll(endings, { timeout: 10_000 }).toEqual([ending])
})
