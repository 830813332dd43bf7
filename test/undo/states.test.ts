// Turns in the less usual states of a checkout, and turns that follow or overlap one another.
import * as fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { hasGit } from '../git/checkout.ts'
import { WORK } from '../unsaved/project.ts'
import { commitAll, git as gitIn } from '../unsaved/repository.ts'
import { idIn, scene } from './scene.ts'

const remove = (path: string) => fs.rmSync(path, { recursive: true })
const reversalIn = (stdout: string) => idIn(stdout.slice(stdout.indexOf('To undo this undo')))
const commandsIn = (stdout: string) =>
  (/too: (.*)/.exec(stdout)?.[1] ?? '').split(' && ').map((command) => command.slice(4).replaceAll("'", ''))

/** `main` and `topic` have both changed `src/a.js`. */
async function diverged() {
  const box = await scene({ committed: { 'docs/a.md': 'doc\n' }, git: ['checkout -qb topic'] })
  for (const name of ['src/a.js', 'docs/a.md']) box.write(name, 'topic\n')
  for (const command of ['commit -qam topic', 'checkout -q main']) box.git(command)
  box.write('src/a.js', 'main\n')
  box.git('commit -qam main')
  return box
}

describe.each(['false', 'true'])('turns that commit, with core.autocrlf %s,', (autocrlf) => {
  async function committing() {
    const box = await scene({ git: [`config core.autocrlf ${autocrlf}`] })
    remove(box.path('src'))
    box.git('checkout -q .')
    function commit(line: string): void {
      fs.appendFileSync(box.path('src/a.js'), line + (autocrlf === 'true' ? '\r\n' : '\n'))
      box.git('commit -qam work')
    }
    return { ...box, commit, before: box.files() }
  }

  test.each([[['--turn', '--turn']], [['--conversation']]])('go back with %s', async (steps) => {
    const { me, undo, files, commit, before } = await committing()
    for (const line of ['first', 'second']) await me.turn(() => commit(line))
    for (const step of steps) expect((await undo(step)).code).toBe(0)
    expect(files()).toEqual(before)
  })

  test('keep what the user committed between them, and warn of later commits', async () => {
    const { me, undo, read, commit } = await committing()
    await me.turn(() => commit('first'))
    commit('user')
    await me.turn(() => commit('second'))
    expect((await undo('--conversation')).stdout).not.toContain('later commits')
    expect(read('src/a.js')).toContain('user')
    commit('user again')
    expect((await undo('--turn')).stdout).toContain('also takes back any later commits')
  })

  test('are the latest turn again once their undo is undone', async () => {
    const { me, undo, files, commit } = await committing()
    await me.turn(() => commit('first'))
    const first = files()
    await me.turn(() => commit('second'))
    expect((await undo(reversalIn((await undo('--turn')).stdout))).code).toBe(0)
    await undo('--turn')
    expect(files()).toEqual(first)
  })
})

test('a folder that was moved away and replaced by a link comes back, and nothing is written through the link', async () => {
  const { me, undo, files, path, read } = await scene({ older: { 'src/new.js': WORK } })
  const before = files()
  await me.turn(() => [fs.renameSync(path('src'), path('~/away')), fs.symlinkSync('../away', path('src'))])
  const linked = files()
  const { stdout } = await undo('--turn')
  expect(files()).toEqual(before)
  await undo(reversalIn(stdout))
  expect([files(), read('~/away/new.js')]).toEqual([linked, WORK])
})

test('a file comes back in the place of empty folders', async () => {
  const { me, undo, read, path } = await scene({ older: { notes: WORK } })
  await me.turn(() => [remove(path('notes')), fs.mkdirSync(path('notes/a/b'), { recursive: true })])
  await undo('--turn')
  expect(read('notes')).toBe(WORK)
})

test('a deleted file that git was told to take as unchanged comes back', async () => {
  const flags = ['update-index --assume-unchanged src/a.js', 'update-index --skip-worktree src/b.js']
  const { me, undo, files, path } = await scene({ git: flags })
  const before = files()
  await me.turn(() => remove(path('src')))
  await undo('--turn')
  expect(files()).toEqual(before)
})

test('nothing is written outside a sparse checkout', async ({ skip }) => {
  skip(!hasGit(35), 'this git is too old')
  const { me, undo, files, git } = await diverged()
  git('sparse-checkout set src')
  const before = files()
  await me.turn(() => git('checkout -q topic'))
  await undo('--turn')
  expect(files()).toEqual(before)
})

