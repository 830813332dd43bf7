import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { machine, REPO } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { PROJECT_RULES, USER_RULES } from '../support/rules.ts'

const RULES = readFileSync(join(REPO, 'examples/ci-gate.yaml'), 'utf8')
const DIFF = '--- a/app.ts\n+++ b/app.ts\n+const answer = 42\n'

const gate = (rules = RULES, project?: string) => {
  const { run } = machine({ [USER_RULES]: rules, ...(project && { [PROJECT_RULES]: project }) })
  return {
    run,
    review: (stdin: string, { env = {} } = {}, ...args: string[]) => run(['review', ...args], { stdin, env }),
  }
}

describe('review', () => {
  test('a deny rule fails it, with results on stdout and progress on stderr', async () => {
    const model = await standIn({ answers: { weakens: 0.9 } })
    const { code, stdout, stderr } = await gate().review(DIFF, model)
    expect(code).toBe(1)
    expect(stdout).toMatch(/deny weakened-checks: .*0\.90/)
    expect(stderr).toContain('Reviewing')
    expect(model.requests).toMatchObject([{ state: { diff: DIFF } }])
  })

  test('a context rule only comments, and --json gives the tokens used', async () => {
    const { code, stdout } = await gate().review(DIFF, await standIn({ answers: { breaks: 0.9 } }), '--json')
    const report = JSON.parse(stdout)
    expect(code).toBe(0)
    expect(report).toMatchObject({ result: 'passed', usage: { requests: 1 } })
    expect(report.usage.input_tokens).toBeGreaterThan(0)
    expect(report.rules).toContainEqual(expect.objectContaining({ rule: 'breaking-change', action: 'context' }))
  })

  test('finds one line in the middle of a large diff', async () => {
    const filler = (name: string) => Array.from({ length: 9000 }, (_, i) => `+const ${name}${i} = 1\n`).join('')
    const model = await standIn({ answers: ({ text }, id) => Number(id === 'weakens' && text.includes('skipAuth')) })
    const { code, stdout } = await gate().review(`${filler('a')}+skipAuth()\n${filler('b')}`, model)
    expect([code, stdout]).toEqual([1, expect.stringContaining('deny weakened-checks')])
  })

  test('a secret fails it without being sent or printed', async () => {
    const model = await standIn()
    const { code, stdout } = await gate().review('+KEY="sk-test-0000"\n', model, '--json')
    expect([code, JSON.parse(stdout).result]).toEqual([1, 'denied'])
    expect(stdout + JSON.stringify(model.requests)).not.toContain('sk-test')
  })

  test.each(['', '\ufeff\r\n'])('empty input (%j) passes with no request', async (stdin) => {
    const model = await standIn({ fail: 500 })
    expect((await gate().review(stdin, model)).code).toBe(0)
    expect(model.requests).toEqual([])
  })

  test.each([
    ['an outage, even under ignore', `on_error: ignore\n${RULES}`, 402, /no balance/],
    ['rejected content', RULES, 413, /too large/],
    ['a rule file that does not load', 'rules: [{event: Reviw, then: deny}]', undefined, /hooks.yaml:1:\d+/],
    ['no rule for it', 'rules: []', undefined, /event: Review/],
  ])('does not pass after %s', async (_, rules, fail, cause) => {
    const { code, stdout } = await gate(rules).review(DIFF, await standIn({ fail }), '--json')
    expect(code).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      result: 'unjudged',
      problems: expect.arrayContaining([expect.stringMatching(cause)]),
    })
  })

  test("does not pass while a project's server and questions await trust", async () => {
    const { code, stdout } = await gate('rules: []', `base_url: http://127.0.0.1:9\n${RULES}`).review(DIFF)
    expect([code, stdout]).toEqual([1, expect.stringMatching(/wait for trust: .*base_url/)])
    expect(stdout).toContain('rule weakened-checks')
  })

  test('waits for trust in its own rules, but not in those for other events', async () => {
    const check = (event: string) =>
      `rules: [{id: on-${event}, event: ${event}, run: [node, -v], when: run.failed, then: deny}]`
    const model = await standIn()
    expect((await gate(RULES, check('Stop')).review(DIFF, model)).code).toBe(0)
    const { run, review } = gate(RULES, check('Review'))
    expect(await review(DIFF, model)).toMatchObject({ code: 1, stdout: expect.stringContaining('rule on-Review') })
    await run(['trust', '--yes'])
    expect((await review(DIFF, model)).code).toBe(0)
  })
})
