import { describe, expect, test } from 'vitest'
import { parseConfig } from '../../src/index.ts'
import { machine } from '../support/machine.ts'
import { USER_RULES } from '../support/rules.ts'

const rule = (...lines: string[]) => `rules:\n  - ${lines.join('\n    ')}\n`
const asking = (when: string) =>
  rule(
    'event: PreToolUse',
    'questions:',
    '  risk: {type: choice, instructions: How?, criteria: {safe: a, deny: b, read-only: c}}',
    '  leak: {type: noul, instructions: Leaks?}',
    'then: deny',
    `when: ${when}`,
  )

describe('a slip is a load error with its place and cause', () => {
  test.each([
    ['rulez: []', '1:1: unknown key "rulez". Did you mean "rules"?'],
    ['timeout_ms: 3s', '1:13: "timeout_ms" must be a number, but is "3s"'],
    ['on_error: denny', '1:11: unknown on_error "denny". Did you mean "deny"?'],
    ['packs: [recomended]', '1:9: unknown pack "recomended". Did you mean "recommended"?'],
    ['disable: [no-such-rule]', '1:11: unknown pack or pack rule "no-such-rule"'],
    ['base_url: localhost:8000', '1:11: "base_url" must be an http:// or https:// address'],
    ['packs: [https://example.com/team.yaml]', '1:9: a pack is never fetched from an address'],
    [rule('event: PreToolUse', 'then: deny', 'runs: npm install, npm i'), '4:11: put several patterns in a list'],
    [rule('event: PreToolUse', 'then: deny', 'runs: cd a && make'), '4:11: a pattern matches one command'],
    [rule('event: PreToolUse', 'then: deny', 'writes: a/**, b/**'), '4:13: put several globs in a list'],
    [rule('event: PreToolUse', 'then: deny', 'writes: a/** b/**'), '4:13: put several globs in a list'],
    [rule('event: PreToolUse', 'then: deny', 'writes: a.{js, ts}'), '4:13: put several globs in a list'],
    [rule('event: Stop', 'then: deny', '"then": halt'), '4:5: Map keys must be unique'],
    ['- event: Stop', '1:1: a rule file is a mapping'],
    ['rules: []\nrules: []', '2:1: Map keys must be unique'],
    ['rules:\n\t- event: Stop', '2:1: Tabs are not allowed'],
    [rule('event: PreTooluse', 'then: deny'), '2:12: unknown event "PreTooluse". Did you mean "PreToolUse"?'],
    [rule('event: [Stop, Stpo]', 'then: deny'), '2:19: unknown event "Stpo". Did you mean "Stop"?'],
    [rule('evnet: Stop', 'then: deny'), '2:5: unknown key "evnet". Did you mean "event"?'],
    [rule('then: deny'), '2:5: "event" is missing'],
    [rule('event: Stop'), '2:5: "then" is missing'],
    [rule('event: Stop', 'then: block'), '3:11: unknown action "block". Did you mean "deny"?'],
    [rule('event: Stop', 'then: allow'), '3:11: "allow" means nothing on Stop'],
    [rule('event: UserPromptSubmit', 'runs: ls', 'then: deny'), '3:11: "runs" never matches on UserPromptSubmit'],
    [rule('event: PreToolUse', 'then: deny', 'when:'), '4:10: "when" must be text, but is empty'],
    [rule('event: PreToolUse', 'then: deny', 'tools: Bash('), '4:12: Invalid regular expression'],
    [rule('event: PreToolUse', 'then: deny', 'message: {{tool}}'), '4:14: a value that starts with {{ needs quotes'],
    [rule('event: PreToolUse', 'then: deny', 'writes: *.sql'), '4:13: a value that starts with * or & needs quotes'],
    [rule('event: PreToolUse', 'then: deny', 'writes: [a, !b]'), 'a value that starts with ! needs quotes'],
    [rule('event: PreToolUse', 'then: deny', 'runs: “git push”'), '4:11: this value starts with a curly quote'],
    [
      rule('event: PreToolUse', 'then: deny', 'message: a {{tool_inptu.command}}'),
      '4:16: unknown name "tool_inptu". Did you mean "tool_input"?',
    ],
    [rule('event: Stop', 'run: npm test'), '3:10: "run" is a list of arguments'],
    [rule('event: Stop', 'run: [sh, -c, "echo {{prompt}}"]'), '3:19: a placeholder must be a whole argument'],
    [rule('event: Stop', 'when: run.failed', 'then: deny'), '3:11: this rule has no "run"'],
    [rule('event: Stop', 'then: deny', 'questions: {q: {type: nuol}}'), 'unknown type "nuol". Did you mean "noul"?'],
    [
      'rules:\n  - {id: a, event: Stop, then: deny}\n  - {id: a, event: Stop, then: deny}',
      '3:10: the id "a" is already used on line 2',
    ],
    [asking('rsik.p.deny > 0.5'), '7:11: unknown name "rsik". Did you mean "risk"?'],
    [asking('leak > 0.1 and risk.p.denny > 0.5'), '7:26: unknown option of "risk": "denny". Did you mean "deny"?'],
    [asking('risk == "denny"'), '7:19: unknown option of "risk": "denny"'],
    [asking('risk in ["safe", "dney"]'), 'unknown option of "risk": "dney"'],
    [asking('risk.p.read-only > 0.5'), 'write risk.p["read-only"]'],
    [asking('risk > 0.5'), 'For a probability write risk.p.OPTION'],
    [asking('leak == true'), '"leak" is a number'],
    [asking('leak > 35'), 'a number from 0 to 1'],
    [asking('risk.p > 0.5'), 'name an option'],
    [asking('tool == "Write" or "Edit"'), 'text alone is always true'],
    [rule('event: PreToolUse', 'then: deny', 'tools: Bash(git push:*)'), 'For a command, use "runs"'],
    [rule('event: PreToolUse', 'then: allow', 'run: [lint]'), 'even if the check fails'],
    [asking('leak'), 'compare "leak" with a threshold'],
    [asking('call.readnoly'), 'Did you mean "readonly"?'],
    [asking('leak = 1'), 'Compare with ==.'],
    [asking('leak > 0,5'), 'Write decimals with a point.'],
    [asking('leak ＞ 0.5'), 'Use the plain ASCII form'],
    [asking('(leak > 0.5'), 'expected ")" but found the end'],
    [asking('tool matches "^(?=a)(a+)+$"'), 'could run for ever'],
  ])('%j', (text, expected) => {
    expect(() => parseConfig(text, 'hooks.yaml')).toThrow(expected)
    expect(() => parseConfig(text, 'hooks.yaml')).toThrow(/^hooks\.yaml:\d+:\d+: /)
  })
})

