// macOS is simulated: only the platform's name changes.
import { afterAll, beforeAll, expect, test } from 'vitest'
import { couldMatch, globScope } from '../../src/match/path-glob.ts'
import { madeUpWorld } from '../support/disk.ts'
import { effectsOf, WORLD } from '../support/packs.ts'

const { platform } = process
beforeAll(() => void Object.defineProperty(process, 'platform', { value: 'darwin' }))
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }))

test.each([
  [['/tmp/**'], '/private/tmp/x', true],
  [['!**', '!/tmp/**'], '/private/tmp/x', false],
  [['/private/etc/hosts'], '/etc/hosts', true],
  [['/etc/**'], '/private/etcetera/x', false],
  [['<project>'], '/Users/dev/Project/x', true],
])('%j matches %s: %s', (globs, path, expected) => {
  const place = globScope({ home: '/Users/dev', root: '/Users/dev/project', cwd: '/Users/dev/project' }, WORLD)
  expect(couldMatch(globs, { path }, place)).toBe(expected)
})

test('cp copies what is in a folder that is named with a slash', () => {
  const world = madeUpWorld({ '/h/p/new/p.md': '', '/h/p/notes/p.md': '' })
  expect(effectsOf('cp -R new/ notes', { home: '/h', root: '/h/p', cwd: '/h/p' }, world).writes).toContain(
    '/h/p/notes/p.md',
  )
})
