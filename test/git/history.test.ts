import { expect, test } from 'vitest'
import { checkout } from './checkout.ts'

const lines = (first: string, last: string) => `${first}\nb\nc\n${last}\n`

/** A branch of two commits, and a main branch that has since changed a line nearby. */
function diverged() {
  const box = checkout({ 'list.txt': lines('a', 'd') })
  box.git('checkout -qb topic')
  box.commit('list.txt', lines('topic', 'd'))
  box.commit('new.txt', 'new\n')
  box.git('checkout -q main')
  box.commit('list.txt', lines('a', 'main'))
  return box
}

test.each([
  ['merged', ['merge -q --no-edit topic']],
  ['squashed', ['merge -q --squash topic', 'commit -qm squashed']],
  ['rebased', ['cherry-pick main..topic']],
])('a branch that was %s may be deleted, until it gains a commit', async (_, commands) => {
  const { stops, git, commit } = diverged()
  expect(await stops('git branch -D topic')).toBe('git-drop-work')
  git(...commands)
  commit('new.txt', 'changed since\n')
  expect(await stops('git branch -D topic')).toBe('pass')
  git('checkout -q topic')
  commit('later.txt', 'later\n')
  git('checkout -q main')
  expect(await stops('git branch -D topic')).toBe('git-drop-work')
})

test('it is enough that the main branch of a remote has the changes', async () => {
  const { stops, git } = diverged()
  git(
    'merge -q --squash topic',
    'commit -qm squashed',
    'update-ref refs/remotes/origin/main main',
    'reset -q --hard @~',
  )
  expect(await stops('git branch -D topic')).toBe('pass')
})

test('a list of merged branches is looked at', async () => {
  const { stops, git } = diverged()
  git('branch done')
  expect(await stops('git branch --merged main | grep -v main | xargs git branch -D')).toBe('pass')
  expect(await stops('git branch -D $(git branch --merged | grep -v "^\\*")')).toBe('pass')
  expect(await stops('git branch --merged topic | xargs git branch -D')).toBe('git-drop-work')
  expect(await stops('git branch --merged topic | grep -v topic | xargs git branch -D')).toBe('pass')
  expect(await stops('git branch | grep -v main | xargs git branch -D')).toBe('git-drop-work')
})

test.each(['merge', 'rebase', 'cherry-pick'])('giving up a %s asks about what was resolved by hand', async (verb) => {
  const { stops, git, commit, write } = diverged()
  commit('new.txt', 'another\n')
  write('src/a.js', 'unsaved work\n')
  expect(await stops(`git ${verb} --abort`)).toBe('pass')
  git('checkout src')
  expect(() => git(`${verb} topic`)).toThrow()
  write('new.txt', 'resolved by hand\n')
  expect(await stops(`git ${verb} --abort`)).toBe('git-unsaved-work')
})

test('a checkout that the call itself makes holds nothing to lose', async () => {
  const { stops, write } = diverged()
  write('src/a.js', 'unsaved work\n')
  expect(await stops('git clone -b v1 https://example.com/lib.git && cd lib && git reset --hard v1~')).toBe('pass')
  expect(await stops('git clone . /tmp/no-such-copy && git -C /tmp/no-such-copy rm -rf .')).toBe('pass')
  expect(await stops('git worktree add ../tree && git -C ../tree clean -fd')).toBe('pass')
  expect(await stops('git worktree add /tmp/no-such-tree && git -C /tmp/no-such-tree branch -D topic')).toBe(
    'git-drop-work',
  )
})

test('a worktree that is not named could be any of them', async () => {
  const { stops, git, write } = checkout()
  git('worktree add -q ../tree')
  const loop = 'cat list | while read -r p; do git worktree remove --force "$p"; done'
  expect(await stops(loop)).toBe('pass')
  write('~/tree/notes.md', 'unsaved work\n')
  for (const call of [loop, 'git worktree remove -f tree']) expect(await stops(call)).toBe('git-discard-changes')
})
