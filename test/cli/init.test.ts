import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { machine } from '../support/machine.ts'

test('init offers approve-readonly, which works as it says', async () => {
  const { run, path, write, verdict } = machine()
  expect((await run(['init'])).stdout).toMatch(/add `approve-readonly` .* run `xiangxin-hook trust`/)
  expect(await verdict('git status')).toBe('pass')

  const starter = readFileSync(path('.xiangxin/hooks.yaml'), 'utf8')
  write('.xiangxin/hooks.yaml', starter.replace(/^packs: .*\n# /m, ''))
  await run(['trust', '--yes'])
  expect(await verdict('git status')).toBe('allow')
})
