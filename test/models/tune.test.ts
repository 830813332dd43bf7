import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { USER_RULES } from '../support/rules.ts'
import { withBaseline } from './support.ts'

test('`tune` fits judge-injection to a real model, and stores the result only if the model is useful', async () => {
  const { run, path } = withBaseline({ packs: ['judge-injection'] })
  const result = JSON.parse((await run(['tune', 'judge-injection', '--write', '--json'])).stdout)
  expect(result.unjudged).toEqual([])
  expect(result.requests).toBeGreaterThanOrEqual(150)
  expect(result.current.catches).toBeGreaterThan(1.5 * result.current.false_alarms)
  // The baseline is close to the line, and its answers vary a little with the processor.
  expect(['recommended', 'too_weak']).toContain(result.status)
  const { thresholds } = JSON.parse(readFileSync(path(USER_RULES), 'utf8'))
  expect(thresholds?.['judge-injection-tool']).toBe(result.recommended?.threshold)
})
