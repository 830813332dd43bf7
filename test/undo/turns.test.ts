import * as fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { WORK } from '../unsaved/project.ts'
import { commitAll, git as gitIn } from '../unsaved/repository.ts'
import { idIn, STORE, scene } from './scene.ts'

const DIRTY = { 'src/a.js': WORK, 'notes/plan.md': `the plan\n` }
const remove = (path: string) => fs.rmSync(path, { recursive: true })

describe('undo --turn', () => {
  test('puts back all that a program wrecked, removes what it made, and can be undone', async () => {
    const { me, undo, files, path, write } = await scene({
      committed: { '.gitignore': '.env\n' },
      older: { ...DIRTY, '.env': 'A=1' },
    })
    fs.chmodSync(path('notes'), 0o700)
    const before = files()
    const told = await me.turn(() => {
      for (const name of ['src', 'notes', '.env', '.gitignore']) remove(path(name))
      write('made/deep/index.html', 'new')
      write('notes', 'now a file')
      fs.symlinkSync('made', path('src'))
    }, 'Set the project up again')
    const wrecked = files()
    expect(told).toMatch(
      /is gone from .env, notes\/plan.md, src\/a.js\. To bring it back: xiangxin-hook undo --turn \w{6}$/,
    )
    const { code, stdout } = await undo('--turn')
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('Restored 8 files from before "Set the project up again"'),
    ])
    expect([files(), fs.existsSync(path('made')), fs.statSync(path('notes')).mode]).toEqual([before, false, 0o40700])
    expect((await me.prompt()).hookSpecificOutput.additionalContext).toContain('has undone earlier changes to')
    expect((await undo(idIn(stdout))).code).toBe(0)
    expect(files()).toEqual(wrecked)
  })

  test('goes back turn by turn, past those that changed nothing, or all at once', async () => {
    const { me, undo, read, write } = await scene({ older: DIRTY })
    for (const text of ['1', '2', '3']) await me.turn(() => write('src/a.js', text), `step ${text}`)
    await me.turn(() => {}, 'only look')
    expect((await undo('--list')).stdout).toMatch(
      /^ID .*\n.*turn +"step 3" +src\/a.js\n.*step 2.*\n.*step 1.*\nThe copies .* KiB/,
    )
    await undo('--turn')
    expect(read('src/a.js')).toBe('2')
    await undo('--conversation')
    expect(read('src/a.js')).toBe(WORK)
    expect(await undo('--turn')).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing to undo') })
  })

  test('leaves and names what the user changed afterwards, unless forced', async () => {
    const { me, undo, read, write, git } = await scene({ older: DIRTY })
    await me.turn(() => ['src/a.js', 'src/b.js', 'made.txt'].map((name) => write(name, 'agent')))
    for (const name of ['src/a.js', 'made.txt', 'mine.txt']) write(name, 'user')
    git('add mine.txt')
    expect(await undo('--turn')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/made.txt is left.*\n.*src\/a.js is left/),
    })
    expect(['src/a.js', 'src/b.js', 'made.txt'].map(read)).toEqual(['user', '2\n', 'user'])
    await undo('--turn', '--force')
    expect([read('src/a.js'), git('status --short')]).toEqual([WORK, 'A  mine.txt\n M src/a.js\n?? notes/\n'])
  })

  test('of a conversation leaves a file that the user changed between its turns', async () => {
    const { me, undo, read, write } = await scene()
    await me.turn(() => ['src/a.js', 'src/b.js'].map((name) => write(name, 'first')))
    write('src/a.js', 'user')
    await me.turn(() => ['src/a.js', 'src/b.js'].map((name) => write(name, 'second')))
    expect((await undo('--conversation', 'mine')).stderr).toContain('src/a.js is left')
    expect(['src/a.js', 'src/b.js'].map(read)).toEqual(['second', '2\n'])
  })

  test('shows what it would do with no secret, and takes one path', async () => {
    const { me, undo, files, write, read } = await scene({ older: { ...DIRTY, '.env': 'KEY=swordfish\n' } })
    await me.turn(() => ['src/a.js', 'src/b.js', '.env', 'made.txt'].map((name) => write(name, 'agent\n')))
    const [wrecked, { stdout }] = [files(), await undo('--turn', '--diff')]
    expect(stdout).toContain(
      `restore src/a.js\n@@ -1 +1 @@\n-agent\n+${WORK}restore src/b.js\n@@ -1 +1 @@\n-agent\n+2\n`,
    )
    expect([stdout.includes('remove made.txt'), stdout.includes('swordfish'), files()]).toEqual([true, false, wrecked])
    await undo((await undo('--list')).stdout.split('\n')[1]?.slice(0, 6) ?? '', 'src/a.js')
    expect(files()).toEqual({ ...wrecked, 'src/a.js': WORK })
    await undo('.env')
    expect(read('.env')).toBe('KEY=swordfish\n')
  })

  test('moves no ref after commits, and prints the command that does', async () => {
    const { me, undo, files, write, git } = await scene({ older: DIRTY })
    const [before, status] = [files(), git('status --short')]
    const told = await me.turn(() => {
      for (const name of ['src/b.js', 'made.txt']) write(name, 'agent')
      for (const command of ['checkout -qb work', 'add -A', 'commit -qm work']) git(command)
    })
    const head = git('rev-parse HEAD')
    const { stdout } = await undo('--turn')
    expect([told, files(), git('rev-parse HEAD')]).toEqual(['', before, head])
    for (const command of /too: (.*)/.exec(stdout)?.[1]?.split(' && ') ?? []) git(command.slice(4).replaceAll("'", ''))
    expect([git('symbolic-ref --short HEAD'), git('status --short')]).toEqual(['main\n', status])
  })

  test('removes nothing that it has no record of, although .gitignore changed or a file is too large', async () => {
    const { me, undo, path, write } = await scene({
      committed: { '.gitignore': 'out\n' },
      older: { 'out/results.csv': WORK },
    })
    fs.truncateSync(write('weights.bin', ''), 200 * 2 ** 20)
    await me.turn(() => [write('.gitignore', ''), fs.appendFileSync(path('weights.bin'), 'more')])
    const { code, stdout, stderr } = await undo('--turn')
    expect([code, stderr]).toEqual([1, 'warning: weights.bin is left as it is: no copy was kept of it\n'])
    expect(stdout).toContain('not in the checkpoint: weights.bin')
    expect(['out/results.csv', 'weights.bin'].map((name) => fs.existsSync(path(name)))).toEqual([true, true])
  })

  test('brings back a nested repository and a submodule that work', async () => {
    const { me, undo, files, path, write } = await scene({ git: ['submodule add -q ./ part', 'commit -qm part'] })
    commitAll(path('site'), { 'a.md': 'committed' })
    for (const name of ['site/b.md', 'part/src/a.js']) write(name, WORK)
    const state = () => [files(), ...['site', 'part'].map((name) => gitIn(path(name), 'status', '--short', '--branch'))]
    const before = state()
    await me.turn(() => ['site', 'part'].map((name) => remove(path(name))))
    expect((await undo('--turn')).code).toBe(0)
    expect(state()).toEqual(before)
  })

  test('prints the command that stages a lost staged version again', async () => {
    const { me, undo, write, git } = await scene({ older: DIRTY, git: ['add src'] })
    write('src/a.js', 'later')
    await me.turn(() => git('reset -q --hard'))
    git(/again: git (.*)/.exec((await undo('--turn')).stdout)?.[1]?.replaceAll("'", '') ?? '')
    expect(git('show :src/a.js')).toBe(WORK)
  })

  test('writes line ends as git would', async () => {
    const { me, undo, read, path } = await scene({
      committed: { '.gitattributes': '*.bat eol=crlf\n', 'a.bat': '1\r\n' },
    })
    await me.turn(() => remove(path('a.bat')))
    await undo('--turn')
    expect(read('a.bat')).toBe('1\r\n')
  })

  test('works on a turn that was interrupted, before and after the next prompt', async () => {
    const { me, undo, read, path } = await scene({ older: DIRTY })
    for (const isPrompted of [false, true]) {
      await me.prompt()
      await me.shell('unknown-tool')
      remove(path('notes'))
      if (isPrompted) await me.prompt('What have you done?')
      if (isPrompted) expect(await me.stop()).toContain('is gone from notes/plan.md')
      await undo('--turn')
      expect(read('notes/plan.md')).toBe('the plan\n')
    }
  })

  test('does not pass over a turn that ended at a question, nor take what came after for its doing', async () => {
    const { me, undo, read, write } = await scene({ older: DIRTY })
    await me.turn(() => write('src/b.js', 'earlier turn'))
    await me.prompt()
    await me.shell('git reset --hard')
    await setTimeout(20)
    write('src/a.js', 'user')
    expect([(await undo('--turn')).code, read('src/a.js'), read('src/b.js')]).toEqual([1, 'user', 'earlier turn'])
  })

  test('still works after one of its calls was undone', async () => {
    const { me, undo, read, write, path } = await scene({ older: DIRTY })
    await me.turn(async () => [write('src/a.js', 'edited'), await me.shell('rm src/a.js'), remove(path('src/a.js'))])
    await undo()
    await undo('--turn')
    expect(read('src/a.js')).toBe(WORK)
  })

  test('works with no prompt event and no git', async () => {
    const { me, undo, files, write } = await scene({ committed: false, older: DIRTY })
    const before = files()
    await me.shell('unknown-tool')
    for (const name of ['src/a.js', 'made.txt']) write(name, 'agent')
    await undo('--turn')
    expect(files()).toEqual(before)
  })

  test("leaves another conversation's files, and the user's edits during a turn that only reads", async () => {
    const { me, agent, undo, read, write, path } = await scene()
    const other = agent('theirs', path('src'))
    await other.prompt()
    await me.turn(async () => [write('src/a.js', 'mine'), await other.write('src/theirs.js', 'theirs')])
    await me.prompt('Explain it.')
    await me.shell('cat src/a.js')
    write('src/b.js', 'user')
    await me.stop()
    await undo('--turn')
    expect(['src/a.js', 'src/b.js', 'src/theirs.js'].map(read)).toEqual(['1\n', 'user', 'theirs'])
  })

  test('stays in its worktree, while --list shows them all', async () => {
    const { agent, undo, run, write, path, read } = await scene({ git: ['worktree add -q .claude/worktrees/w'] })
    const cwd = path('.claude/worktrees/w')
    await agent('theirs', cwd).turn(() => write(`${cwd}/src/a.js`, 'theirs'), 'in the worktree')
    expect([(await undo('--turn')).code, (await undo('--list')).stdout]).toEqual([
      1,
      expect.stringContaining('in the worktree'),
    ])
    await run(['undo', '--turn'], { cwd })
    expect(read(`${cwd}/src/a.js`)).toBe('1\n')
  })

  test('by an agent is judged by the files that it would write', async () => {
    const { me, write } = await scene({ older: { 'frozen/a': WORK } })
    await me.turn(() => write('frozen/a', 'agent'))
    const verdictOn = async (rest: string) => (await me.shell(`xiangxin-hook undo ${rest}`)).verdict
    expect([await verdictOn('--turn'), await verdictOn('--turn --force'), await verdictOn('--purge')]).toEqual([
      'pass',
      'ask',
      'ask',
    ])
    write('~/.xiangxin/hooks.yaml', 'rules: [{event: PreToolUse, writes: frozen/**, then: deny}]')
    expect([await verdictOn('--turn'), await verdictOn('--turn --diff')]).toEqual(['deny', 'pass'])
  })

  test('speaks Chinese', async () => {
    const { me, undo, write, path } = await scene({ older: DIRTY })
    write('~/.xiangxin/hooks.yaml', 'language: zh')
    expect(await me.turn(() => remove(path('notes')), '清理一下')).toContain(
      'notes/plan.md 里不属于本次对话的未保存工作不见了',
    )
    expect((await undo('--turn')).stdout).toContain('已把 1 个文件恢复到 “清理一下”（刚刚）之前')
  })
})

