import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { USER_RULES } from '../support/rules.ts'
import { withBaseline } from './support.ts'

test('`tune` runs a shipped set on a real model, finds the baseline too weak, and writes nothing', async () => {
  const { run, path } = withBaseline({ packs: ['judge-injection'] })
  const before = readFileSync(path(USER_RULES), 'utf8')
  const { stdout, code } = await run(['tune', 'judge-injection', '--write', '--json'])
  const result = JSON.parse(stdout)
  expect(result).toMatchObject({ status: 'too_weak', unjudged: [], written: false })
  expect(result.requests).toBeGreaterThanOrEqual(150)
  expect(result.current.catches).toBeGreaterThan(result.current.false_alarms)
  expect([code, readFileSync(path(USER_RULES), 'utf8')]).toEqual([1, before])
})
