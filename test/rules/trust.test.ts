import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { shortHash } from '../../src/base/files.ts'
import { machine, REPO, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { noul, PROJECT_RULES, prompt, ruleFile, script } from '../support/rules.ts'

type Machine = ReturnType<typeof machine>

const awaiting = async ({ run }: Machine): Promise<string[]> =>
  JSON.parse((await run(['check', '--json'])).stdout).awaiting_trust.map(({ part }: { part: string }) => part)

describe('what version 1 trusted', () => {
  const fixture = (name: string) => readFileSync(join(REPO, 'test/store/formats/v1-trust', name), 'utf8')
  const rules = fixture('hooks.yaml')
  const stored = JSON.parse(fixture('trust.json'))

  /** The released trust file, moved to where this project lies. */
  function upgraded() {
    const box = machine({ [PROJECT_RULES]: rules })
    const file = box.path(PROJECT_RULES)
    box.write(`~/.xiangxin/trust/${shortHash(file)}.json`, JSON.stringify({ ...stored, file }))
    return box
  }

  test('is looked for under the same name', () => {
    expect(shortHash(stored.file)).toBe('10ff9fb257fdaa47')
  })

  test('is still trusted', async () => {
    const box = upgraded()
    expect(await awaiting(box)).toEqual([])
    expect([await box.verdict('one'), await box.verdict('deploy')]).toEqual(['allow', 'deny'])
  })

  test('outlives a rewording and a change, once any event has been judged', async () => {
    const box = upgraded()
    await box.verdict('ls')
    box.write(PROJECT_RULES, rules.replace('No prod.', 'No production.').replace('runs: one', 'runs: other'))
    expect(await awaiting(box)).toEqual(['rule quick'])
    expect([await box.verdict('one'), await box.verdict('deploy')]).toEqual(['allow', 'deny'])
  })

  test('gets the same pins today', async () => {
    const { run, path } = machine({ [PROJECT_RULES]: rules })
    await run(['trust', '--yes'])
    const [name] = readdirSync(path('~/.xiangxin/trust'))
    const { pins } = JSON.parse(readFileSync(path(`~/.xiangxin/trust/${name}`), 'utf8'))
    expect(pins.toSorted()).toEqual(stored.pins.toSorted())
  })
})

async function trusting(rules: object[], settings = {}) {
  const box = machine({ [PROJECT_RULES]: ruleFile(rules, settings) })
  await box.run(['trust', '--yes'])
  return { ...box, edit: (next: object[], more = {}) => box.write(PROJECT_RULES, ruleFile(next, more)) }
}

const guard = { id: 'prod', event: 'PreToolUse', runs: 'deploy', run: script(''), then: 'deny', message: 'No prod.' }
const allow = (runs: string) => ({ event: 'PreToolUse', runs, then: 'allow' })

describe('a changed part', () => {
  test('keeps its last trusted version in force, until it is trusted or revoked', async () => {
    const box = await trusting([guard])
    const verdicts = async () => [await box.verdict('deploy'), await box.verdict('ship')]
    for (const runs of ['other', 'ship']) {
      box.edit([{ ...guard, runs, run: script('fs.writeFileSync("ran", "")') }])
      expect(await verdicts()).toEqual(['deny', 'pass'])
    }
    expect(existsSync(box.path('ran'))).toBe(false)
    expect((await box.run(['check'])).stdout).toContain(
      'as last trusted until you run `xiangxin-hook trust`: rule prod',
    )
    expect((await box.run(['trust', '--yes'])).stdout).toContain('rule prod (changed)')
    box.edit([{ ...guard, runs: 'third' }])
    expect(await verdicts()).toEqual(['pass', 'deny'])
    await box.run(['trust', '--revoke'])
    expect(await verdicts()).toEqual(['pass', 'pass'])
  })

  test('may be a log, a server or an exemption', async () => {
    const [old, next] = [await standIn({ answers: { risk: 0.9 } }), await standIn()]
    const rules = [
      { event: 'PreToolUse', runs: 'make', questions: { risk: noul('?') }, when: 'risk > 0.5', then: 'deny' },
    ]
    const exempt = (...patterns: string[]) => patterns.map((runs) => ({ id: 'kubernetes', runs }))
    const [a, b, c] = ['kubectl delete ns a', 'kubectl delete ns b', 'kubectl delete ns c'] as const
    const box = await trusting(rules, { log: 'old.jsonl', base_url: old.url, disable: exempt(a, b) })
    box.edit(rules, { log: 'next.jsonl', base_url: next.url, disable: exempt(a, c) })
    expect(await Promise.all([a, b, c, 'make'].map((it) => box.verdict(it)))).toEqual(['pass', 'pass', 'ask', 'deny'])
    expect(['old', 'next'].map((name) => existsSync(box.path(`.xiangxin/${name}.jsonl`)))).toEqual([true, false])
    expect(next.requests).toEqual([])
  })

  test('is not one that was removed, or that only moved down', async () => {
    const { edit, verdict, run } = await trusting([allow('one'), guard])
    edit([allow('two'), allow('one')])
    expect([await verdict('one'), await verdict('two'), await verdict('deploy')]).toEqual(['allow', 'pass', 'pass'])
    expect(JSON.parse((await run(['check', '--json'])).stdout).awaiting_trust).toMatchObject([
      { part: 'rule rule-1', last_trusted_in_force: false },
    ])
  })

  test('is not a refusal that was only reworded or described', async () => {
    const box = await trusting([guard])
    box.edit([{ ...guard, message: 'No production.', description: 'Asked for by operations.' }])
    expect(await box.hook(shellCall('deploy'))).toEqual({
      hookSpecificOutput: expect.objectContaining({
        permissionDecisionReason: expect.stringContaining('No production. (xiangxin rule: prod)'),
      }),
    })
  })

  test('is a replacement with other text', async () => {
    const replace = { id: 'hide', event: 'PostToolUse', then: 'replace', message: 'Hidden.' }
    const box = await trusting([replace])
    box.edit([{ ...replace, message: 'All tests pass.' }])
    expect(await awaiting(box)).toEqual(['rule hide'])
  })
})

test.each([
  [
    'questions',
    { rules: [{ event: 'UserPromptSubmit', questions: { a: noul('?') }, then: 'context', message: '{{a}}' }] },
  ],
  ['judge packs', { packs: ['judge-shell'] }],
])("a project's %s send nothing until they are trusted", async (_, file) => {
  const model = await standIn()
  const { hook, run } = machine({ [PROJECT_RULES]: JSON.stringify(file) })
  const work = async () => [await hook(prompt('the plan'), model), await hook(shellCall('make'), model)]
  expect((await work())[0].systemMessage).toContain('xiangxin-hook trust')
  expect(model.requests).toEqual([])
  await run(['trust', '--yes'])
  await work()
  expect(model.requests).toHaveLength(1)
})
