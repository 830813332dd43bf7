import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { patchOf, ruleFile, toolCall, USER_RULES, withRules } from '../support/rules.ts'

const RULE = { id: 'no-log', event: 'PreToolUse', writes: '**/*.{ts,ipynb}', adds: 'console\\.log', then: 'deny' }
const OLD = 'console.log(1)\nconsole.info(2)\nconst a = 1\n'
const FILES = {
  'a.ts': OLD,
  'n.ipynb': JSON.stringify({ cells: [{ id: 'c1', source: ['console.log(1)\n', 'a'] }] }),
}

const write = (file_path: string, content: string) => toolCall('Write', { file_path, content })
const edit = (old_string: string, new_string: string) => toolCall('Edit', { file_path: 'a.ts', old_string, new_string })
const edits = (...pairs: string[][]) =>
  toolCall('MultiEdit', {
    file_path: 'a.ts',
    edits: pairs.map(([old_string, new_string]) => ({ old_string, new_string })),
  })
const cell = (new_source: string, edit_mode = 'replace') =>
  toolCall('NotebookEdit', { notebook_path: 'n.ipynb', cell_id: 'c1', new_source, edit_mode })
const patch = (...lines: string[]) => toolCall('apply_patch', patchOf(...lines))
const powershell = (command: string) => toolCall('PowerShell', { command })

describe('before a tool', () => {
  test.each<[string, object]>([
    ['a new file', write('b.ts', 'console.log(2)')],
    ['a second copy of a line', write('a.ts', `${OLD}console.log(1)\n`)],
    ['an edit of part of a line', edit('info', 'log')],
    ['one of several edits', edits(['a = 1', 'a = 2'], ['const a = 2', 'console.log(a)'])],
    ['a cell', cell('console.log(2)')],
    ['an inserted cell', cell('console.log(1)', 'insert')],
    ['a patch', patch('*** Update File: a.ts', '@@', ' const a = 1', '+console.log(a)')],
    ['a patch that moves', patch('*** Update File: x.md', '*** Move to: x.ts', '+console.log(a)')],
    [
      'a patch in the shell',
      shellCall(`apply_patch <<'X'\n${patchOf('*** Add File: b.ts', '+console.log(2)').command}\nX`),
    ],
    ['git apply', shellCall("git apply <<'X'\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n+console.log(3)\nX")],
    ['an append', shellCall("echo 'console.log(1)' >> a.ts")],
    ['an unknown value', shellCall('cd src && printf "a\\nconsole.log($X)\\n" > b.ts')],
    ['tee', shellCall("tee -a notes.md a.ts <<< 'console.log(3)'")],
    ['a draft that is moved', shellCall("echo 'console.log(3)' > /tmp/draft && mv /tmp/draft b.ts")],
    ['a substitution', shellCall("sed -i 's/console.info/console.log/' a.ts")],
    ['a line that sed inserts', shellCall("sed -i '1i console.log(0)' a.ts")],
    ['BSD sed on a glob', shellCall("sed -i '' -e 's|info|log|g' *.ts")],
    ['perl', shellCall("perl -pi -e 's/info/log/' a.ts")],
    ['Add-Content', powershell("Add-Content -Path a.ts -Value 'console.log(3)'")],
    ['Out-File', powershell("'console.log(3)' | Out-File b.ts")],
    ['an MCP write', toolCall('mcp__fs__write_file', { path: 'b.ts', content: 'console.log(2)' })],
    ['an MCP edit', toolCall('mcp__fs__edit_file', { path: 'a.ts', edits: [{ oldText: 'info', newText: 'log' }] })],
    ["another host's edit", toolCall('edit', { filePath: 'a.ts', oldString: 'info', newString: 'log' })],
  ])('%s adds the line', async (_, call) => {
    const reply = await withRules([RULE], {}, FILES).hook(call)
    expect(reply?.hookSpecificOutput.permissionDecisionReason).toContain('no-log')
  })

  test.each<[string, object]>([
    ['a rewrite that keeps it', write('a.ts', 'const a = 3\r\n  console.log(1)\r\n')],
    ['an edit around it', edit('console.log(1)\nconsole.info(2)', 'console.log(1)\nconsole.info(3)')],
    ['its removal', edit('console.log(1)\n', '')],
    ['edits that move it', edits(['console.log(1)\n', ''], ['const a = 1', 'const a = 1\nconsole.log(1)'])],
    ['edits that undo each other', edits(['info(2)', 'log(2)'], ['log(2)', 'warn(2)'])],
    ['a cell that keeps it', cell('console.log(1)\nb')],
    ['the context of a patch', patch('*** Update File: a.ts', ' console.log(1)', '+const b = 2')],
    ['another file of a patch', patch('*** Add File: b.ts', '+a', '*** Add File: b.md', '+console.log(2)')],
    ['another file of a command', shellCall("echo a >> a.ts; echo 'console.log(2)' >> b.md")],
    ['a file written in parts', shellCall("echo a > a.ts; echo 'console.log(1)' >> a.ts")],
    ['a search', shellCall('grep console.log a.ts > b.ts')],
    ['a substitution that removes it', shellCall("sed -i 's/console.log/logger.info/; /console.log/d' a.ts")],
  ])('%s adds none', async (_, call) => {
    const reply = await withRules([RULE], {}, FILES).hook(call)
    expect(reply?.hookSpecificOutput?.permissionDecision).toBeUndefined()
  })
})

