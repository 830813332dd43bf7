import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { project, WORK } from '../unsaved/project.ts'
import { git as gitIn } from '../unsaved/repository.ts'
import { idIn, STORE, scene } from './scene.ts'

const read = (path: string) => fs.readFileSync(path, 'utf8')

test('brings a folder back with its bytes, modes, dates and links', async () => {
  const { judge, undo, path, write } = await project({ older: { 'd/secret/空 a\n.sh': WORK, 'd/empty': '' } })
  const bytes = Buffer.from([0, 255, 13, 10, 128])
  write('d/binary', bytes)
  fs.chmodSync(path('d/secret/空 a\n.sh'), 0o751)
  fs.chmodSync(path('d/secret'), 0o700)
  fs.symlinkSync('nowhere', path('d/link'))
  await judge('rm -rf d')
  fs.rmSync(path('d'), { recursive: true })
  expect(await undo()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Restored 4 files from before rm -rf d'),
  })
  expect(fs.readFileSync(path('d/binary'))).toEqual(bytes)
  expect(fs.statSync(path('d/secret/空 a\n.sh'))).toMatchObject({ mode: 0o100751, mtimeMs: 1e12 })
  expect(fs.statSync(path('d/secret')).mode).toBe(0o40700)
  expect(fs.readlinkSync(path('d/link'))).toBe('nowhere')
})

test.each([
  ['Write', { file_path: 'a.md', content: 'new' }],
  ['Write', { file_path: 'a.md', content: '' }],
  ['Bash', { command: "apply_patch <<'E'\n*** Begin Patch\n*** Delete File: a.md\n*** End Patch\nE" }],
  ['Bash', { command: 'mv src/a.js a.md' }],
  ['Bash', { command: 'make 2> a.md' }],
  ['Bash', { command: `python3 -c "open('a.md', 'w')"` }],
  ['PowerShell', { command: 'Set-Content a.md new' }],
  ['mcp__files__write_file', { path: 'a.md', content: 'new' }],
])('survives an overwrite in place by %s %j, and keeps what it replaces', async (tool_name, tool_input) => {
  const { judge, undo, path, write } = await project({ older: { 'a.md': WORK } })
  const { notice } = await judge({ tool_name, tool_input })
  write('a.md', 'new')
  const { stdout } = await undo(idIn(notice))
  expect(read(path('a.md'))).toBe(WORK)
  await undo(idIn(stdout))
  expect(read(path('a.md'))).toBe('new')
})

test('goes back call by call, past those that never ran, or takes one path', async () => {
  const { judge, undo, path, run } = await project({ older: { a: WORK, b: WORK, c: WORK, refused: WORK } })
  const present = () => ['a', 'b', 'c'].filter((name) => fs.existsSync(path(name)))
  for (const command of ['rm a', 'rm b c', 'rm refused']) await judge(command)
  for (const name of ['a', 'b', 'c']) fs.rmSync(path(name))
  expect((await undo('--list')).stdout).toMatch(/^ID .*\n\w{6} +just now +call +rm b c +b, c\n.*rm a +a\n.* turn /)
  await run(['undo', '../c'], { cwd: path('src') })
  expect(present()).toEqual(['c'])
  await undo()
  expect(present()).toEqual(['b', 'c'])
  await undo()
  expect(present()).toEqual(['a', 'b', 'c'])
  expect(await undo()).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing to undo') })
  expect(await undo('typo')).toMatchObject({ code: 1, stderr: expect.stringContaining('neither the ID') })
})

test("leaves other projects' calls alone", async () => {
  const { judge, run, path, write } = await project({ older: { a: WORK } })
  await judge('rm a')
  fs.rmSync(path('a'))
  write('~/other/x', '')
  expect((await run(['undo'], { cwd: path('~/other') })).code).toBe(1)
  expect(fs.existsSync(path('a'))).toBe(false)
})

test('brings back a branch, a tag, a stash and commits that were reset, and moves no ref', async () => {
  const commit = 'commit -q --allow-empty -m'
  const { judge, undo, git } = await project({
    older: { 'src/a.js': WORK },
    git: ['stash -q', 'checkout -qb spike', `${commit} x`, 'tag -am note v1', 'checkout -q main', `${commit} y`],
  })
  const [ids, main] = [git('rev-parse spike v1 stash'), git('rev-parse main')]
  const commands = ['branch -D spike', 'tag -d v1', 'stash drop', 'reset --hard HEAD~1']
  await judge(commands.map((command) => `git ${command}`).join('; '))
  for (const command of commands) git(command)
  expect((await undo()).stdout).toContain('4 refs')
  expect(git('rev-parse spike v1 stash')).toBe(ids)
  expect(git(`rev-parse main-${main.slice(0, 7)}`)).toBe(main)
  expect(git('rev-parse main')).not.toBe(main)
})

test('neither writes through a link nor replaces a folder that has taken the place of a file', async () => {
  const { judge, undo, path, write } = await project({ older: { a: WORK, b: WORK } })
  await judge('rm a b')
  for (const name of ['a', 'b']) fs.rmSync(path(name))
  fs.symlinkSync(write('~/elsewhere', 'theirs'), path('a'))
  write('b/inside', 'new')
  expect(await undo()).toMatchObject({ code: 1, stderr: expect.stringContaining('a folder is in its place') })
  expect(['a', '~/elsewhere', 'b/inside'].map((name) => read(path(name)))).toEqual([WORK, 'theirs', 'new'])
})

