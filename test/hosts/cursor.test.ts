import { expect, test } from 'vitest'
import { host } from '../../src/hosts/cursor/adapter.ts'
import { machine } from '../support/machine.ts'

const FROZEN = 'rules: [{ event: PreToolUse, writes: "migrations/**", then: deny, message: Frozen. }]'

const call = (tool_name: string, tool_input: object) => ({ hook_event_name: 'preToolUse', tool_name, tool_input })

function cursor(files: Record<string, string> = {}) {
  const box = machine({ '~/other/.git/HEAD': '', ...files })
  const workspace_roots = [box.project, box.path('~/other')]
  return { ...box, send: (event: object) => box.hook({ cwd: '', workspace_roots, ...event }, { host: 'cursor' }) }
}

test('a harmless call gets a permission', async () => {
  expect(await cursor().send(call('Shell', { command: 'ls' }))).toEqual({ permission: 'allow' })
})

test('each root of a workspace has its own rules, and counts as the project', async () => {
  const { send, path } = cursor({ '~/other/.xiangxin/hooks.yaml': FROZEN })
  const write = async (file: string) => (await send(call('Write', { file_path: path(file) }))).permission
  const run = async (command: string) => (await send(call('Shell', { command, cwd: path('~/other') }))).permission
  expect([await write('~/other/migrations/1.sql'), await write('migrations/1.sql')]).toEqual(['deny', 'allow'])
  expect([await run('touch migrations/1.sql'), await run('rm -rf build')]).toEqual(['deny', 'allow'])
})

test('Windows roots lose the slash before their drive', () => {
  const payload = { ...call('Write', { file_path: 'd:\\work\\b\\1.sql' }), cwd: '' }
  expect(host.read({ ...payload, workspace_roots: ['/c:/Users/dev/a', '/d:/work/b'] }, {})).toMatchObject({
    cwd: 'C:/Users/dev/a',
    project_dir: 'D:/work/b',
  })
})

test('a Stop rule fires once in each turn, though loop_count never starts again', async () => {
  const { send } = cursor({ '~/.xiangxin/hooks.yaml': 'rules: [{ event: Stop, then: deny, message: More. }]' })
  const stop = async (loop_count: number) => (await send({ hook_event_name: 'stop', loop_count }))?.followup_message
  for (const count of [0, 1]) {
    await send({ hook_event_name: 'beforeSubmitPrompt', prompt: `Task ${count}` })
    const reason = await stop(count)
    expect(reason).toContain('More.')
    await send({ hook_event_name: 'beforeSubmitPrompt', prompt: reason })
    expect(await stop(count + 1)).toBeUndefined()
  }
})

const mcp = (mcp_server_name: string) => ({
  hook_event_name: 'beforeMCPExecution',
  tool_name: 'query',
  tool_input: '{"sql":"select 1"}',
  mcp_server_name,
})

test('a rule can name an MCP server', async () => {
  const rules = 'rules: [{ event: PreToolUse, tools: mcp__live__query, then: deny, message: No. }]'
  const { send } = cursor({ '~/.xiangxin/hooks.yaml': rules })
  expect([(await send(mcp('live'))).permission, (await send(mcp('test'))).permission]).toEqual(['deny', 'allow'])
})

test('one approval covers both events of an MCP call', async () => {
  const rules = 'rules: [{ event: PreToolUse, tools: mcp__.*__query, then: ask, message: Sure? }]'
  const { send } = cursor({ '~/.xiangxin/hooks.yaml': rules })
  const first = { ...call('MCP:query', { sql: 'select 1' }), tool_use_id: 'call_1' }
  const [prompt] = /approve [A-Z]\d[A-Z\d]{4}/.exec((await send(first)).user_message) ?? []
  await send({ hook_event_name: 'beforeSubmitPrompt', prompt })
  expect([(await send(first)).permission, (await send(mcp('live'))).permission]).toEqual(['allow', 'allow'])
  expect((await send(first)).permission).toBe('deny')
})
