import { readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { withIndex } from '../../src/unsaved/git-index.ts'
import { isCommittedUnchanged, isTracked } from '../../src/unsaved/tracked.ts'
import { commitAll, git, put, scratchFolder } from './repository.ts'

const NAMES = Array.from({ length: 600 }, (_, n) => `d${n % 7}/${'深e'.repeat(n % 41)}x/f${n}`)

describe.each([
  ['2', 'sha1'],
  ['3', 'sha1'],
  ['4', 'sha1'],
  ['2', 'sha256'],
  ['4', 'sha256'],
])('an index of version %s with %s', (version, format) => {
  it('gives the entries that git lists', () => {
    const files = Object.fromEntries(NAMES.map((name) => [name, 'x']))
    const root = commitAll(scratchFolder(), files, `--object-format=${format}`)
    if (version === '3') git(root, 'update-index', '--skip-worktree', NAMES[5] as string)
    git(root, 'update-index', '--index-version', version)
    const listed = git(root, 'ls-files', '-z').split('\0').slice(0, -1)
    for (const prefix of ['', 'd0/', 'd3/', 'd6/x/', 'd7', 'a']) {
      const names = withIndex(`${root}/.git`, (index) => index.entries(prefix).map(({ name }) => name))
      expect(names).toEqual(listed.filter((name) => name.startsWith(prefix)))
    }
    expect(NAMES.filter((name) => !isCommittedUnchanged(`${root}/${name}`))).toEqual([])
    expect(NAMES.filter((name) => isTracked(`${root}/${name}x`))).toEqual([])
  })
})

it('tells committed files from changed, staged and untracked ones', () => {
  const origin = commitAll(scratchFolder(), { same: '1', touched: '1', changed: '1', 'a/staged': '1', 'b/same': '1' })
  const root = `${scratchFolder()}/clone`
  git(origin, 'clone', '-q', '.', root)
  utimesSync(`${root}/touched`, 1, 1)
  put(root, { changed: '2', untracked: '1' })
  const committed = (...names: string[]) => names.filter((name) => isCommittedUnchanged(`${root}/${name}`))
  expect(committed('same', 'touched', 'changed', 'untracked', 'absent', 'a')).toEqual(['same', 'touched'])
  put(root, { 'a/staged': '2', 'a/promised': '' })
  git(root, 'add', 'a/staged')
  git(root, 'add', '-N', 'a/promised')
  expect(committed('a/staged', 'a/promised', 'b/same')).toEqual(['b/same'])
  expect(isTracked(`${root}/a/promised`)).toBe(true)
})

it('reads the index of a worktree, and of the nearest checkout', () => {
  const root = commitAll(scratchFolder(), { a: '1' })
  git(root, 'worktree', 'add', '-q', 'tree')
  commitAll(`${root}/inner`, { b: '1' })
  const tracked = ['tree/a', 'inner/b', 'inner/a'].map((name) => isCommittedUnchanged(`${root}/${name}`))
  expect(tracked).toEqual([true, true, false])
})

it('takes nothing as tracked by an index that is cut short', () => {
  const root = commitAll(scratchFolder(), { a: '1' })
  const index = readFileSync(`${root}/.git/index`)
  for (let length = 0; length < 75; length++) {
    writeFileSync(`${root}/.git/index`, index.subarray(0, length))
    expect(isTracked(`${root}/a`)).toBe(false)
  }
})
