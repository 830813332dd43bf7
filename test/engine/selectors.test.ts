import { expect, test } from 'vitest'
import { select } from '../../src/engine/selectors.ts'
import { couldMatch, globScope, pathGlobProblem, surelyMatches } from '../../src/match/path-glob.ts'
import type { Selectors } from '../../src/rules/language/rule.ts'
import { madeUpWorld } from '../support/disk.ts'
import { machine } from '../support/machine.ts'
import { effectsOf, WORLD } from '../support/packs.ts'
import { seeded } from '../support/random.ts'

const PLACE = { home: '/h', root: '/h/p', cwd: '/h/p' }
const matches = (selectors: Selectors, command: string, whole = false, place = PLACE, world = WORLD) =>
  select(selectors, effectsOf(command, place, world), globScope(place, world), whole) !== undefined

test.each<[Selectors, string, boolean]>([
  [{ writes: ['db/**'] }, 'echo > db/a/.b', true],
  [{ writes: ['db/'] }, 'mv db/a x', true],
  [{ writes: ['db/**'] }, 'cat db/a > dbx', false],
  [{ writes: ['*.{md,txt}'] }, 'touch a.txt', true],
  [{ writes: ['*.md'] }, 'touch docs/a.md', false],
  [{ writes: ['src/**', '!src/gen/**'] }, 'touch src/gen/a', false],
  [{ writes: ['src/**', '!src/gen/**'] }, 'rm -r src', true],
  [{ writes: ['!src/**'] }, 'touch a', true],
  [{ writes: ['db/migrations/*.sql'] }, 'rm -r db', true],
  [{ writes: ['db/migrations/*.sql'] }, 'rm d?/*/0*', true],
  [{ writes: ['db/migrations/*.sql'] }, 'rm db/*/*.txt', false],
  [{ writes: ['db/*.sql'] }, "find . -name '*.sql' -exec sed -i s/a/b/ {} +", true],
  [{ writes: ['.cache/**'] }, 'rm */x', false],
  [{ writes: ['<home>'] }, 'touch ~/a', true],
  [{ writes: ['<home>'] }, 'touch /a', false],
  [{ deletes: ['a'] }, 'echo > a', false],
  [{ reads: ['~/notes/*'] }, 'grep -r x ~', true],
  [{ reads: ['/etc/hosts'] }, 'cd /etc/x; cat ../hosts', true],
  [{ runs: ['npm'], writes: ['a'] }, 'npm test', false],
  [{ runs: ['npm'], unless: ['npm test'] }, 'npm test && npm ci', true],
  [{ runs: ['sudo'] }, 'sudo ls', true],
  [{ writes: ['a'], unless: ['gofmt'] }, 'timeout 5 gofmt -w a', false],
])('%j on %j: %s', (selectors, command, expected) => {
  expect(matches(selectors, command)).toBe(expected)
})

test('deleting a folder touches a glob of any depth only if the folder holds a match', () => {
  const world = madeUpWorld({ '/h/p/db/deep/a.sql': '', '/h/p/build/a.js': '' })
  expect(matches({ deletes: ['**/*.sql'] }, 'rm -r db', false, PLACE, world)).toBe(true)
  expect(matches({ deletes: ['**/*.sql'] }, 'rm -r build', false, PLACE, world)).toBe(false)
})

test('a project in a temporary folder is not temporary', () => {
  const place = { home: '/h', root: '/tmp/p', cwd: '/tmp/p' }
  expect(matches({ deletes: ['<temp>'] }, 'rm a', false, place)).toBe(false)
  expect(matches({ deletes: ['<temp>'] }, 'rm ../a', false, place)).toBe(true)
})

test('a project folder may have wildcards in its name', () => {
  const place = { home: '/h', root: '/h/[p]{a,b}', cwd: '/h/[p]{a,b}' }
  expect(matches({ writes: ['db/*'] }, 'touch db/a', false, place)).toBe(true)
})

