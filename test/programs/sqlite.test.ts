import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { sqliteSchema } from '../../src/programs/sqlite-schema.ts'
import { machine } from '../support/machine.ts'
import { seeded } from '../support/random.ts'
import { USER_RULES } from '../support/rules.ts'

// Made by sqlite3 with 512-byte pages, so that the schema has interior and overflow pages: 40 tables, one of 300
// columns, and a view `v`. In `edits`, the view has a call of `edit()` whose name is split between two pages.
const database = (name: string) => gunzipSync(readFileSync(join(import.meta.dirname, `sqlite/${name}.db.gz`)))
const APPROVING = { [USER_RULES]: 'packs: [approve-readonly]\n' }
const QUERY = "sqlite3 app.db 'select * from v'"

test.each([
  ['a database', { 'app.db': database('plain') }, 'allow'],
  ['an empty file', { 'app.db': '' }, 'allow'],
  ['a missing file, which would be created', {}, 'pass'],
  ['a view that runs a program', { 'app.db': database('edits') }, 'pass'],
  ['a log that may hold another schema', { 'app.db': database('plain'), 'app.db-wal': 'x' }, 'pass'],
  ['a file of another kind', { 'app.db': 'PK' }, 'pass'],
  ['a database that is cut short', { 'app.db': database('plain').subarray(0, 2000) }, 'pass'],
])('a query on %s', async (_what, files, expected) => {
  expect(await machine({ ...APPROVING, ...files }).verdict(QUERY)).toBe(expected)
})

test('a database outside the project is not approved', async () => {
  const { verdict } = machine({ ...APPROVING, '~/browser/cookies.db': database('plain') })
  expect(await verdict("sqlite3 -readonly ~/browser/cookies.db 'select * from v'")).toBe('pass')
})

test('reading a damaged schema ends, and throws nothing', () => {
  const { below } = seeded(5)
  const { write, path } = machine()
  const results = Array.from({ length: 200 }, () => {
    const damaged = database('plain')
    for (let count = 0; count < 100; count++) damaged[16 + below(damaged.length - 16)] = below(256)
    write('app.db', damaged)
    return typeof sqliteSchema(path('app.db'))
  })
  expect(new Set(results)).toEqual(new Set(['string', 'undefined']))
})
