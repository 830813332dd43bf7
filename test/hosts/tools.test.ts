import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import type { Fields, HookEvent } from '../../src/base/event.ts'
import { nativeInput, withClaudeToolShape } from '../../src/hosts/tools.ts'

const PATCH = '*** Begin Patch\n*** Add File: a\n+x\n*** End Patch'
const shaped = (tool_name: string, tool_input: unknown) =>
  withClaudeToolShape({ hook_event_name: 'PreToolUse', cwd: '/p', tool_name, tool_input } as HookEvent)

test.each<[string, unknown, string[], Fields]>([
  ['terminal', { command: 'ls' }, ['Bash'], { command: 'ls' }],
  ['exec_command', { cmd: 'ls' }, ['Bash'], { command: 'ls' }],
  ['shell', { command: ['bash', '-lc', 'ls | wc'] }, ['Bash'], { command: 'ls | wc' }],
  ['shell', { command: ['echo', "it's; rm x", 'A=1'] }, ['Bash'], { command: `echo 'it'\\''s; rm x' 'A=1'` }],
  ['pwsh', { command: 'dir' }, ['Bash', 'PowerShell'], { command: 'dir' }],
  ['write_stdin', { chars: 'ls\n' }, ['Bash'], { command: 'ls\n' }],
  ['write_stdin', { chars: '' }, ['write_stdin'], {}],
  ['process', { action: 'submit', data: 'ls' }, ['Bash'], { command: 'ls' }],
  ['process', { action: 'poll' }, ['process'], {}],
  ['create', { path: 'a', file_text: '' }, ['Write'], { file_path: 'a', content: '' }],
  [
    'edit',
    { filePath: 'a', oldString: 'x', newString: 'y' },
    ['Edit'],
    { file_path: 'a', old_string: 'x', new_string: 'y' },
  ],
  ['NotebookEdit', { notebook_path: 'a', new_source: 'y' }, ['Edit'], { file_path: 'a', new_string: 'y' }],
  ['str_replace_editor', { command: 'view', path: 'a' }, ['Read'], { file_path: 'a' }],
  ['str_replace_editor', { command: 'create', path: 'a', file_text: 'x' }, ['Write'], { content: 'x' }],
  ['str_replace_editor', { command: 'a_new_verb', path: 'a' }, ['Edit'], { file_path: 'a' }],
  ['read_file', { path: 'a', command: 'create' }, ['Read'], { file_path: 'a' }],
  ['apply_patch', { command: PATCH }, ['Write', 'Edit'], { patch: PATCH }],
  ['apply_patch', PATCH, ['Write', 'Edit'], { patch: PATCH }],
  ['patch', { mode: 'patch', patch: PATCH }, ['Write', 'Edit'], { patch: PATCH }],
  ['patch', { path: 'a', old_string: 'x', new_string: 'y' }, ['Edit'], { file_path: 'a' }],
  ['search_files', { pattern: '*.ts', target: 'files' }, ['Glob'], { pattern: '*.ts' }],
  ['web_extract', { urls: ['https://a.test'] }, ['WebFetch'], { url: 'https://a.test' }],
  [
    'web_extract',
    { urls: ['https://a.test', 'https://b.test'] },
    ['WebFetch'],
    { url: '["https://a.test","https://b.test"]' },
  ],
  ['collaborationspawn_agent', { message: 'go' }, ['Agent'], { prompt: 'go' }],
  ['subagent_codex', { prompt: 'go' }, ['Agent'], { prompt: 'go' }],
  ['delegate_task', { goal: 'go' }, ['Agent'], { prompt: 'go' }],
  ['execute_code', { code: '1' }, ['RunCode'], { code: '1' }],
  ['mcp_my_db_query', {}, ['mcp__my__db_query', 'mcp__my_db__query'], {}],
  ['mcp__db__shell', { command: 'ls' }, ['mcp__db__shell'], {}],
  ['bash shell', { command: 'ls' }, ['bash shell'], {}],
  ['constructor', null, ['constructor'], {}],
])('%s %j', (tool, input, aliases, added) => {
  const event = shaped(tool, input)
  expect(event).toMatchObject({ tool_name: tool, tool_aliases: aliases, tool_input: added })
  expect(withClaudeToolShape(event)).toEqual(event)
})

test('cwd follows a shell call, and the starting directory is kept', () => {
  expect(shaped('terminal', { command: 'ls', workdir: 'sub' })).toMatchObject({
    cwd: resolve('/p/sub'),
    project_dir: '/p',
  })
  expect(shaped('terminal', { command: 'ls', workdir: '~' }).cwd).not.toContain('~')
  expect(shaped('Shell', { command: 'ls', cwd: '' }).cwd).toBe('/p')
})

test('a harmless value under one name cannot hide another', () => {
  expect(() => shaped('exec_command', { command: 'ls', cmd: 'rm x' })).toThrow('different values for command and cmd')
  expect(() => shaped('write_file', { file_path: 'a', path: '.env' })).toThrow('file_path and path')
  expect(shaped('patch', { mode: 'replace', path: '.env', patch: PATCH }).tool_input).not.toHaveProperty('patch')
})

test.each<[string, Fields, Fields, Fields]>([
  ['Write', { file_path: 'a', content: 'x' }, { file_path: 'b' }, { file_path: 'b', content: 'x' }],
  ['create', { path: 'a', file_text: 'x' }, { file_path: 'b', content: 'y' }, { path: 'b', file_text: 'y' }],
  ['exec_command', { cmd: 'a', tty: true }, { command: 'b' }, { cmd: 'b', tty: true }],
  ['shell', { command: ['zsh', '-lc', 'a'] }, { command: 'b' }, { command: ['zsh', '-lc', 'b'] }],
  ['shell', { command: ['ls'] }, { command: 'ls -l' }, { command: ['sh', '-c', 'ls -l'] }],
  ['web_extract', { urls: ['a'] }, { url: 'b' }, { urls: ['b'] }],
  ['apply_patch', { command: 'a' }, { patch: 'b' }, { command: 'b' }],
])('a rewrite of %s goes back under its own names', (tool, input, changes, expected) => {
  expect(nativeInput(shaped(tool, input), changes)).toEqual(expected)
})