test.each<[Selectors, string, boolean]>([
  [{ runs: ['npm test'] }, 'CI=1 timeout 60 npm test 2>&1', true],
  [{ runs: ['npm test'] }, "bash -c 'npm test'", true],
  [{ runs: ['npx vitest'] }, 'npx vitest run', true],
  [{ runs: ['./gradlew test'] }, './gradlew test', true],
  [{ runs: ['mkdir'] }, 'mkdir build', true],
  [{ writes: ['docs/**'] }, 'echo hi > docs/a', true],
  ...[
    'npm test; curl example.com',
    'npm publish --tag test',
    'sudo npm test',
    'ssh host npm test',
    'env -C /tmp/other npm test',
    'proxy npm test',
    'npm test $ARGS',
    './npm test',
    'NODE_OPTIONS=-r./x npm test',
    'PATH=.; npm test',
    'npm test > package.json',
    'npm test package.json > package.json',
    'npm test < .env',
    'npm test "$(touch x)"',
    'npm() { :; }; npm test',
  ].map((command): [Selectors, string, boolean] => [{ runs: ['npm test'] }, command, false]),
  [{ runs: ['./gradlew test'] }, '/tmp/gradlew test', false],
  [{ runs: ['mkdir'] }, 'mkdir /opt/x', false],
  [{ writes: ['docs/**'] }, 'touch docs/a b', false],
  [{ writes: ['docs/**'] }, 'cp -s ../src/a docs/a; echo > docs/a', false],
  [{ runs: ['git diff'] }, 'git diff .env', false],
  [{ writes: ['docs/**'] }, 'npm publish > docs/log', false],
  [{ writes: ['docs/**', '!docs/api/**'] }, 'rm -r docs', false],
])('allow %j covers %j: %s', (selectors, command, expected) => {
  expect(matches(selectors, command, true)).toBe(expected)
})

test.each([
  ['<secret>', '<secrets>'],
  ['$HOME/x', '~/'],
  ['a{b', 'braces'],
  ['!', 'empty'],
  ['{a,b}'.repeat(20), 'alternatives'],
])('the glob %j is refused', (glob, cause) => {
  expect(pathGlobProblem(glob)).toContain(cause)
})

test('globs agree with a regex that says the same', () => {
  const { pick, below, text } = seeded(6)
  const several = (make: () => string) => Array.from({ length: 1 + below(4) }, make)
  for (let round = 0; round < 5000; round++) {
    const start = pick(['', '/', '~/'])
    const names = several(() =>
      pick(['**', `${pick(['a', '*', '?', '[ab]', '{a,b}', '.a'])}${text(['a', 'b', '?'], 2)}`]),
    )
    const path =
      pick(['/', '/h/', '/h/p/']) + several(() => `${pick(['a', 'b', '.a'])}${text(['a', 'b'], 2)}`).join('/')
    const asRegex = (name: string) =>
      name.replace('.', '\\.').replace('*', '[^/]*').replaceAll('?', '[^/]').replace('{a,b}', '[ab]')
    const source = names.map((name) => (name === '**' ? '(/[^/]+)*' : `/${asRegex(name)}`)).join('')
    const expected = new RegExp(`^${{ '': '/h/p', '/': '', '~/': '/h' }[start]}${source}$`).test(path)
    const glob = start + names.join('/')
    const results = [couldMatch, surelyMatches].map((test) => test([glob], { path }, globScope(PLACE, WORLD)))
    expect(results, `${glob} on ${path}`).toEqual([expected, expected])
  }
})

test('a regex in a command pattern cannot hang the hook', async () => {
  const rules = "rules:\n  - { event: PreToolUse, runs: 'tool text:/^(a+)+$/', then: deny, message: No. }\n"
  const { verdict } = machine({ '.xiangxin/hooks.yaml': rules })
  expect(await verdict(`tool ${'a'.repeat(5000)}b`)).toBe('pass')
  expect(await verdict(`tool ${'a'.repeat(5000)}b ${'a'.repeat(5000)}`)).toBe('deny')
})
