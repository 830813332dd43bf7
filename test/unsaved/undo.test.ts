import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { BINARY, shellCall } from '../support/machine.ts'
import { project, WORK } from './project.ts'

const STORE = '~/.xiangxin/undo'
const idIn = (text: string) => /undo (\w{6})/.exec(text)?.[1] ?? expect.fail(`no id in: ${text}`)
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
  expect((await undo('--list')).stdout).toMatch(
    /^ID +When +Call +Kept\n.*rm refused.*\n\w{6} +just now +rm b c +b, c\n.*rm a +a\n$/,
  )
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

describe('the store', () => {
  test('is private, masks the call, and holds nothing of a refused call or an edit', async () => {
    const { judge, path } = await project({ older: { a: WORK } })
    await judge('rm a; rm -rf ~')
    await judge({ tool_name: 'Edit', tool_input: { file_path: path('a'), old_string: 'a', new_string: 'b' } })
    expect(fs.existsSync(path(STORE))).toBe(false)
    await judge('mysql -pswordfish > a')
    const names = fs.readdirSync(path(STORE), { recursive: true }).map((name) => path(`${STORE}/${name}`))
    expect(names.map((name) => fs.statSync(name).mode & 0o077)).toEqual([0, 0, 0])
    expect(read(names.find((name) => name.endsWith('json')) as string)).not.toContain('swordfish')
  })

  test('opens version 1', async () => {
    const { undo, path, write, project: root } = await project()
    const files = [{ path: path('a'), mode: 0o644, modifiedMs: 1e12, copy: '0' }]
    const call = { version: 1, id: 'abc123', time: 1, project: root, summary: 'rm a', files, folders: {}, refs: [] }
    write(`${STORE}/1-abc123-8192-older/call.json`, JSON.stringify(call))
    write(`${STORE}/1-abc123-8192-older/0`, WORK)
    write(`${STORE}/2-broken-8192-older/call.json`, '{"version": 1, "fi')
    await undo()
    expect(read(path('a'))).toBe(WORK)
  })

  test('drops what is too old, and own work before older work', async () => {
    const { judge, path, write } = await project({ older: { a: WORK } })
    const now = Date.now()
    const names = [
      `${now - 15 * 864e5}-a-1-older`,
      `${now - 2}-b-${1.5e9}-older`,
      `${now - 1}-c-${1e9}-own`,
      'draft-1-d',
    ]
    for (const name of names) write(`${STORE}/${name}/0`, '')
    await judge('rm a')
    expect(names.filter((name) => fs.existsSync(path(`${STORE}/${name}`)))).toEqual([names[1]])
  })

  test('takes 50 hooks at once', async () => {
    const names = Array.from({ length: 50 }, (_, n) => `d/${n}`)
    const { judge, undo, path } = await project({ older: Object.fromEntries(names.map((name) => [name, name])) })
    const replies = await Promise.all(names.map((name) => judge(`rm ${name}`)))
    fs.rmSync(path('d'), { recursive: true })
    for (const { notice } of replies) await undo(idIn(notice))
    expect(names.map((name) => read(path(name)))).toEqual(names)
  })

  test('shows nothing of a call whose hook was killed while it copied', async () => {
    const older = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`d/${n}`, WORK]))
    const { undo, path, env, project: cwd } = await project({ older })
    const child = spawn(BINARY, ['claude-code'], { env, cwd })
    child.stdin.end(JSON.stringify({ session_id: 'session-1', cwd, ...shellCall('rm -r d') }))
    const closed = once(child, 'close')
    while (!fs.existsSync(path(STORE)) && child.exitCode === null) await setTimeout(1)
    child.kill('SIGKILL')
    await closed
    // If the kill came late, the call is whole.
    expect((await undo('--list')).stdout).toMatch(/Nothing is kept|and 2997 more/)
  })

  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0
  test.skipIf(!canMount)('on a full disk, asks and claims no copy', async () => {
    const { path, env, project: cwd } = await project({ older: { big: WORK.repeat(20_000) } })
    fs.mkdirSync(path(STORE))
    const script = 'mount -t tmpfs -o size=64k none "$1" && "$2" claude-code && ls -A "$1" >&2'
    const input = JSON.stringify({ session_id: 'session-1', cwd, ...shellCall('rm big') })
    const { stdout, stderr } = spawnSync('unshare', ['-rm', 'sh', '-c', script, 'sh', path(STORE), BINARY], {
      env,
      input,
      encoding: 'utf8',
    })
    expect(stdout).toMatch(/"ask".*No copy can be kept/)
    expect([stdout.includes('kept a copy'), stderr]).toEqual([false, ''])
  })

  test('that cannot be written makes it ask, and undo replace nothing', async () => {
    const { judge, undo, path, write } = await project({ older: { a: WORK } })
    await judge('echo > a')
    fs.truncateSync(write('a', 'new'), 600 * 2 ** 20)
    expect(await undo()).toMatchObject({ code: 1, stderr: expect.stringContaining('no copy could be kept') })
    expect(fs.statSync(path('a')).size).toBe(600 * 2 ** 20)
    write('a', WORK)
    fs.rmSync(path(STORE), { recursive: true })
    write(STORE, 'a file')
    expect(await judge('rm a')).toMatchObject({ verdict: 'ask', notice: '' })
  })
})

test.each(['rm $(cat list)', 'list-files | xargs rm', 'for f in *.md; do mv "$f" "$n.md"; done'])(
  'keeps what %s may lose, although that cannot be told',
  async (command) => {
    const { judge, undo, path } = await project({ older: { 'a.md': WORK } })
    expect((await judge(command)).said).toBe('silent')
    fs.rmSync(path('a.md'))
    await undo()
    expect(read(path('a.md'))).toBe(WORK)
  },
)
