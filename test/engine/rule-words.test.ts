import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { PROJECT_RULES, patchOf, toolCall, withRules } from '../support/rules.ts'

describe('removes', () => {
  const RULE = { event: 'PreToolUse', writes: '*.test.js', removes: 'expect', then: 'deny' }
  const OLD = 'expect(a).toBe(1)\nrun()\n'
  const FILES = { 'a.test.js': OLD, 'notes.md': OLD }
  const edit = (old_string: string, new_string: string, file_path = 'a.test.js') =>
    toolCall('Edit', { file_path, old_string, new_string })
  const write = (content: string) => toolCall('Write', { file_path: 'a.test.js', content })

  test.each<[string, string | undefined, object]>([
    ['an edit', 'deny', edit('expect(a).toBe(1)\n', '')],
    ['an edit to part of the line', 'deny', edit('toBe(1)', 'toBeDefined()')],
    ['a new text', 'deny', write('run()\n')],
    ['a patch', 'deny', toolCall('apply_patch', patchOf('*** Update File: a.test.js', '@@', '-expect(a).toBe(1)'))],
    ['a patch that deletes', 'deny', toolCall('apply_patch', patchOf('*** Delete File: a.test.js'))],
    ['a redirection', 'deny', shellCall('echo "run()" > a.test.js')],
    ['sed', 'deny', shellCall("sed -i '/expect/d' a.test.js")],
    ['deleting the file', 'deny', shellCall('rm a.test.js')],
    ['another line', undefined, edit('run()', 'go()')],
    ['another file', undefined, edit('expect(a).toBe(1)\n', '', 'notes.md')],
    ['a line that moves', undefined, write('run()\n  expect(a).toBe(1)\n')],
    ['appending', undefined, shellCall('echo x >> a.test.js')],
    ['renaming the file', undefined, shellCall('mv a.test.js b.test.js')],
  ])('%s: %s', async (_, verdict, call) => {
    expect((await withRules([RULE], {}, FILES).hook(call))?.hookSpecificOutput?.permissionDecision).toBe(verdict)
  })

  test('holds after the tool, when the file is gone', async () => {
    const { hook, path } = withRules([{ ...RULE, event: 'PostToolUse', then: 'context', message: 'Why?' }], {}, FILES)
    await hook(shellCall('rm a.test.js'))
    rmSync(path('a.test.js'))
    expect((await hook(shellCall('rm a.test.js', 'PostToolUse'))).hookSpecificOutput.additionalContext).toBe('Why?')
  })

  test('beside adds, needs both in one file', async () => {
    const { hook } = withRules([{ ...RULE, adds: 'skip' }], {}, FILES)
    expect(await hook(edit('expect(a).toBe(1)', 'go()'))).toBeUndefined()
    expect(await hook(edit('expect(a).toBe(1)', 'skip()'))).toBeDefined()
  })
})

describe('scripts: false', () => {
  const project = (more: string) =>
    machine({
      'package.json': '{"scripts": {"test": "bun test"}}',
      [PROJECT_RULES]: `rules:
  - {event: PreToolUse, runs: bun ^test, then: deny, examples: {hit: [bun test], miss: [bun run test]}${more}}`,
    })

  test('keeps a rule to the call as typed', async () => {
    const { verdict, run } = project(', scripts: false')
    expect([await verdict('bun test'), await verdict('bun run test')]).toEqual(['deny', 'pass'])
    expect((await run(['test'])).code).toBe(0)
  })

  test('is what test advises for a rule that refuses its own miss in this project', async () => {
    const { verdict, run } = project('')
    expect(await verdict('bun run test')).toBe('deny')
    expect(await run(['test'])).toMatchObject({ code: 1, stdout: expect.stringMatching(/`scripts:\s+false`/) })
  })
})

test('call.cwd is the folder of each matched command', async () => {
  const rule = { event: 'PreToolUse', runs: 'make', when: 'call.cwd == call.root', then: 'deny' }
  const { verdict } = withRules([rule], {}, { 'web/a': '' })
  const commands = ['make', 'cd web && make', '(cd web && make) && make', 'cd web && make && cd .. && ls']
  expect(await Promise.all(commands.map((command) => verdict(command)))).toEqual(['deny', 'pass', 'deny', 'pass'])
})

test.each([
  ['{ event: PreToolUse, run: [x], when_done: true }', 'is for Stop'],
  ['{ event: Stop, run: [x], when_done: true, then: deny }', 'takes no "then"'],
])('%s is refused', async (rule, cause) => {
  const { code, stdout, stderr } = await machine({ [PROJECT_RULES]: `rules: [${rule}]` }).run(['check'])
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(cause)])
})
