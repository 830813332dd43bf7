import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { prune, STORE_LIMITS } from '../../src/undo/prune.ts'
import { BINARY, REPO, shellCall } from '../support/machine.ts'
import { WORK } from '../unsaved/project.ts'
import { filesIn, idIn, STORE, scene } from './scene.ts'

const MIB = 2 ** 20
const MANY = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`d/${n}`, `${n}`]))
const contentsOf = (folder: string) => (fs.existsSync(folder) ? Object.values(filesIn(folder)).join() : '')

test('is private, and masks prompts and calls', async () => {
  const { me, path } = await scene({ older: { a: WORK } })
  await me.prompt('Log in with mysql -pswordfish')
  await me.shell('mysql -pswordfish > a')
  const names = fs.readdirSync(path(STORE), { recursive: true }).map((name) => path(`${STORE}/${name}`))
  expect(new Set(names.map((name) => fs.statSync(name).mode & 0o077))).toEqual(new Set([0]))
  expect([WORK, 'swordfish'].map((text) => contentsOf(path(STORE)).includes(text))).toEqual([true, false])
})

test('holds equal content once, however many turns there are', async () => {
  const big = 'x'.repeat(MIB)
  const { me, path, write } = await scene({ older: { a: big, b: big } })
  for (const text of ['1', '2', '3']) await me.turn(() => write('c', text))
  expect(contentsOf(path(STORE)).length).toBeLessThan(MIB + 20_000)
})

test('restores the copies of the released version, whose format is 1', async () => {
  const { undo, path, write, home, read } = await scene()
  const samples = join(REPO, 'test/store/formats/v1-undo')
  for (const [name, text] of Object.entries(filesIn(samples)))
    write(`${STORE}/${name.replace('.txt', '')}`, text.replaceAll('@HOME@', home))
  write(`${STORE}/2-broken-8192-older/call.json`, '{"version": 1, "fi')
  expect((await undo('--list')).stdout).toMatch(
    /spygl1 .* rm notes.md +notes.md\n8ohjre .* rm -rf d +d\/secret\/a.sh, d\/link/,
  )
  for (const _ of [1, 2]) await undo()
  expect([read('notes.md'), read('d/secret/a.sh'), fs.readlinkSync(path('d/link'))]).toEqual([
    'notes\n',
    WORK,
    'nowhere',
  ])
  expect(['d/secret/a.sh', 'd/secret'].map((name) => fs.statSync(path(name)).mode)).toEqual([0o100751, 0o40700])
  expect((await undo()).code).toBe(1)
})

test('when it is full, drops large and repeated copies first, and undo then replaces nothing', async () => {
  const { me, undo, path, write, home, read } = await scene({
    older: { 'notes.md': WORK, 'export.csv': '0'.repeat(2 * MIB) },
  })
  await me.turn(() => fs.rmSync(path('notes.md')))
  for (const digit of '1234') await me.turn(() => write('export.csv', digit.repeat(2 * MIB)))
  const { bytes } = STORE_LIMITS
  onTestFinished(() => void Object.assign(STORE_LIMITS, { bytes }))
  STORE_LIMITS.bytes = 3 * MIB
  prune(home)
  expect(await undo('--turn')).toMatchObject({ code: 1, stderr: expect.stringContaining('has been dropped') })
  expect(read('export.csv')[0]).toBe('4')
  await undo('--conversation')
  expect([read('notes.md'), read('export.csv')[0]]).toEqual([WORK, '0'])
})

test('drops what is too old, and abandoned drafts', async () => {
  const { me, path, write } = await scene({ older: { a: WORK } })
  const old = Date.now() - 15 * 864e5
  const call = { version: 1, id: 'a', time: old, project: '/p', summary: '', files: [], folders: {}, refs: [] }
  const gone = [
    write(`${STORE}/${old}-a-1-older/call.json`, JSON.stringify(call)),
    write(`${STORE}/drafts/${old}-b/draft`, ''),
  ]
  await me.shell('rm a')
  expect([...gone.map((name) => fs.existsSync(name)), contentsOf(path(STORE)).includes(WORK)]).toEqual([
    false,
    false,
    true,
  ])
})

test("--purge forgets this project's copies, and no other's", async () => {
  const { me, agent, undo, path, write } = await scene({ older: { '.env': 'KEY=swordfish', '~/other/a': WORK } })
  await agent('theirs', path('~/other')).turn(() => write('~/other/a', 'agent'))
  await me.turn(() => write('.env', 'KEY=swordfish2'))
  await undo('--purge')
  expect(['swordfish', WORK].map((text) => contentsOf(path(STORE)).includes(text))).toEqual([false, true])
  await me.turn(() => write('.env', ''))
  expect((await undo('--turn')).code).toBe(0)
})