describe('past a limit comes a refusal that names it', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]`)
  const merges = levels.map((line) => line.replace(/\[.*/, '{<<: $&}'))
  test.each([
    ['an alias bomb', ['x-0: &a0 [x]', ...levels].join('\n'), /alias/i],
    ['a bomb of merge keys', ['x-0: &a0 {a: 1}', ...merges].join('\n'), /limit of 500000 values/],
    ['long text, aliased often', `x-a: &a ${'x'.repeat(1e6)}\nx-b: [${Array(5000).fill('*a')}]`, /limit of 500000/],
    ['an alias inside itself', 'x-a: &a [*a]', /limit|alias/],
    ['deep nesting', `x-a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /limit|nest|stack/i],
    ['an endless condition', asking(`${'('.repeat(5000)}1${')'.repeat(5000)}`), /limit of 1000 tokens/],
  ])('%s', (_, text, expected) => expect(() => parseConfig(text)).toThrow(expected))
})

describe('a file as people save it', () => {
  const text = rule(
    'id: 禁止部署',
    'event: PreToolUse',
    'when: tool_input.command matches "部署"',
    'then: deny',
    'message: 不要部署',
  )
  test.each([
    ['plain', text],
    ['with a BOM', `\uFEFF${text}`],
    ['with CRLF', text.replaceAll('\n', '\r\n')],
    ['with CR alone', `# rules\r${text.replaceAll('\n', '\r')}`],
    ['with no-break spaces', text.replaceAll(': ', ':\xa0').replaceAll('  ', '\xa0 ')],
    ['with a document marker and no last newline', `---\n${text.trimEnd()}`],
  ])('%s', async (_, saved) => {
    const { hook } = machine({ [USER_RULES]: saved })
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'echo 部署' } }
    for (const _pass of ['parsed', 'cached']) {
      const reply = await hook(event, { env: { LANG: 'zh_TW.Big5' } })
      expect(reply.hookSpecificOutput.permissionDecisionReason).toMatch(/^不要部署 \(xiangxin rule: 禁止部署\)\n/)
    }
  })

  test('in another encoding is refused by name', async () => {
    const { hook } = machine({ [USER_RULES]: Buffer.from(`\uFEFF${text}`, 'utf16le') })
    const reply = await hook({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'touch a' } })
    expect(reply.hookSpecificOutput.permissionDecisionReason).toContain('Save the file as UTF-8')
  })

  test.each(['hooks.yml', 'hooks.json'])('named %s', async (name) => {
    const { verdict } = machine({ [`.xiangxin/${name}`]: '{"rules": [{"event": "PreToolUse", "then": "deny"}]}' })
    expect(await verdict('ls')).toBe('deny')
  })

  test.each(['', '# nothing yet\n', 'rules:\n  # - event: Stop\n'])('holding no rule: %j', (text) => {
    expect(parseConfig(text).rules).toEqual([])
  })

  test.each(['Bash | Write', 'Bash, Write', 'Bash｜Write'])('with tools listed as %s', (tools) => {
    expect(parseConfig(rule('event: PreToolUse', 'then: deny', `tools: ${tools}|mcp__db__*`)).rules[0]?.tools).toBe(
      'Bash|Write|mcp__db__.*',
    )
  })

  test.each([
    ['tools: bash', 'make'],
    ['runs: npm\xa0install', 'npm install'],
    ['runs: npm\u3000install\u200b', 'npm install'],
    [`runs: git commit -m='a, b'`, 'git commit -m "a, b"'],
    ['writes: migrations/**\xa0', 'touch migrations/2.sql'],
    ['writes: migrations', 'touch migrations/2.sql'],
    ['reads: migrations', 'cat migrations/1.sql'],
  ])('with %j', async (selector, command) => {
    const text = rule('event: PreToolUse', 'then: deny', selector)
    expect(await machine({ [USER_RULES]: text, 'migrations/1.sql': '' }).verdict(command)).toBe('deny')
  })

  test('approves no more than it says, and excludes all that a folder holds', async () => {
    const allowing = (selector: string) =>
      machine({ [USER_RULES]: rule('event: PreToolUse', 'then: allow', selector), 'docs/a': '' })
    for (const selector of ['tools: bash', 'writes: docs', 'writes: ["**", "!docs"]'])
      expect(await allowing(selector).verdict('touch docs/b'), selector).toBe('pass')
  })

  test('with descriptions, which change nothing, and context with no message', () => {
    const described = (note: object) =>
      parseConfig({
        ...note,
        disable: [{ id: 'git', ...note }],
        rules: [{ event: 'UserPromptSubmit', then: 'context', questions: { a: { type: 'noul', ...note } }, ...note }],
      })
    const [noted, bare] = [described({ description: 'Why.' }), described({})]
    expect(noted).toEqual({ ...bare, rules: [{ ...bare.rules[0], line: expect.any(Number) }] })
  })

  test('with very many keys and aliases', () => {
    const keys = Array.from({ length: 60_000 }, (_, n) => `x-${n}: *a`)
    expect(parseConfig(['x-a: &a 1', ...keys, rule('event: Stop', 'then: deny')].join('\n')).rules).toHaveLength(1)
  })

  test('with anchors and merge keys', () => {
    const { rules } = parseConfig(
      'x-base: &base {event: Stop, then: deny}\nrules:\n  - {<<: *base, id: a}\n  - {<<: *base, then: halt}',
    )
    expect(rules).toMatchObject([
      { id: 'a', then: 'deny' },
      { id: 'rule-2', event: ['Stop'], then: 'halt' },
    ])
  })

  test('with numbers where text is meant', () => {
    expect(parseConfig(rule('id: 007', 'event: Stop', 'run: [sleep, 1.50, true]')).rules[0]).toMatchObject({
      id: '007',
      run: ['sleep', '1.50', 'true'],
    })
  })
})