test('an agent may run it, but not to get round a rule, nor read the copies', async () => {
  const { judge, path, write } = await project({ older: { 'frozen/a': WORK, b: WORK } })
  const frozen = idIn((await judge('rm frozen/a')).notice)
  await judge('rm b')
  for (const name of ['frozen/a', 'b']) fs.rmSync(path(name))
  write('~/.xiangxin/hooks.yaml', 'rules: [{event: PreToolUse, writes: frozen/**, then: deny}]')
  const verdicts = (...commands: string[]) =>
    Promise.all(commands.map(async (command) => (await judge(command)).verdict))
  expect(await verdicts('xiangxin-hook undo', 'xiangxin-hook undo b', 'xiangxin-hook undo --list')).toEqual(
    Array(3).fill('pass'),
  )
  const dodges = [`undo ${frozen}`, 'undo -- frozen', 'undo $ID', 'undo; xiangxin-hook undo'].map(
    (rest) => `xiangxin-hook ${rest}`,
  )
  expect(await verdicts(...dodges, 'HOME=/tmp/x xiangxin-hook undo', `rm -r ${STORE}`)).toEqual(Array(6).fill('deny'))
  expect(await verdicts(`cat ${STORE}/*/0`)).toEqual(['ask'])
})

test('a call that the user refused is neither listed nor undone over their later work', async () => {
  for (const hasStop of [true, false]) {
    const { me, undo, write, read } = await scene({ older: { 'src/a.js': WORK } })
    await me.prompt()
    const { verdict, notice } = await me.shell('git reset --hard')
    if (hasStop) await me.stop()
    write('src/a.js', 'later')
    expect([verdict, (await undo('--list')).stdout.includes('reset')]).toEqual(['ask', false])
    expect([(await undo()).code, (await undo(idIn(notice))).code, read('src/a.js')]).toEqual([1, 1, 'later'])
  }
})

test('leaves a file that was edited after the turn, unless forced', async () => {
  const { me, undo, write, read } = await scene({ older: { a: WORK } })
  await me.turn(() => me.write('a', 'agent'))
  write('a', 'agent, and then the user')
  expect(await undo()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a is left as it is: somebody changed'),
  })
  await undo('--force')
  expect(read('a')).toBe(WORK)
})

test('a path goes back copy by copy, and a folder gets what several calls deleted', async () => {
  const { me, undo, read, path } = await scene({ older: { a: WORK, 'd/1': '1', 'd/2': '2' } })
  await me.turn(async () => {
    for (const text of ['stub', 'final']) await me.write('a', text)
    for (const name of ['d/1', 'd/2']) await me.shell(`rm ${name}`).then(() => fs.rmSync(path(name)))
  })
  for (const expected of ['stub', WORK, WORK]) expect([(await undo('a')).code, read('a')]).toEqual([0, expected])
  await undo('d')
  expect(['d/1', 'd/2'].map(read)).toEqual(['1', '2'])
})

test('brings back a repository that works, with its empty folders, branches and stashes', async () => {
  const { judge, undo, path, git } = await project({
    committed: { '.gitignore': 'logs\nbuild\n' },
    older: { 'src/a.js': WORK },
    git: ['branch build/ci', 'stash -q', 'gc -q'],
  })
  const state = () => ['branch', 'stash list', 'status', 'fsck'].map(git)
  const before = state()
  await judge('rm -rf .git')
  fs.rmSync(path('.git'), { recursive: true })
  await undo()
  expect(state()).toEqual(before)
})

test('brings back a worktree that works', async () => {
  const { judge, undo, path, git, write } = await project({ git: ['worktree add -q ../second'] })
  fs.utimesSync(write('~/second/src/a.js', WORK), 1e9, 1e9)
  const state = () => [git('worktree list'), gitIn(path('~/second'), 'status', '--short', '--branch')]
  const before = state()
  await judge('git worktree remove --force ../second')
  git('worktree remove --force ../second')
  await undo()
  expect([state(), read(path('~/second/src/a.js'))]).toEqual([before, WORK])
})

const hasSqlite = spawnSync('python3', ['-c', 'import sqlite3']).status === 0
test.skipIf(!hasSqlite).each([[[]], [['--turn']]])(
  'undo %j brings back a SQLite database with its own journal',
  async (args) => {
    const { me, undo, path, project: cwd } = await scene()
    // It ends with no close, which leaves the table in the journal.
    const sql = (...statements: string[]) => {
      const code = `import os, sqlite3, sys\nc = sqlite3.connect('app.db', isolation_level=None)\nfor s in sys.argv[1:]: rows = c.execute(s).fetchall()\nprint(rows, flush=True)\nos._exit(0)`
      return spawnSync('python3', ['-c', code, ...statements], { cwd, encoding: 'utf8' }).stdout
    }
    sql('pragma journal_mode=wal', 'create table users(x)')
    await me.shell('rm app.db')
    fs.rmSync(path('app.db'))
    sql('pragma journal_mode=wal', 'create table fresh(x)')
    await undo(...args)
    expect(sql('select name from sqlite_master')).toBe("[('users',)]\n")
  },
)

test.each(['rm $(cat list)', 'list-files | xargs rm', 'for f in *.md; do mv "$f" "$n.md"; done'])(
  'keeps what %s may lose, although that cannot be told',
  async (command) => {
    const { judge, undo, path } = await project({ older: { 'a.md': WORK } })
    expect((await judge(command)).said).toBe('silent')
    fs.rmSync(path('a.md'))
    await undo('--turn')
    expect(read(path('a.md'))).toBe(WORK)
  },
)
