import { describe, expect, test } from 'vitest'
import { CHINESE } from '../../src/packs/compiled-chinese.ts'
import { placeholdersIn } from '../../src/rules/language/template.ts'
import { parseConfig } from '../../src/rules/load/config.ts'
import { builtInPack, PACK_NAMES } from '../../src/rules/load/groups.ts'
import { machine, shellCall } from '../support/machine.ts'
import { RISKY_RULE } from '../support/model.ts'
import { PROJECT_RULES, USER_RULES } from '../support/rules.ts'

const HAN = /\p{Script=Han}/u

describe('the built-in rules', () => {
  // What `context` and `replace` rules say goes to the agent alone.
  const rules = PACK_NAMES.flatMap((name) => builtInPack(name).rules).filter(
    ({ then }) => then !== 'context' && then !== 'replace',
  )

  test('each have a Chinese message, with the same placeholders', () => {
    const names = (text?: string) =>
      placeholdersIn(text)
        .map(({ text }) => text)
        .sort()
    // `call.risk` is a whole sentence, in the user's language.
    for (const { id, message } of rules.filter((rule) => rule.message !== '{{call.risk}}')) {
      expect.soft(CHINESE.message[id] ?? '', id).toMatch(HAN)
      expect.soft(names(CHINESE.message[id]), id).toEqual(names(message))
    }
  })

  test('have their advice in Chinese, with the same commands', () => {
    for (const { id, advice = '' } of rules.filter((rule) => rule.advice)) {
      expect.soft(CHINESE.advice[id] ?? '', id).toMatch(HAN)
      expect.soft(CHINESE.advice[id]?.match(/`.*?`/g), id).toEqual(advice.match(/`.*?`/g))
    }
  })

  test('are all that has one', () => {
    expect(Object.keys(CHINESE.message).filter((id) => !rules.some((rule) => rule.id === id))).toEqual([])
  })
})

test.each([
  ['', { LANG: 'zh_CN.UTF-8' }, true],
  ['', { LANG: 'zh_CN.UTF-8', LC_ALL: 'C' }, false],
  ['language: zh', {}, true],
  ['language: en', { LANG: 'zh_CN.UTF-8' }, false],
])('with "%s" and %j, a prompt is in Chinese: %s', async (setting, env, isChinese) => {
  const { hook } = machine({ [USER_RULES]: setting })
  const reply = await hook(shellCall('npm publish'), { env })
  expect(HAN.test(reply.hookSpecificOutput.permissionDecisionReason)).toBe(isChinese)
})

test.each([
  ['a script', { 'tidy.sh': 'npm publish\n' }, 'bash tidy.sh', /它来自 tidy\.sh:1。/],
  ['a broken rule file', { [PROJECT_RULES]: 'rules: 1' }, 'make', /有规则文件无法加载.*需要用户修复/s],
  ['untrusted rules', { [PROJECT_RULES]: 'packs: [judge-shell]' }, 'make', /xiangxin-hook trust 之后才生效/],
  ['an outage', { [USER_RULES]: `timeout_ms: 100\nrules:\n${RISKY_RULE}` }, 'make', /模型规则暂时不可用/],
])('what is said about %s is in Chinese', async (_, files, command, expected) => {
  const reply = await machine(files).hook(shellCall(command), { env: { LANG: 'zh_CN.UTF-8' } })
  expect(`${reply.systemMessage} ${reply.hookSpecificOutput?.permissionDecisionReason}`).toMatch(expected)
})

describe('full-width punctuation in a rule file', () => {
  const RULE = 'rules:\n  - id: a\n    event: PreToolUse\n    runs: git push\n    then: deny\n'
  const changed = (from: string, to: string) => RULE.replace(from, to)

  test.each([
    [changed('then: ', 'then：'), '5:9', '：', ':'],
    [changed('then: ', 'then:\u3000'), '5:10', '\u3000', ' '],
    [changed('    runs', '\u3000\u3000runs'), '4:1', '\u3000', ' '],
    [changed('- id', '－ id'), '2:3', '－', '-'],
    [changed('push', 'push ——force'), '4:11', '—', '-'],
    [changed('push', 'push｜pull'), '4:11', '｜', '|'],
    [changed('runs: git push', 'writes: ～/notes/**'), '4:13', '～', '~'],
    [changed('runs: git push', 'writes: [a.txt，b.txt]'), '4:14', '，', ','],
    [changed('runs: git push', 'message: 别用｛｛tool_name｝｝'), '4:14', '｛', '{'],
    ['language：zh\n', '1:9', '：', ':'],
    ['packs: [git，files]\n', '1:9', '，', ','],
    ['packs: 【git】\n', '1:8', '【', '['],
    ['timeout_ms: ３０００\n', '1:13', '３', '3'],
    ['base_url: http://localhost：11434\n', '1:11', '：', ':'],
  ])('is named in %j', (text, place, mark, plain) => {
    expect(() => parseConfig(text)).toThrow(`hooks.yaml:${place}: `)
    expect(() => parseConfig(text)).toThrow(`"${mark}" is a full-width character (全角符号). Type "${plain}" instead`)
  })

  test.each([
    changed('runs: git push', 'writes: [文档/（旧）/**, 报告，终稿.docx, 资料/【归档】/*]'),
    changed('git push', `git commit "——草稿｜待定" text:/【草稿】|＊/`),
    `${RULE}    message: |\n      then：不行，请先问我。\n`,
  ])('is text in %j', (text) => {
    expect(parseConfig(text).rules).toHaveLength(1)
  })
})

test('a marker in full-width brackets gets a hint, and one with a full-width colon or comma counts', async () => {
  const { hook, verdict } = machine({ [USER_RULES]: 'language: zh' })
  const type = (prompt: string) => hook({ hook_event_name: 'UserPromptSubmit', prompt })
  expect((await type('【xiangxin：read-only】\n帮我审查')).systemMessage).toContain('半角方括号')
  expect(await verdict('touch a')).toBe('pass')
  await type('[xiangxin：away，read-only]\n帮我审查')
  expect(await verdict('touch a')).toBe('deny')
})
