import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { MATCHED_FIELDS } from '../../src/cli/import/archon-workflow.ts'
import { machine, REPO, shellCall } from '../support/machine.ts'

const call = (tool_name: string, hook_event_name = 'PreToolUse') => ({
  hook_event_name,
  tool_name,
  tool_input: { file_path: 'a.txt', command: 'make' },
})
const denial = { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Not here.' } }

/** Imports a workflow as the user's rules, and starts a turn with the last node's marker. */
async function imported(workflow: object | string, host = 'claude-code') {
  const text =
    typeof workflow === 'string' ? workflow : stringify({ name: 'flow', nodes: [{ id: 'step', ...workflow }] })
  const { run, write, hook } = machine({ 'flow.yaml': text })
  const ran = await run(['import', 'archon', 'flow.yaml'])
  expect(ran.code, ran.stderr).toBe(0)
  write('~/.xiangxin/hooks.yaml', ran.stdout)
  const send = (event: object) => hook(event, { host })
  const prompt = (text: string) => send({ hook_event_name: 'UserPromptSubmit', prompt: text })
  await prompt(`Do the step.\n${ran.stderr.match(/^\[xiangxin: .*\]$/gm)?.at(-1)}`)
  const denies = async (event: object) => (await send(event))?.hookSpecificOutput?.permissionDecision === 'deny'
  async function denied(tools: string[]) {
    const verdicts = await Promise.all(tools.map((tool) => denies(call(tool))))
    return tools.filter((_, index) => verdicts[index])
  }
  return { ...ran, send, prompt, denies, denied }
}

describe('import archon', () => {
  const EXAMPLE = readFileSync(join(REPO, 'examples/archon/workflow.yaml'), 'utf8')

  test('the example gives the example rules, also when saved with a BOM and CRLF', async () => {
    const { stdout } = await imported(`\ufeff${EXAMPLE.replaceAll('\n', '\r\n')}`)
    expect(stdout).toBe(readFileSync(join(REPO, 'examples/archon.yaml'), 'utf8'))
  })

  test.each(['claude-code', 'codex'])('its review node is read-only on %s, until the next prompt', async (host) => {
    const { denies, prompt } = await imported(EXAMPLE, host)
    const patch = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch'
    const edit = host === 'codex' ? { ...call('apply_patch'), tool_input: { command: patch } } : call('Write')
    expect(await denies(edit)).toBe(true)
    expect(await denies(shellCall('touch a.txt'))).toBe(true)
    expect(await denies(host === 'codex' ? shellCall('cat a.txt') : call('Read'))).toBe(false)
    await prompt('Now fix it.')
    expect(await denies(edit)).toBe(false)
  })

  test.each([{ denied_tools: ['Bash', 'Write'] }, { hooks: { PreToolUse: [{ matcher: 'Bash', response: denial }] } }])(
    '%j lets Codex read, and nothing more',
    async (node) => {
      const [codex, claude] = [await imported(node, 'codex'), await imported(node)]
      expect(await codex.denies(shellCall('cat a.txt'))).toBe(false)
      expect(await codex.denies(shellCall('touch a.txt'))).toBe(true)
      expect(await claude.denies(shellCall('cat a.txt'))).toBe(true)
      expect(codex.stderr).toContain('Codex has no Read tool')
    },
  )

  test.each([
    { denied_tools: ['Bash', 'Read'] },
    { denied_tools: ['Read'] },
    { denied_tools: ['Bash'], allowed_tools: ['Write'] },
  ])('%j keeps Codex from reading', async (node) =>
    expect(await (await imported(node, 'codex')).denies(shellCall('cat a.txt'))).toBe(true),
  )

  test('context after Read follows a command that reads on Codex', async () => {
    const hooks = { PostToolUse: [{ matcher: 'Read', response: { systemMessage: 'Mind.' } }] }
    const { send } = await imported({ hooks }, 'codex')
    expect(JSON.stringify(await send(shellCall('cat a.txt', 'PostToolUse')))).toContain('Mind.')
    expect(await send(shellCall('pwd', 'PostToolUse'))).toBeUndefined()
  })

  const TOOLS = ['Bash', 'Write', 'TodoWrite', 'Read', 'mcp__db__query']
  test.each([
    ['Bas', []],
    ['Write|Read', ['Write', 'Read']],
    ['as.', ['Bash']],
    ['Write$', ['Write', 'TodoWrite']],
    ['^mcp__|^Re', ['Read', 'mcp__db__query']],
    ['*', TOOLS],
    ['', TOOLS],
  ])('the matcher "%s" covers %j', async (matcher, expected) => {
    const { denied } = await imported({ hooks: { PreToolUse: [{ matcher, response: denial }] } })
    expect(await denied(TOOLS)).toEqual(expected)
  })

  test.each([
    [{ allowed_tools: [] }, TOOLS],
    [{ allowed_tools: [], mcp: 'servers.json' }, ['Bash', 'Write', 'TodoWrite', 'Read']],
    [{ allowed_tools: ['Bash', 'Write', 'mcp__db'], denied_tools: ['Write'] }, ['Write', 'TodoWrite', 'Read']],
    [{ denied_tools: ['mcp__db__*', 'Bash(make:*)'] }, ['Bash', 'mcp__db__query']],
    [{ denied_tools: ['Bash(git push:*)'] }, []],
  ])('%j denies %j', async (node, expected) => {
    expect(await (await imported(node)).denied(TOOLS)).toEqual(expected)
  })

  test.each([
    [
      'PostToolUse',
      { systemMessage: 'Check {{it}}.' },
      { hookSpecificOutput: { additionalContext: 'Check { {it}}.' } },
    ],
    ['PostToolUse', { decision: 'block', reason: 'Again.' }, { hookSpecificOutput: { additionalContext: 'Again.' } }],
    [
      'PostToolUse',
      { hookSpecificOutput: { updatedMCPToolOutput: 'None.' } },
      { hookSpecificOutput: { updatedToolOutput: 'None.' } },
    ],
    ['PreToolUse', { continue: false, stopReason: 'Over.' }, { continue: false }],
    [
      'PreToolUse',
      { hookSpecificOutput: { updatedInput: { file_path: 'b' } } },
      { hookSpecificOutput: { updatedInput: { file_path: 'b' } } },
    ],
    [
      'PermissionRequest',
      { hookSpecificOutput: { decision: { behavior: 'deny' } } },
      { hookSpecificOutput: { decision: { behavior: 'deny' } } },
    ],
    ['Stop', { decision: 'block', reason: 'More.' }, { decision: 'block' }],
  ])('on %s, %j keeps its meaning', async (event, response, reply) => {
    const { send } = await imported({ hooks: { [event]: [{ response }] } })
    expect(await send(event === 'Stop' ? { hook_event_name: event } : call('mcp__db__query', event))).toMatchObject(
      reply,
    )
  })

  test('PostToolUse leaves failed calls alone, and other events match on their own field', async () => {
    const response = { systemMessage: 'Mind.' }
    const { send } = await imported({
      hooks: { PostToolUse: [{ response }], SubagentStart: [{ matcher: 'Plan', response }] },
    })
    expect(await send(call('Bash', 'PostToolUseFailure'))).toBeUndefined()
    expect(await send({ hook_event_name: 'SubagentStart', agent_type: 'Planner' })).toBeUndefined()
    expect(JSON.stringify(await send({ hook_event_name: 'SubagentStart', agent_type: 'Plan' }))).toContain('Mind.')
  })

  test('takes all 21 events, and names what it cannot carry over', async () => {
    const response = { continue: false, novel: 1 }
    const hooks = Object.fromEntries(Object.keys(MATCHED_FIELDS).map((event) => [event, [{ response }]]))
    const { stdout, stderr } = await imported({ hooks, denied_tools: ['Write', 'Read(./a)'] })
    expect(stdout.match(/then: halt/g)).toHaveLength(21)
    expect(stderr.match(/novel is not carried over/g)).toHaveLength(21)
    expect(stderr).toMatch(/Read\(\.\/a\) is not carried over[\s\S]*\[xiangxin: read-only\]/)
  })

  test.each([
    ['nodes:\n  - id: a\n    hooks:\n      PreTool: []', /flow.yaml:4:\d+: .*PreTool/],
    [
      'nodes:\n  - id: a\n    hooks:\n      Stop: [{matcher: "(", response: {}}]',
      /flow.yaml:4:\d+: .*not a valid regex/,
    ],
    ['nodes:\n  - id: a\n    allowed_tools: Read', /flow.yaml:3:\d+: .*allowed_tools/],
    ['rules: []', /nodes/],
    ['nodes: [', /flow.yaml:1/],
  ])('refuses %j and prints no rules', async (text, cause) => {
    const ran = await machine({ 'flow.yaml': text }).run(['import', 'archon', 'flow.yaml'])
    expect(ran).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(cause) })
  })
})
