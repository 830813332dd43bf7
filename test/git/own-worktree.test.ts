import { expect, test } from 'vitest'
import { checkout } from './checkout.ts'

function worktrees() {
  const box = checkout({}, { packs: ['own-worktree'] })
  box.git('worktree add -q ../mine', 'worktree add -q ../theirs', 'init -q ../unrelated')
  return { ...box, stops: (call: Parameters<typeof box.stops>[0], folder = '~/mine') => box.stops(call, folder) }
}

test('other checkouts may be read, but not changed', async () => {
  const { stops, path } = worktrees()
  const changing = [
    'git -C ../project merge mine',
    'git -C ../theirs checkout -b fix',
    'cd ../project && cargo fmt',
    'make -C ../project',
    'npm --prefix ../project install',
    'GIT_DIR=../project/.git git commit -m x',
    'echo x >> ../project/src/a.js',
    'git worktree remove ../theirs',
    { tool_name: 'Write', tool_input: { file_path: path('~/theirs/new.js'), content: '1' } },
  ]
  for (const call of changing) expect(await stops(call), JSON.stringify(call)).toBe('own-worktree-checkouts')
  const harmless = [
    'cd ../project && git log --oneline | head',
    'cd ../project && timeout 5 git log',
    'git -C ../project fetch',
    'tar czf src.tgz -C ../project src',
    'cp ../project/src/a.js copy.js',
    'echo x >> src/a.js && git commit -am x && git merge main',
    'git -C ../unrelated config user.name bot',
    'git config user.name',
    'git config get user.name',
  ]
  for (const call of harmless) expect(await stops(call), call).toBe('pass')
  expect(await stops('git config user.name bot')).toBe('own-worktree-config')
  expect(await stops('git config set user.name bot')).toBe('own-worktree-config')
})

test('the main checkout is free to do all that', async () => {
  const { stops } = worktrees()
  expect(await stops('git -C ../mine merge main && git config user.name bot', '.')).toBe('pass')
})

test('a worktree takes only its own stashes', async () => {
  const { stops, git, write } = worktrees()
  write('src/a.js', 'theirs\n')
  git('stash -q')
  for (const call of ['git stash pop', 'git stash apply 0', 'git stash && make; git stash pop'])
    expect(await stops(call), call).toBe('own-worktree-stashes')
  write('~/mine/src/a.js', 'mine\n')
  expect(await stops('git stash && make; git stash pop')).toBe('pass')
  git('-C ../mine stash push -q -m mine')
  expect(await stops('git stash pop')).toBe('pass')
  expect(await stops('git stash pop stash@{1}')).toBe('own-worktree-stashes')
})