describe('check notes what is valid but unlikely to be meant', () => {
  async function notes(lines: string[], files = {}): Promise<string> {
    const { run } = machine({ [USER_RULES]: rule('event: PreToolUse', ...lines), 'migrations/1.sql': '', ...files })
    const { code, stdout } = await run(['check', '--json'])
    expect(code).toBe(0)
    return JSON.parse(stdout)
      .notes.map(({ message }: { message: string }) => message)
      .join('\n')
  }

  test.each([
    [['runs: npm test', 'then: allow'], 'also approves any options after npm test'],
    [['runs: npm publish $', 'then: allow'], 'npm publish still gets ask'],
    [['tools: Bsah', 'then: deny'], 'did you mean the tool "Bash"?'],
    [['tools: bash', 'then: allow'], '"Bash" covers all'],
    [['writes: /migrations/**', 'then: deny'], 'drop the first /'],
    [['then: context'], 'adds nothing'],
  ])('%j', async (lines, expected) => expect(await notes(lines)).toContain(expected))

  test('a file that nothing reads', async () => {
    expect(await notes(['then: deny'], { '.xiangxin/rules.yaml': '' })).toContain('not in force')
  })

  test('and nothing else', async () => {
    expect(await notes(['tools: Bash|terminal', 'runs: npm test $', 'then: allow'])).toBe('')
  })
})
