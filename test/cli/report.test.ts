import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import type { Report } from '../../src/cli/report/report.ts'
import { machine, shellCall } from '../support/machine.ts'
import { prompt, stop, USER_RULES, withRules } from '../support/rules.ts'
import { claudeLines } from '../support/transcripts.ts'
import { json } from '../support/tuning.ts'
import { commitAll, git } from '../unsaved/repository.ts'

const PUSH = 'git push --force origin topic'
const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`

type Box = ReturnType<typeof machine>

const reportOf = (box: Box, ...args: string[]): Promise<Report> => json(box, ['report', ...args])
const endingsOf = async (box: Box) =>
  (await reportOf(box)).conversations.flatMap(({ stops }) => stops.map(({ ending }) => ending))

test('two agents in two worktrees: their turns, files, stops, and an undo that works', async () => {
  const box = machine()
  commitAll(box.project, { 'a.txt': 'a\n' })
  git(box.project, 'worktree', 'add', '-q', box.path('~/second'))
  for (const [host, folder] of Object.entries({ 'claude-code': '.', codex: '~/second' })) {
    const send = (event: object) =>
      box.hook({ ...event, session_id: host, cwd: box.path(folder) }, { host, cwd: box.path(folder) })
    await send(prompt(`[xiangxin: away]\nWork as ${host}, with ${TOKEN} \x1b[2J`))
    await send(shellCall('make'))
    box.write(`${folder}/a.txt`, `${host}\n`)
    for (const command of [PUSH, 'rm -rf ~', PUSH]) await send(shellCall(command))
    await send(stop())
  }

  const { conversations } = await reportOf(box)
  const stops = [
    { call: `$ ${PUSH}`, rules: ['git-force-push'], times: 2, ending: 'waiting' },
    { call: '$ rm -rf ~', times: 1, ending: 'denied' },
  ]
  expect(conversations).toMatchObject([
    { host: 'claude-code', folder: box.project, turns: 1, files_changed: [box.path('a.txt')], stops },
    {
      host: 'codex',
      prompt: expect.stringMatching(/^Work as codex/),
      folder: box.path('~/second'),
      profiles: ['away'],
      stops,
    },
  ])

  const { stdout } = await box.run(['report'], { env: { COLUMNS: '80' } })
  expect(stdout).toMatch(/^~\/project +claude-code, 1 turn.*Changed 1 file: a\.txt.*~\/second +codex.*2 calls wait/s)
  expect(stdout).toContain(conversations[1]?.stops[0]?.approve)
  expect([stdout.includes(TOKEN), stdout.includes('\x1b')]).toEqual([false, false])
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([])

  await box.run(conversations[1]?.undo[0]?.command.split(' ').slice(1) ?? [], { cwd: box.home })
  expect(['a.txt', '~/second/a.txt'].map((name) => readFileSync(box.path(name), 'utf8'))).toEqual([
    'claude-code\n',
    'a\n',
  ])
  expect((await reportOf(box)).conversations.map(({ undo }) => undo.length)).toEqual([1, 0])
})

test('a call that waits is followed to its end', async () => {
  const box = machine()
  const attempt = (command: string) => box.hook(shellCall(command), { host: 'codex' })
  await attempt(PUSH)
  await box.run(['approve', (await reportOf(box)).conversations[0]?.stops[0]?.id ?? ''])
  expect(await endingsOf(box)).toEqual(['approved'])
  await attempt(PUSH)
  await attempt('npm publish')
  await box.run(['exempt'])
  expect(await endingsOf(box)).toEqual(['ran', 'exempted'])
})

test("the answer to a prompt is shown only if the host's transcript or a result tells it", async () => {
  const box = machine()
  const call = (id: string) => ({ ...shellCall(`npm publish --tag ${id}`), tool_use_id: id })
  const lines = (id: string) =>
    claudeLines({ id, tool: 'Bash', input: {}, session: 'session-1', cwd: box.project, source: 'user_temporary' })
  const transcript_path = box.write('~/transcript.jsonl', lines('yes') + lines('no').replace('accept', 'reject'))
  for (const id of ['yes', 'no', 'result', 'untold']) await box.hook({ ...call(id), transcript_path })
  await box.hook({ ...call('result'), hook_event_name: 'PostToolUse', tool_response: {} })
  expect(await endingsOf(box)).toEqual(['ran', 'declined', 'ran', 'asked'])
})

test('it keeps to its period, but says that an earlier call still waits', async () => {
  const box = machine({ [USER_RULES]: 'language: zh\nundo: false' })
  expect((await box.run(['report'])).stdout).toContain('没有对话')
  await box.hook(shellCall(PUSH), { args: ['--profile', 'away'] })
  const file = `~/.xiangxin/conversations/${readdirSync(box.path('~/.xiangxin/conversations'))[0]}/stops.jsonl`
  const earlier = new Date(Date.now() - 3 * 86_400_000).toJSON()
  box.write(file, `damaged\n${readFileSync(box.path(file), 'utf8').replace(/"time":"[^"]*"/, `"time":"${earlier}"`)}`)
  expect(await reportOf(box)).toMatchObject({ conversations: [], waiting_from_before: 1 })
  expect((await box.run(['report', '--since', '7d'])).stdout).toContain('等你批准')
  expect((await box.run(['report', '--since', 'lately'])).code).toBe(64)
})

test('a check that still failed when the agent stopped is named, until it passes', async () => {
  const box = withRules([{ id: 'done', event: 'Stop', when: 'last_assistant_message == "No"', then: 'deny' }])
  const stopWith = (last_assistant_message: string) => box.hook({ ...stop(), last_assistant_message })
  await box.hook(prompt('Make the tests pass'))
  await stopWith('No')
  expect((await box.run(['report'])).stdout).not.toContain('still failing')
  await stopWith('No')
  expect((await box.run(['report'])).stdout).toContain('Ended with this still failing: done')
  await stopWith('Yes')
  expect((await reportOf(box)).conversations).toMatchObject([{ still_failing: [] }])
})