test('with `undo: false` nothing is copied and a loss asks, but only the user can say so', async () => {
  const { me, path, write } = await scene({ older: { a: WORK } })
  write('~/.xiangxin/hooks.yaml', 'undo: false')
  await me.prompt('A private plan')
  expect(contentsOf(path('~/.xiangxin'))).not.toContain('private plan')
  expect(await me.shell('rm a')).toMatchObject({ verdict: 'ask', notice: '' })
  expect([await me.stop(), fs.existsSync(path(STORE))]).toEqual(['', false])
  fs.rmSync(path('~/.xiangxin/hooks.yaml'))
  write('.xiangxin/hooks.yaml', 'undo: false')
  expect((await me.shell('rm a')).notice).toContain('kept a copy')
})

test('the home folder gets no checkpoint, but its calls get copies', async () => {
  const { agent, path, home } = await scene({ older: { '~/a': 'first', '~/b': 'second' } })
  const me = agent('mine', home)
  await me.prompt()
  expect((await me.shell('rm a')).notice).toContain('kept a copy')
  expect(['first', 'second'].map((text) => contentsOf(path(STORE)).includes(text))).toEqual([true, false])
})

test('takes 20 hooks at once, with one checkpoint between them', async () => {
  const names = Array.from({ length: 20 }, (_, n) => `d/${n}`)
  const { me, undo, path, read } = await scene({ older: Object.fromEntries(names.map((name) => [name, name])) })
  const replies = await Promise.all(names.map((name) => me.shell(`rm ${name}`)))
  fs.rmSync(path('d'), { recursive: true })
  expect((await undo('--list')).stdout.match(/ turn {2}/g)).toHaveLength(1)
  await Promise.all(replies.map(({ notice }) => undo(idIn(notice))))
  expect(names.map(read)).toEqual(names)
})

test('loses nothing if a checkpoint, and then an undo, is killed halfway', async () => {
  const { me, undo, path, env, project: cwd, files } = await scene({ older: MANY })
  async function killOnce(args: string[], sign: string, event?: object): Promise<void> {
    const child = spawn(BINARY, args, { env, cwd })
    child.stdin.end(JSON.stringify({ session_id: 'mine', cwd, ...event }))
    const closed = once(child, 'close')
    while (!fs.existsSync(path(sign)) && child.exitCode === null) await setTimeout(1)
    child.kill('SIGKILL')
    await closed
  }
  const before = files()
  await killOnce(['claude-code'], `${STORE}/objects`, shellCall('unknown-tool'))
  await me.shell('unknown-tool')
  fs.rmSync(path('d'), { recursive: true })
  await me.stop()
  await killOnce(['undo', '--turn'], 'd/1')
  await undo('--turn')
  expect(files()).toEqual(before)
})

test('replaces nothing with a damaged copy, nor a file too large to keep', async () => {
  const { me, undo, path, write, read } = await scene({ older: { a: WORK, b: 'b' } })
  await me.turn(() => [write('a', 'agent'), fs.truncateSync(path('b'), 600 * MIB)])
  for (const [name, text] of Object.entries(filesIn(path(STORE))))
    if (text === WORK) write(`${STORE}/${name}`, WORK.toUpperCase())
  expect((await undo('--turn')).stderr).toMatch(/a is left.*damaged\n.*b is left.*no copy could be kept/)
  expect([read('a'), fs.statSync(path('b')).size]).toEqual(['agent', 600 * MIB])
})

test('that cannot be written makes a loss ask, and says that the turn has no checkpoint', async () => {
  const { me, write } = await scene({ older: { a: WORK } })
  write(STORE, 'a file')
  await me.prompt()
  expect(await me.shell('rm a')).toMatchObject({
    verdict: 'ask',
    notice: expect.stringMatching(/^[^\n]*has no checkpoint[^\n]*$/),
  })
})

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0
test.skipIf(!canMount)('on a nearly full disk, keeps what fits, asks for the rest, and claims no more', async () => {
  const { path, env, project: cwd } = await scene({ older: { big: WORK.repeat(20_000), small: WORK } })
  fs.mkdirSync(path(STORE), { recursive: true })
  const script = 'mount -t tmpfs -o size=128k none "$1" && "$2" claude-code && rm big small && "$2" undo --turn'
  const input = JSON.stringify({ session_id: 'mine', cwd, ...shellCall('rm big') })
  const { stdout, stderr } = spawnSync('unshare', ['-rm', 'sh', '-c', script, 'sh', path(STORE), BINARY], {
    env,
    cwd,
    input,
    encoding: 'utf8',
  })
  expect(stdout).toMatch(/"ask".*No copy can be kept/)
  expect([stdout.includes('kept a copy'), fs.existsSync(path('small'))]).toEqual([false, true])
  expect(stderr).toContain('big is left as it is: no copy was kept')
})