test('a repository that was replaced by a new one comes back if it is nested, and is named as lost if not', async () => {
  const { me, undo, files, path } = await scene()
  commitAll(path('site'), { 'a.md': 'old' })
  const [before, head] = [files(), gitIn(path('site'), 'rev-parse', 'HEAD')]
  await me.turn(() => [remove(path('site')), commitAll(path('site'), { 'b.md': 'new' })])
  expect([(await undo('--turn')).code, files(), gitIn(path('site'), 'rev-parse', 'HEAD')]).toEqual([0, before, head])

  await me.turn(() => [remove(path('.git')), remove(path('site')), commitAll(path('.'), { 'c.md': 'new' })])
  const { code, stdout, stderr } = await undo('--turn')
  expect([code, stdout.includes('git reset'), stderr]).toEqual([1, false, expect.stringContaining('.git is left')])
})

test('where git gives no answer at the end of a turn, undo does what it can and claims no more', async () => {
  const { me, undo, read, write, path } = await scene({ older: { 'src/new.js': WORK } })
  await me.turn(() => [write('.git/index', 'damaged'), remove(path('src'))])
  expect(await undo('--turn')).toMatchObject({ code: 1, stderr: expect.stringContaining('may not be back') })
  expect(read('src/new.js')).toBe(WORK)
})

test.each(['merge', 'rebase', 'cherry-pick'])('undo prints the command that gives up a %s', async (operation) => {
  const { me, undo, git } = await diverged()
  const status = git('status')
  await me.turn(() => expect(() => git(`${operation} topic`)).toThrow())
  for (const command of commandsIn((await undo('--turn')).stdout)) git(command)
  expect(git('status')).toBe(status)
})

test('giving up a merge asks only once a conflict is resolved, and undo says that the merge is over', async ({
  skip,
}) => {
  skip(!hasGit(34), 'this git is too old')
  const { me, undo, git, write, read } = await diverged()
  expect(() => git('merge topic')).toThrow()
  expect((await me.shell('git merge --abort')).verdict).toBe('pass')
  await me.stop()
  write('src/a.js', WORK)
  await me.turn(async () => [expect((await me.shell('git merge --abort')).verdict).toBe('ask'), git('merge --abort')])
  expect([(await undo('--turn')).stdout, read('src/a.js')]).toEqual([expect.stringContaining('cannot go on'), WORK])
})

test('a stash that the turn popped can be brought back', async () => {
  const { me, undo, git } = await scene({ older: { 'src/a.js': WORK }, git: ['stash -q'] })
  const stash = git('rev-parse stash')
  await me.turn(async () => [expect((await me.shell('git stash pop')).said).toBe('silent'), git('stash pop -q')])
  await undo(/that back: xiangxin-hook undo (\w+)/.exec((await undo('--turn')).stdout)?.[1] ?? '')
  expect(git('rev-parse stash')).toBe(stash)
})

test('the user is told when a switch of branch overwrites an ignored file', async () => {
  const { me, git, write } = await scene({ committed: { '.gitignore': '*.cfg\n' }, git: ['checkout -qb topic'] })
  write('local.cfg', 'committed')
  for (const command of ['add -f local.cfg', 'commit -qm settings', 'checkout -q main']) git(command)
  write('local.cfg', WORK)
  // Git dates a commit to the second.
  await setTimeout(1000)
  expect(await me.turn(() => git('checkout -q topic'))).toContain('is gone from local.cfg')
})

test('a call that goes into another worktree waits for a checkpoint of that too', async () => {
  const { me, undo, write, read, path } = await scene({ git: ['worktree add -q ../second'] })
  write('~/second/notes.md', WORK)
  await me.prompt()
  await me.shell('cd ../second && unknown-tool')
  remove(path('~/second/notes.md'))
  write('src/a.js', 'agent')
  expect(await me.stop()).toContain('is gone from notes.md')
  await undo('--turn', idIn((await undo('--turn')).stdout))
  expect(read('~/second/notes.md')).toBe(WORK)
})

test('a formatter that another conversation ran on a folder does not hide what this turn did there', async () => {
  const { me, agent, undo, read, path } = await scene({ older: { 'src/new.js': WORK } })
  const other = agent('theirs')
  const told = await me.turn(async () => {
    await other.shell('prettier --write src')
    await other.stop()
    remove(path('src/new.js'))
  })
  expect((await undo('--turn', idIn(told))).code).toBe(1)
  await undo('--turn', '--force')
  expect(read('src/new.js')).toBe(WORK)
})

test('after --purge, the rest of a turn gets a new checkpoint', async () => {
  const { me, undo, read, path } = await scene({ older: { 'notes.md': WORK } })
  await me.turn(async () => [await undo('--purge'), await me.shell('unknown-tool'), remove(path('notes.md'))])
  await undo('--turn')
  expect(read('notes.md')).toBe(WORK)
})

test('an index is listed again once it has changed', async () => {
  const { me, undo, read, write, git } = await scene()
  await me.turn(() => {})
  git('update-index --assume-unchanged src/a.js')
  write('src/a.js', WORK)
  await me.turn(() => write('src/a.js', 'agent'))
  await undo('--turn')
  expect(read('src/a.js')).toBe(WORK)
})