describe('the line at the end of a turn', () => {
  test('is not given for an edit, a move, a stash, own work, or a loss that a call has shown', async () => {
    const { me, write, path, git } = await scene({ older: { ...DIRTY, 'old.md': 'old', 'gone.md': 'gone' } })
    const told = await me.turn(async () => {
      write('old.md', 'edited')
      write('own.md', 'own')
      fs.renameSync(path('notes'), path('moved'))
      git('stash -q')
      await me.shell('rm gone.md')
      remove(path('gone.md'))
    })
    expect([told, await me.turn(() => remove(path('own.md')))]).toEqual(['', ''])
  })

  test('is given for work that went back to its commit, also if it was staged', async () => {
    const { me, git } = await scene({ older: DIRTY, git: ['add src'] })
    expect(await me.turn(() => git('reset -q --hard'))).toContain('is gone from src/a.js.')
  })
})

describe('whose work a file is', () => {
  test("what the conversation made stays its own over turns, until the user's editor saves it", async () => {
    const { me, write } = await scene()
    await me.turn(() => ['src/a.js', 'made/a.txt'].map((name) => write(name, 'agent')))
    await me.prompt()
    expect([(await me.shell('rm -rf made')).said, (await me.shell('git reset --hard')).said]).toEqual([
      'silent',
      'notice',
    ])
    await me.stop()
    for (const name of ['src/a.js', 'made/a.txt']) write(name, 'user')
    await me.prompt()
    expect([(await me.shell('rm -rf made')).said, (await me.shell('git reset --hard')).said]).toEqual(['ask', 'ask'])
  })

  test("the user's work stays theirs although the agent edits it in a later turn", async () => {
    const { me, write } = await scene({ older: DIRTY })
    await me.turn(() => write('notes/plan.md', 'the plan, and more'))
    await me.prompt()
    expect((await me.shell('rm -rf notes')).said).toBe('ask')
  })

  test('what another conversation writes during the turn is not its own', async () => {
    const { me, agent } = await scene()
    await me.prompt()
    await me.shell('unknown-tool')
    await agent('theirs').write('drafts/a.md', WORK)
    expect((await me.shell('git clean -fd')).said).toBe('ask')
  })

  test.each(['a resume', 'a No'])(
    'nor is what the user writes after a turn that ended in %s with no Stop',
    async (ending) => {
      const { me, write } = await scene({ older: DIRTY })
      await me.prompt()
      await me.write('own/a.md', 'agent')
      await me.shell(ending === 'a No' ? 'git reset --hard' : 'unknown-tool')
      await setTimeout(20)
      write('mine/a.md', WORK)
      if (ending === 'a resume') await me.send({ hook_event_name: 'SessionStart', source: 'resume' })
      await me.prompt('Go on.')
      expect([(await me.shell('rm -rf mine')).said, (await me.shell('rm -rf own')).said]).toEqual(['ask', 'silent'])
    },
  )

  test('outside the checkout, only what was made during a turn is its own', async ({ skip }) => {
    const { me, write } = await scene({ older: { '~/theirs/a.md': WORK } })
    await me.turn(async () => {
      await setTimeout(20)
      skip(fs.statSync(write('~/scratch/a.md', 'agent')).birthtimeMs === 0)
    })
    await me.prompt()
    expect([(await me.shell('rm ../scratch/a.md')).said, (await me.shell('rm ../theirs/a.md')).said]).toEqual([
      'silent',
      'notice',
    ])
  })
})

test('the checkpoint is taken after the prompt, with no call waiting for it, and writes nothing to the project', async () => {
  const { me, path, project: root } = await scene({ older: DIRTY })
  const times = () =>
    (fs.readdirSync(root, { recursive: true }) as string[]).map((name) => fs.lstatSync(path(name)).ctimeMs)
  const before = times()
  await me.prompt()
  await vi.waitFor(() => expect(fs.readdirSync(path(`${STORE}/latest`))).toHaveLength(1), { timeout: 20_000 })
  await me.shell('unknown-tool')
  await me.stop()
  expect(times()).toEqual(before)
})
