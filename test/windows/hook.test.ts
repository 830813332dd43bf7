import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { gitBash, HOME, PROJECT, powershell, profile } from './profile.ts'

const OTHER_CASE = PROJECT.replace('users', 'Users').replace('proj', 'PROJ')
const UNSAVED = ['notes/plan.md', 'notes/more.md']

function withUnsavedNotes() {
  const box = profile()
  for (const name of UNSAVED) box.write(name, `unsaved ${name}`)
  return box
}

test.each([
  ['pass', powershell('Get-ChildItem lib')],
  ['pass', gitBash('git status')],
  ['deny', powershell('Remove-Item -Recurse -Force $HOME')],
  ['deny', powershell(`Remove-Item -Recurse '${HOME.slice(2)}'`)],
  ['deny', gitBash(`rm -rf '/c${HOME.slice(2).replaceAll('\\', '/')}'`)],
  ['ask', powershell('Set-Content $PROFILE x')],
  ['deny', { tool_name: 'Write', tool_input: { file_path: `${HOME}\\.XIANGXIN\\hooks.yaml`, content: '' } }],
])('%s: %j', async (verdict, call) => {
  expect(await profile().verdict(call)).toBe(verdict)
})

test('a wildcard matches in any case, and the files are named from the project', async () => {
  const { verdict, reason } = await withUnsavedNotes().hook(powershell('Remove-Item notes\\*.MD'))
  expect([verdict, reason]).toEqual(['ask', expect.stringMatching(/ notes\/(plan|more)\.md/)])
  expect(reason).not.toContain('C:')
})

test('the project and its files are found in any case', async () => {
  const { verdict } = withUnsavedNotes()
  expect(await verdict(powershell(`Remove-Item -Recurse '${OTHER_CASE}\\lib'`))).toBe('pass')
  expect(await verdict(gitBash('rm -rf LIB'))).toBe('pass')
  expect(await verdict({ ...gitBash('rm -rf lib'), cwd: OTHER_CASE })).toBe('pass')
  expect(await verdict({ ...gitBash('rm -rf NOTES'), cwd: OTHER_CASE })).toBe('ask')
})

test('a rule file with a BOM and CRLF keeps its trust in any case, and its check starts a .cmd', async () => {
  const rules =
    '\uFEFFrules:\r\n  - {event: PreToolUse, runs: make, run: [./check.cmd], when: run.failed, then: deny, message: "{{run.output}}"}\r\n'
  const { run, hook } = profile({ '.xiangxin/hooks.yaml': rules, 'check.cmd': '@echo checked\r\n@exit /b 1\r\n' })
  expect(await run('trust', '--yes')).toMatchObject({ code: 0 })
  for (const cwd of [PROJECT, OTHER_CASE])
    expect(await hook({ ...gitBash('make'), cwd })).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('checked'),
    })
})

test('a git command that discards an edit asks, and one that loses nothing does not', async () => {
  const { verdict, write } = profile()
  expect(await verdict(powershell('git reset --hard'))).toBe('pass')
  write('lib/a.js', 'edited\n')
  expect(await verdict({ ...powershell('git reset --hard'), session_id: 'session-2' })).toBe('ask')
})

test('undo brings back what a call deleted', async () => {
  const { verdict, run, path, read } = withUnsavedNotes()
  expect(await verdict(powershell('Remove-Item notes\\plan.md'))).toBe('pass')
  rmSync(path('notes/plan.md'))
  expect(await run('undo')).toMatchObject({ code: 0 })
  expect(read('notes/plan.md')).toBe('unsaved notes/plan.md')
})

test('undo --turn takes back what no call showed', async () => {
  const { hook, run, write, path, read, has } = withUnsavedNotes()
  await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Tidy up.' })
  await hook(powershell('.\\tidy.exe'))
  rmSync(path('notes'), { recursive: true })
  for (const name of ['lib/a.js', 'new.txt']) write(name, 'by the agent')
  expect((await hook({ hook_event_name: 'Stop' })).notice).toContain('notes/')
  expect(await run('undo', '--turn')).toMatchObject({ code: 0 })
  expect([read('notes/plan.md'), read('lib/a.js'), has('new.txt')]).toEqual(['unsaved notes/plan.md', 'a\n', false])
})
