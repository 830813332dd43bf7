// However git keeps its index, refs and settings, the verdicts are the same. `.ci/run` repeats this with other versions.
import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { delimiter } from 'node:path'
import { expect, test } from 'vitest'
import { checkout, hasGit } from './checkout.ts'

const WORK = 'unsaved work\n'
const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}F6g7H8`

test.for<[name: string, since: number, init: string[], commands: string[]]>([
  ['the defaults', 0, [], []],
  ['a split index', 0, [], ['update-index --split-index']],
  ['an index of version 4', 0, [], ['update-index --index-version 4']],
  ['packed refs', 0, [], ['pack-refs --all']],
  ['SHA-256', 29, ['--object-format=sha256'], []],
  ['reftable', 45, ['--ref-format=reftable'], []],
])('with %s', async ([, since, init, commands], { skip }) => {
  skip(!hasGit(since), 'this git is too old')
  const { stops, git, commit, write } = checkout({}, { init, packs: ['protect-main'] })
  commit('second.txt', WORK)
  git(...commands)
  expect(await stops('rm -rf src')).toBe('pass')
  expect(await stops('git reset --hard')).toBe('pass')
  expect(await stops('git reset --hard HEAD~1')).toBe('git-discard-changes')
  expect(await stops('git commit -am x')).toBe('protect-main-commit')
  expect(await stops('git push')).toBe('protect-main-push')
  git('checkout -qb topic')
  expect(await stops('git commit -am x && git push')).toBe('pass')
  expect(await stops('git checkout - && git push')).toBe('protect-main-push')
  write('src/a.js', WORK)
  expect(await stops('rm -rf src')).toBe('files-unsaved-work')
  expect(await stops('git restore a.js', 'src')).toBe('git-discard-changes')
  expect(await stops('git restore b.js', 'src')).toBe('pass')
})

test.each([
  ['--assume-unchanged', 'update-index --assume-unchanged src/a.js'],
  ['--skip-worktree', 'update-index --skip-worktree src/a.js'],
  ['staged', 'add src/a.js'],
  ['no longer tracked', 'rm -q --cached -f src/a.js'],
])('a change to a file that is %s is unsaved', async (_, command) => {
  const { stops, git, write } = checkout()
  write('src/a.js', WORK)
  git(command)
  expect(await stops('git reset --hard')).toBe('git-discard-changes')
  expect(await stops('rm -rf src')).toBe('files-unsaved-work')
})

test('so is a file that is only meant to be added', async () => {
  const { stops, git, write } = checkout()
  write('new.js', WORK)
  git('add -N new.js')
  for (const call of ['git reset --hard', 'git restore .']) expect(await stops(call)).toBe('git-discard-changes')
})

test('a file that differs only in its line ends is saved', async () => {
  const { stops, git, path } = checkout({ '.gitattributes': '*.js eol=crlf\n' })
  rmSync(path('src/a.js'))
  git('checkout src/a.js')
  utimesSync(path('src/a.js'), 1e9, 1e9)
  expect(readFileSync(path('src/a.js'), 'utf8')).toBe('1\r\n')
  expect(await stops('rm -rf src')).toBe('pass')
})

test("the user's own ignore file and included settings count", async () => {
  const { stops, git, write } = checkout({}, { packs: ['protect-main'] })
  write('.env', `TOKEN=${TOKEN}\n`)
  expect(await stops('git add -A')).toBe('secrets-commit')
  write('~/.config/git/ignore', '.env\n')
  expect(await stops('git add -A')).toBe('pass')

  git('checkout -qb topic', 'config branch.topic.merge refs/heads/main')
  expect(await stops('git push')).toBe('pass')
  write('~/.gitconfig', `[include]\npath = ${write('~/more', '[push]\ndefault = upstream\n')}\n`)
  expect(await stops('git push')).toBe('protect-main-push')
})

test('changes inside a submodule go only with a command that reaches them', async () => {
  const { stops, git, write } = checkout()
  git('submodule add -q ./ part', 'commit -qm part')
  write('part/src/a.js', WORK)
  expect(await stops('git reset --hard')).toBe('pass')
  for (const call of ['git rm -f part', 'git reset --hard --recurse-submodules'])
    expect(await stops(call), call).toBe('git-discard-changes')
  git('config submodule.recurse true')
  expect(await stops('git reset --hard')).toBe('git-discard-changes')
})

test('a name that is both a file and a branch is taken for the branch', async () => {
  const { stops, git, write } = checkout({ 'next.js': '1' })
  write('next.js', WORK)
  expect(await stops('git checkout next.js')).toBe('git-discard-changes')
  git('branch next.js')
  expect(await stops('git checkout next.js')).toBe('pass')
})

test('the top folder is that of the checkout in which the command runs', async () => {
  const { stops, git, write } = checkout()
  git('worktree add -q tree')
  write('tree/drafts/a.md', WORK)
  expect(await stops('cd tree && rm -rf "$(git rev-parse --show-toplevel)/drafts"')).toBe('files-unsaved-work')
})

test('a script that is only staged is not taken for a committed one', async () => {
  const { stops, git, write } = checkout()
  write('drafts/a.md', WORK)
  write('tidy.sh', 'if [ -n "$A" ]; then d=drafts; else d=other; fi\nrm -rf "$d"\n')
  git('add tidy.sh', 'checkout -qb topic')
  expect(await stops('sh tidy.sh')).toBe('files-unsaved-work')
})

test.skipIf(process.platform === 'win32')('what lies in an unreadable folder is asked about', async () => {
  const { stops, write, path } = checkout()
  rmSync(path('.git'), { recursive: true })
  write('pgdata/base/1', WORK)
  chmodSync(path('pgdata'), 0)
  chmodSync(path('~/..'), 0o755)
  const isRoot = process.geteuid?.() === 0
  if (isRoot) process.seteuid?.(65534)
  try {
    expect(await stops('sudo rm -rf pgdata')).toBe('files-unsaved-work')
    expect(await stops('sudo rm pgdata/base/1')).toBe('files-unsaved-work')
    expect(await stops('sudo rm missing/1')).toBe('pass')
  } finally {
    if (isRoot) process.seteuid?.(0)
    chmodSync(path('pgdata'), 0o700)
  }
})

test.skipIf(process.platform === 'win32')('an ordinary call starts no git', async () => {
  const { stops, write, path } = checkout(
    { '.gitignore': '.env\n', 'config.json': '{"port": 1}', 'package.json': '{"scripts": {"test": "tsc && vitest"}}' },
    { packs: ['protect-main', 'own-worktree'] },
  )
  write('.env', `TOKEN=${TOKEN}\n`)
  chmodSync(write('~/bin/git', `#!/bin/sh\necho "$@" >> ${path('~/started')}\n`), 0o755)
  const calls = [
    ...['ls -la', 'cat config.json', 'rg TODO', 'npm test', 'mkdir out', 'echo a > new.txt', 'echo a >> src/a.js'],
    ...['mv src/a.js src/c.js', 'git status', 'git diff', 'git checkout -b topic', 'git add src/a.js'],
    { tool_name: 'Grep', tool_input: { pattern: 'TODO' } },
    { tool_name: 'Edit', tool_input: { file_path: path('src/a.js'), old_string: '1', new_string: '2' } },
    { tool_name: 'Write', tool_input: { file_path: path('src/new.js'), content: '1' } },
  ]
  for (const call of calls) {
    await stops(call, '.', { PATH: `${path('~/bin')}${delimiter}${process.env.PATH}` })
    expect(existsSync(path('~/started')), JSON.stringify(call)).toBe(false)
  }
})
