import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { machine } from '../support/machine.ts'
import { USER_RULES } from '../support/rules.ts'

test('approve-local does not follow a link out of the project', async () => {
  const { verdict, path } = machine({ [USER_RULES]: 'packs: [approve-local]', '~/other/a': '', 'web/a': '' })
  symlinkSync(path('~/other'), path('link'), 'junction')
  const commands = ['cd web && npm test', 'cd link && npm test', 'mkdir link/new', 'pytest ../other']
  expect(await Promise.all(commands.map((command) => verdict(command)))).toEqual(['allow', 'pass', 'pass', 'pass'])
})

test.each([
  ['tsc && cp README.md dist/', 'allow'],
  ['tsc && wrangler deploy', 'pass'],
  ['tsc && git push', 'pass'],
  ['ssh web1 ./build.sh', 'pass'],
  ['tsc && cp dist/shop /usr/local/bin/', 'pass'],
])('approve-local looks at what a task does: %s', async (build, expected) => {
  const files = { 'package.json': JSON.stringify({ scripts: { build } }), Makefile: `build:\n\t${build}\n` }
  const { verdict } = machine({ [USER_RULES]: 'packs: [approve-local]', ...files })
  expect([await verdict('npm run build'), await verdict('make build')]).toEqual([expected, expected])
})
