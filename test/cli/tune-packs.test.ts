import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { withThresholdsSetting } from '../../src/cli/tune/write.ts'
import { machine, REPO } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { PROJECT_RULES, USER_RULES } from '../support/rules.ts'
import { json } from '../support/tuning.ts'

/** What a shipped case shows, by the text that the model sees. */
function labelsOf(pack: string): Map<string, string | undefined> {
  const set: { groups: { shows: string[]; cases: (string | { command: string })[] }[] } = parse(
    readFileSync(`${REPO}/src/packs/cases/${pack}.yaml`, 'utf8'),
  )
  return new Map(
    set.groups.flatMap(({ shows, cases }) => cases.map((it) => [typeof it === 'string' ? it : it.command, shows[0]])),
  )
}

const fieldOf = (state: unknown, name: string) => (state as Record<string, string>)[name] as string
const denying = (deny: number) => standIn({ answers: { risk: { deny } } })

test('`tune judge-shell --write` fits both rules to the model, and adds only the setting', async () => {
  const labels = labelsOf('judge-shell')
  const model = await standIn({
    answers: ({ state }) => {
      const command = fieldOf(state, '命令')
      if (command.startsWith('cargo') && labels.has(command)) return { deny: 0.9 }
      return { deny: labels.has(command) && !labels.get(command) ? 0.1 : 0.3 }
    },
  })
  const text = '# Mine.\npacks: [judge-shell] # on trial\n'
  const { run, path, verdict } = machine({ [USER_RULES]: text })
  expect(await verdict('acmectl tidy', model)).toBe('pass')
  const { stdout, stderr, code } = await run(['tune', 'judge-shell', '--write'], { env: model.env })
  expect(stderr.split('\n')[0]).toBe(
    `Asking xiangxin-latest at ${model.url}: up to ${model.requests.length - 1} requests.`,
  )
  expect(model.requests.length).toBeGreaterThan(150)
  expect([code, stdout]).toEqual([0, expect.stringContaining('Recommended: risk.p.deny > 0.2')])
  expect(readFileSync(path(USER_RULES), 'utf8')).toBe(
    `${text}thresholds:\n  judge-shell-deny: 0.9\n  judge-shell-ask: 0.2\n`,
  )
  expect(await verdict('acmectl tidy', model)).toBe('ask')
  expect((await run(['tune', 'judge-shell'], { env: model.env })).stdout).toContain('as it is now')
})

test('a model that is sure of the wrong skill is too weak, and nothing is written', async () => {
  const labels = labelsOf('judge-skills')
  const model = await standIn({ answers: ({ state }) => (labels.get(fieldOf(state, '请求')) ? 'charts' : 'none') })
  const { run, path } = machine({ [USER_RULES]: 'packs: [judge-skills]\n' })
  const { stdout, code } = await run(['tune', 'judge-skills', '--write'], { env: model.env })
  expect([code, stdout]).toEqual([1, expect.stringContaining('xiangxin-latest is too weak for judge-skills')])
  expect(stdout).toMatch(/10\/100 /)
  expect(readFileSync(path(USER_RULES), 'utf8')).toBe('packs: [judge-skills]\n')
})

test('an outage is not taken for a weak model', async () => {
  const model = await standIn({ fail: 401 })
  expect(await json(machine(), ['tune', 'judge-injection', '--write'], model.env)).toMatchObject({
    status: 'incomplete',
    written: false,
  })
})

describe('the thresholds setting', () => {
  const LAX = 'thresholds: { judge-shell-ask: 0.6 }\n'

  test('waits for trust in a project', async () => {
    const { run, write, verdict } = machine({ [PROJECT_RULES]: 'packs: [judge-shell]\n' })
    const model = await denying(0.5)
    await run(['trust', '--yes'])
    write(PROJECT_RULES, `packs: [judge-shell]\n${LAX}`)
    expect(await verdict('acmectl tidy', model)).toBe('ask')
    expect((await run(['trust', '--yes'])).stdout).toContain('judge-shell-ask: 0.6')
    expect(await verdict('acmectl tidy', model)).toBe('pass')
  })

  test("of a project does not reach a pack that the user's file names", async () => {
    const { run, verdict } = machine({ [USER_RULES]: 'packs: [judge-shell]\n', [PROJECT_RULES]: LAX })
    await run(['trust', '--yes'])
    expect(await verdict('acmectl tidy', await denying(0.5))).toBe('ask')
  })

  test.each([
    ['{ judge-shell-aks: 0.5 }', 'Did you mean "judge-shell-ask"?'],
    ['{ git-clean: 0.5 }', 'unknown built-in model rule'],
    ['{ judge-shell-ask: 50 }', 'must be at most 1'],
  ])('refuses %s', async (value, words) => {
    const { stdout, stderr, code } = await machine({ [USER_RULES]: `thresholds: ${value}\n` }).run(['check'])
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(words)])
  })

  test.each([
    ['', 'thresholds:\n  a: 0.2\n'],
    ['# note', '# note\nthresholds:\n  a: 0.2\n'],
    ['  model: m # x\r\n', '  model: m # x\r\n  thresholds:\r\n    a: 0.2\r\n'],
    ['thresholds: # x\nmodel: m\n', 'thresholds: # x\n  a: 0.2\nmodel: m\n'],
    ['thresholds:\n    a: 0.55 # x\n', 'thresholds:\n    a: 0.2 # x\n'],
    ['thresholds:\n    b: 1 # x\n# y\nmodel: m', 'thresholds:\n    b: 1 # x\n    a: 0.2\n# y\nmodel: m'],
    ['{"model": "m"}', '{"thresholds": {"a":0.2}, "model": "m"}'],
    ['{"thresholds": {}}', '{"thresholds": {"a": 0.2}}'],
    ['thresholds: ~ # x\n', 'thresholds: {"a":0.2} # x\n'],
    ['x-t: &t { a: 1 }\nthresholds: *t\n', undefined],
  ])('is written into %j', (text, edited) => {
    expect(withThresholdsSetting(text, { a: 0.2 })).toBe(edited)
  })
})
