// A rewritten call gets all the care of one that was typed so.
import { truncateSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { USER_RULES, withRules } from '../support/rules.ts'
import { project, WORK } from '../unsaved/project.ts'

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`
const toPnpm = { event: 'PreToolUse', runs: 'npm ^install', with: 'pnpm install', then: 'rewrite' }

test('work that cannot be copied is asked about', async () => {
  const { judge, path, write } = await project({ older: { 'film.mov': WORK } })
  write(USER_RULES, JSON.stringify({ rules: [toPnpm] }))
  truncateSync(path('film.mov'), 600 * 2 ** 20)
  utimesSync(path('film.mov'), 1e9, 1e9)
  expect(await judge('npm install && rm film.mov')).toMatchObject({
    verdict: 'ask',
    reason: expect.stringContaining('No copy'),
  })
})

test("a script's line that cannot be rewritten is quoted without its secrets", async () => {
  const { hook } = withRules([toPnpm], {}, { 'setup.sh': `npm install https://${TOKEN}@example.com/a.git\n` })
  const { permissionDecisionReason: reason } = (await hook(shellCall('sh setup.sh'))).hookSpecificOutput
  expect(reason).toMatch(/^setup.sh.* runs `npm install https/)
  expect(reason).not.toContain(TOKEN)
})

test('advice that cannot give the whole line still fills in its placeholders', async () => {
  const { hook } = withRules([{ ...toPnpm, with: 'pnpm install --filter {{call.branch}}', then: 'deny' }])
  const { permissionDecisionReason: reason } = (await hook(shellCall(`sh -c 'npm install'`))).hookSpecificOutput
  expect(reason).toContain('`pnpm install --filter feature`')
})