describe('after a tool', () => {
  const rule = { ...RULE, event: 'PostToolUse', then: 'context', message: 'In {{call.matched | relative}}.' }

  test.each([
    [`${OLD}console.log(hunter)\n`, 'In a.ts.'],
    [`${OLD}const hunter = 2\n`, undefined],
  ])('the old text is gone, and still only new lines count', async (text, said) => {
    const it = withRules([rule], {}, FILES)
    const command = `cat > a.ts <<'X'\n${text}X`
    await it.hook(shellCall(command))
    it.write('a.ts', text)
    expect((await it.hook(shellCall(command, 'PostToolUse')))?.hookSpecificOutput.additionalContext).toBe(said)
    const state = readdirSync(it.path('~/.xiangxin/conversations'), { recursive: true, withFileTypes: true })
    const texts = state
      .filter((file) => file.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    expect(texts.join()).not.toContain('hunter')
  })

  test('with nothing noted before, the host may say what was there', async () => {
    const { hook } = withRules([rule], {}, FILES)
    const call = { ...write('a.ts', OLD), hook_event_name: 'PostToolUse' }
    expect(await hook({ ...call, tool_response: { originalFile: 'console.log(1)' } })).toBeUndefined()
    expect(await hook({ ...call, tool_response: { originalFile: null } })).toBeDefined()
  })
})

describe('review', () => {
  const diff = (path: string, ...lines: string[]) =>
    [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, '@@ -1 +1 @@', ...lines, ''].join('\n')
  const review = (stdin: string) =>
    withRules([{ ...RULE, event: ['PreToolUse', 'Review'], message: '{{call.matched | relative}}' }]).run(['review'], {
      stdin,
    })

  test('an added line fails it, and its file is named', async () => {
    const { code, stdout } = await review(diff('a.ts', '+a') + diff('src/b.ts', '\x1b[32m+console.log(1)\x1b[m'))
    expect([code, stdout.split('\n')[0]]).toEqual([1, 'deny no-log: src/b.ts'])
  })

  test('kept, moved and removed lines pass, as do other files', async () => {
    const kept = diff('a.ts', ' console.log(1)', '-console.log(2)', '-console.log(3)', '+  console.log(3)')
    expect((await review(kept + diff('b.md', '+console.log(1)'))).code).toBe(0)
  })

  test('text that is no diff does not pass', async () => {
    expect(await review('console.log(1)')).toMatchObject({ code: 1, stdout: expect.stringContaining('unified diff') })
  })
})

test('the log holds no line from the disk, and a replay needs none', async () => {
  const it = withRules([RULE], { log: 'log.jsonl' }, { 'a.ts': 'console.info(ONLY_ON_DISK)\n' })
  await it.hook(edit('info', 'log'))
  await it.hook(write('b.ts', 'debugger\n'))
  expect(readFileSync(it.path('~/.xiangxin/log.jsonl'), 'utf8')).not.toContain('ONLY_ON_DISK')
  it.write('a.ts', '')
  it.write(USER_RULES, ruleFile([RULE, { ...RULE, id: 'no-debugger', adds: 'debugger' }], { log: 'log.jsonl' }))
  const { stdout } = await it.run(['replay'])
  expect(stdout).toContain('no-debugger')
  expect(stdout).not.toMatch(/deny\s*→\s*pass|does not hold/)
})

test('a rule on new_string sees a list of edits, and check points to adds', async () => {
  const { hook, run } = withRules([{ event: 'PreToolUse', when: 'input.new_string matches "TODO"', then: 'deny' }])
  expect(await hook(edits(['a', 'b'], ['c', 'TODO']))).toBeDefined()
  expect(await hook(edits(['TODO', 'b']))).toBeUndefined()
  expect((await run(['check'])).stdout).toContain('"adds"')
})
