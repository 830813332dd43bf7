import { appendFileSync, chmodSync, existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { onDisk } from '../../src/base/file-names.ts'
import { changesBetween, readBlobs } from '../../src/git/objects.ts'
import { gitWith } from '../../src/git/run.ts'
import { type Search, unsavedAt } from '../../src/undo/unsaved.ts'
import { commitAll, git, put, scratchFolder } from '../unsaved/repository.ts'

const ours = gitWith({ PATH: process.env.PATH })

function listed(root: string, names = [''], search?: Partial<Search>): string[] {
  const { files, gaps } = unsavedAt(
    names.map((name) => (name ? `${root}/${name}` : root)),
    { git: ours, ...search },
  )
  const lines = [...files.map((it) => `${it.state} ${it.path}`), ...gaps.map((it) => `${it.cause} ${it.path}`)]
  return lines.map((line) => line.replace(`${root}/`, '')).sort()
}

test('lists all that HEAD could not bring back, whatever flags the index has', () => {
  const root = scratchFolder()
  commitAll(`${root}/ext`, { 'l.js': 'l', 'same.js': 's' })
  const names = 'same touched edited staged gone assumed skipped flagged lib/a.js node_modules/patch.js'.split(' ')
  commitAll(root, { ...Object.fromEntries(names.map((name) => [name, name])), '.gitignore': 'data\n.env\nout\n' })
  commitAll(`${root}/data/nested`, { a: 'a', b: 'b' })
  git(root, 'update-index', '--assume-unchanged', 'assumed', 'flagged')
  git(root, 'update-index', '--skip-worktree', 'skipped')
  const made =
    `edited staged assumed skipped intent node_modules/patch.js node_modules/x/i.js ext/l.js .env data/deep/a.csv
    data/nested/a out/a.js lib/.env 新/文.txt`.split(/\s+/)
  put(root, Object.fromEntries(made.map((name) => [name, 'work'])))
  git(root, 'add', 'staged')
  git(root, 'add', '-N', 'intent')
  git(root, 'update-index', '--split-index')
  utimesSync(`${root}/touched`, 1, 1)
  rmSync(`${root}/gone`)
  const changed = 'assumed data/nested/a edited ext/l.js gone intent node_modules/patch.js skipped staged'.split(' ')
  expect(listed(root)).toEqual([
    ...changed.map((name) => `changed ${name}`),
    'ignored .env',
    'ignored data/deep/a.csv',
    'ignored lib/.env',
    'untracked 新/文.txt',
  ])
  expect(listed(root, ['same', 'ext/l.js', 'data/deep', 'out/a.js', 'assumed', 'none'])).toEqual([
    'changed assumed',
    'changed ext/l.js',
    'ignored data/deep/a.csv',
  ])
  const many = Array.from({ length: 50 }, (_, at) => `none${at}`)
  expect(listed(root, [...many, 'data/deep/a.csv', '新'])).toEqual(['ignored data/deep/a.csv', 'untracked 新/文.txt'])
})

test.runIf(process.platform === 'linux')('a name that is not UTF-8 leads back to its file', () => {
  const root = commitAll(scratchFolder(), { '.gitignore': 'data\n' })
  mkdirSync(`${root}/data`)
  for (const name of ['\udcb1\udca8.txt', 'data/\udcb1\udca8.txt']) writeFileSync(onDisk(`${root}/${name}`), 'work')
  expect(listed(root)).toEqual(['ignored data/\udcb1\udca8.txt', 'untracked \udcb1\udca8.txt'])
})

test('runs no filter, and sees what a one-way filter stripped', () => {
  const root = commitAll(scratchFolder(), { '.gitattributes': '*.nb filter=strip\n' })
  git(root, 'config', 'filter.strip.clean', 'touch .git/ran; grep -v output')
  put(root, { 'a.nb': 'code\noutput\n', 'b.nb': 'code\n' })
  git(root, 'add', '-A')
  git(root, 'commit', '-qm', 'notebooks')
  rmSync(`${root}/.git/ran`)
  appendFileSync(`${root}/.git/config`, '[core]\nfsmonitor = touch .git/ran\n')
  expect(listed(root)).toEqual(['changed a.nb'])
  expect(existsSync(`${root}/.git/ran`)).toBe(false)
})

test('says what it could not see', () => {
  const root = commitAll(scratchFolder(), { '.gitignore': 'data\n' })
  put(root, { 'data/a': '1', 'data/b': '2', 'data/c': '3', 'data/broken/.git/x': '', 'data/broken/d': '4' })
  expect(listed(root, ['data'], { maxEntries: 2 })).toContain('too-many data')
  expect(listed(root, ['data/broken'])).toEqual(['no-answer data/broken', 'untracked data/broken/d'])
})

test.skipIf(process.getuid?.() === 0)('an unreadable folder is not taken for an empty one', () => {
  const root = commitAll(scratchFolder(), { '.gitignore': 'data\n' })
  put(root, { 'data/a': '1', 'pg/a': '1' })
  for (const name of ['data', 'pg']) chmodSync(`${root}/${name}`, 0)
  const lines = listed(root)
  for (const name of ['data', 'pg']) chmodSync(`${root}/${name}`, 0o700)
  expect(lines).toEqual(['unreadable data', 'unreadable pg'])
})

test('reads the files of a commit', () => {
  const root = commitAll(scratchFolder(), { a: 'one\n', 'b/c': '' })
  const ids = changesBetween(ours, root, undefined, 'HEAD').map(({ after }) => after?.id ?? '')
  expect(readBlobs(ours, root, ['HEAD:none', ...ids]).map((blob) => blob?.toString())).toEqual([undefined, 'one\n', ''])
})
