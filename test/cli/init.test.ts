import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { machine } from '../support/machine.ts'

test.for([
  ['confirm-outward', 'git push origin feature', 'ask'],
  ['approve-readonly', 'git status', 'allow'],
  ['approve-local', 'mkdir src', 'allow'],
] as const)('init offers %s, which works as it says', async ([pack, command, action]) => {
  const { run, path, write, verdict } = machine()
  expect((await run(['init'])).stdout).toContain(pack)
  expect(await verdict(command)).toBe('pass')

  const starter = readFileSync(path('.xiangxin/hooks.yaml'), 'utf8')
  write('.xiangxin/hooks.yaml', starter.replace(`# - ${pack}`, `- ${pack}`))
  if (action === 'allow') await run(['trust', '--yes'])
  expect(await verdict(command)).toBe(action)
})

test("the editor's schema offers the packs and their rules, and still takes a path", async () => {
  const { run, path } = machine()
  await run(['init'])
  const { packs, disable } = JSON.parse(readFileSync(path('.xiangxin/hooks.schema.json'), 'utf8')).properties
  const [offered, other] = packs.anyOf[1].items.anyOf
  expect(offered.enum).toEqual(expect.arrayContaining(['recommended', 'confirm-outward']))
  expect(other.type).toBe('string')
  expect(disable.items.anyOf[0].anyOf[0].enum).toEqual(expect.arrayContaining(['git', 'git-force-push']))
})
