import { expect, test } from 'vitest'
import { machine } from '../support/machine.ts'
import { USER_RULES } from '../support/rules.ts'

const APPROVING = { [USER_RULES]: 'packs: [approve-readonly]\n' }
const DATABASE = 'SQLite format 3\0'

test.each([
  ["sqlite3 -safe app.db 'select * from v'", 'allow'],
  ['sqlite3 app.db .schema', 'allow'],
  ["sqlite3 empty.db 'select 1'", 'allow'],
  // The view could run a program.
  ["sqlite3 -readonly app.db 'select * from v'", 'pass'],
  // The file would be created.
  ["sqlite3 -safe missing.db 'select 1'", 'pass'],
  ["sqlite3 -safe ~/browser/cookies.db 'select * from v'", 'pass'],
])('%s: %s', async (command, expected) => {
  const files = { 'app.db': DATABASE, 'empty.db': '', '~/browser/cookies.db': DATABASE }
  expect(await machine({ ...APPROVING, ...files }).verdict(command)).toBe(expected)
})
