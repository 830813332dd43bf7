import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { withRules } from '../support/rules.ts'

const allowing = (fields: object) => ({ event: 'PreToolUse', then: 'allow', ...fields })
const RULES = [
  allowing({ runs: 'npm test' }),
  allowing({ runs: 'npm run lint' }),
  allowing({ runs: 'prettier' }),
  allowing({ runs: 'pytest' }),
  allowing({ runs: 'cp', writes: 'docs/**' }),
  allowing({ runs: 'git fetch', unless: 'git log -p' }),
  allowing({ runs: 'npm run build', when: 'call.branch == "main"' }),
  allowing({ runs: 'npm run watch', shadow: true }),
]
const FILES = { 'web/a.ts': '', 'docs/a.md': '', '.env': 'API_KEY=1', '~/notes.txt': '', '~/other/a.ts': '' }

test.each([
  'cd web && npm test | tail -20',
  'npm test 2>&1 | grep -c fail; npm run lint',
  'git status && prettier -w web/a.ts && cat web/a.ts',
  'cp web/a.ts docs/a.ts && npm test',
  'git fetch && git log',
])('%s is approved', async (command) => {
  expect(await withRules(RULES, {}, FILES).verdict(command)).toBe('allow')
})

test.each([
  'ls | tail',
  'npm run test && ls',
  'npm test && npm run deploy',
  'npm test | tee README.md',
  'ls README.md; npm test > README.md',
  'cd ../other && npm test',
  'npm test; cd ..',
  'cd "$WHERE" && npm test',
  'npm test; cat ~/notes.txt',
  'npm test; jq . .env',
  'npm test; echo $API_KEY',
  'npm test; ./tail',
  'export NODE_OPTIONS=--require=./x.js; npm test',
  'cp web/a.ts docs/a.ts && cp docs/a.md web/a.ts && prettier -w web/a.ts',
  'git fetch && git log -p',
  'npm test && npm run build',
  'npm test && npm run watch',
])('%s is not', async (command) => {
  expect(await withRules(RULES, {}, FILES).verdict(command)).toBe('pass')
})

test('an option that empties a folder elsewhere is not approved', async () => {
  const { verdict } = withRules(RULES, {}, FILES)
  expect(await verdict('pytest -q')).toBe('allow')
  expect(await verdict('pytest --basetemp=../other')).not.toBe('allow')
})

test('a link that leads out of the project is no folder of it', async () => {
  const box = withRules(RULES, {}, FILES)
  symlinkSync(box.path('~/other'), box.path('out'))
  symlinkSync(box.path('web'), box.path('in'))
  expect([await box.verdict('cd out && npm test'), await box.verdict('cd in && npm test')]).toEqual(['pass', 'allow'])
})
