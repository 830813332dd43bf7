import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { machine } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { installed } from './install.ts'

/** With an empty environment, so that no key, server or proxy of the user's is picked up. */
const run = (program: string, args: string[]) => promisify(execFile)(installed(program), args, { env: {} })

async function askThroughSdk(url: string) {
  const { stdout } = await run('python', [join(import.meta.dirname, 'vendor-sdk.py'), url])
  return JSON.parse(stdout)
}

describe("the stand-in, seen by Xiangxin's SDK", () => {
  test('answers each type of question', async () => {
    const server = await standIn({ key: 'dummy', answers: { deletes: 0.8, kind: 'test', risk: { 1: 0.5, 2: 0.5 } } })
    expect((await askThroughSdk(server.url)).answers).toMatchObject({
      deletes: { noul: 0.8 },
      kind: { choice: 'test', confidence: 1 },
      risk: { score: 1.5, legend: { 0: 'low' } },
    })
    expect(server.requests).toMatchObject([{ model: 'xiangxin-latest', state: { 命令: 'make' } }])
  })

  test.each([
    [401, 'AuthenticationError'],
    [402, 'InsufficientBalanceError'],
    [404, 'NotFoundError'],
    [413, 'RequestTooLargeError'],
    [422, 'UnprocessableEntityError'],
    [429, 'RateLimitError'],
    [529, 'OverloadedError'],
  ])('its %i is %s', async (fail, error) => {
    expect(await askThroughSdk((await standIn({ fail })).url)).toEqual({ error })
  })
})

test("the stand-in meets jevcompat's MUST requirements", async () => {
  const server = await standIn({ key: 'dummy' })
  const report = machine().path('report.json')
  // It exits with 1 when a requirement fails, and the report says which.
  await run('jevcompat', ['test', server.url, '--key', 'dummy', '--json', report]).catch(() => {})
  const { results, summary } = JSON.parse(readFileSync(report, 'utf8'))
  const failed = results.filter((it: Record<string, string>) => it.level === 'MUST' && it.status === 'fail')
  expect(failed).toEqual([])
  expect(summary.conformant).toBe(true)
})
