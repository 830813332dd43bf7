import { expect, it } from 'vitest'
import { isIgnored } from '../../src/unsaved/ignore.ts'
import { seeded } from '../support/random.ts'
import { git, put, scratchFolder } from './repository.ts'

const NAMES = ['a', 'ab', 'b.c']
const FILES = NAMES.flatMap((top) =>
  NAMES.flatMap((middle) => [`${top}/${middle}/a`, `${top}/${middle}/b.c`, `${top}/x`]),
)

it('agrees with git on random ignore files', () => {
  const { below, pick } = seeded(7)
  const root = scratchFolder()
  git(root, 'init', '-q')
  put(root, Object.fromEntries(FILES.map((name) => [name, ''])))
  const segments = () => Array.from({ length: 1 + below(3) }, () => pick([...NAMES, '*', '**', 'a?', '*.c', '[bx]*']))
  const line = () =>
    pick(['', '', '', '!']) + pick(['', '', '/']) + segments().join('/') + pick(['', '', '/', ' ', '\r'])
  const lines = () => `${Array.from({ length: below(4) }, line).join('\n')}\n`
  for (let round = 0; round < 150; round++) {
    const ignores = { '.gitignore': lines(), 'a/.gitignore': lines(), '.git/info/exclude': lines() }
    put(root, ignores)
    const listed = git(root, 'ls-files', '--others', '--exclude-standard').split('\n')
    const wrong = FILES.filter((name) => isIgnored(`${root}/${name}`) === listed.includes(name))
    expect(wrong, JSON.stringify(ignores)).toEqual([])
  }
})
