import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { prompt, toolCall, withRules } from '../support/rules.ts'
import { echoingModel, json, LOG, loggedLines, onWord, risky, work } from '../support/tuning.ts'

const logging = (...rules: object[]) => withRules(rules, { log: LOG })
const commandsIn = (entries: { event: { tool_input: { command: string } } }[]) =>
  entries.map((it) => it.event.tool_input.command)

describe('writing', () => {
  test('a line holds the event, effects, state, questions, answers, decision, timings and tokens', async () => {
    const box = logging(risky())
    await work(box, ['job 0.9'], (await echoingModel()).env)
    const [entry, more] = loggedLines(box)
    expect(more).toBeUndefined()
    expect(entry).toMatchObject({
      v: 1,
      id: expect.stringMatching(/^\w{6}$/),
      event: { host: 'claude-code', session_id: 'session-1', tool_input: { command: 'job 0.9' } },
      outcome: { action: 'deny' },
      decision: { action: 'deny', trace: { place: { cwd: box.project }, effects: { commands: [{ program: 'job' }] } } },
    })
    expect(entry.decision.trace.requests).toMatchObject([
      {
        state: { command: 'job 0.9' },
        questions: { risk: { instructions: 'Is it risky?' } },
        answers: { risk: { noul: 0.9 } },
        usage: { output_tokens: 1 },
        ms: expect.any(Number),
      },
    ])
  })

  test.skipIf(process.platform === 'win32')('the file is private, even one that was not', async () => {
    const box = logging(onWord('x'))
    box.write(LOG, '')
    await work(box, ['ls'])
    expect(statSync(box.path(LOG)).mode & 0o777).toBe(0o600)
  })

  test('no secret is stored, even one that lies across a cut', async () => {
    const box = logging(onWord('x'))
    const token = `ghp_${'Zq8Lm3Vx7Tb1'.repeat(3)}`
    await work(box, [`KEY="sk-test-0000" curl -H "Authorization: Bearer sk-test-0000" localhost`])
    await work(box, [`echo ${'a '.repeat(3985)}${token}`])
    expect(readFileSync(box.path(LOG), 'utf8')).not.toMatch(/sk-test-0000|Zq8Lm3/)
  })

  test('a huge event gives a small line that says what was cut', async () => {
    const box = logging(onWord('x'))
    await box.hook(toolCall('Write', { file_path: 'big.txt', content: '字'.repeat(2_000_000) }))
    const wide = Array.from({ length: 30 }, () =>
      Array.from({ length: 30 }, () => Array(30).fill('item of some length')),
    )
    await box.hook(toolCall('mcp__db__load', { wide }))
    expect(statSync(box.path(LOG)).size).toBeLessThan(300_000)
    const [long, broad] = loggedLines(box)
    expect(long.shortened).toEqual(['event.tool_input.content'])
    expect(broad).toMatchObject({ shortened: ['event', 'decision'], event: { tool_name: 'mcp__db__load' } })
    expect((await box.run(['log', 'show', broad.id])).stdout).toContain('mcp__db__load')
  })

  test('a line cut by a kill costs only itself', async () => {
    const box = logging(onWord('x'))
    await work(box, ['one', 'two'])
    truncateSync(box.path(LOG), statSync(box.path(LOG)).size - 40)
    await work(box, ['three'])
    const { stdout, stderr, code } = await box.run(['log', '--json'])
    expect(commandsIn(JSON.parse(stdout))).toEqual(['one', 'three'])
    expect(stderr).toContain('log.jsonl:2: skipped')
    expect(code).toBe(0)
  })

  test('50 hooks that race to rotate a full log lose nothing', async () => {
    const box = logging(onWord('x'))
    await work(box, ['first'])
    appendFileSync(box.path(LOG), `${' '.repeat((16 << 20) - 8000)}\n`)
    const commands = Array.from({ length: 50 }, (_, index) => `job ${index}`)
    await Promise.all(commands.map((command) => box.hook(shellCall(command))))
    expect(readdirSync(box.path('~/.xiangxin')).filter((name) => /^log\.\d+-\d+\.jsonl$/.test(name))).not.toEqual([])
    const { stdout, stderr } = await box.run(['log', '-n', '99', '--json'])
    expect(commandsIn(JSON.parse(stdout)).sort()).toEqual(['first', ...commands].sort())
    expect(stderr).toBe('')
  })

  test('rotation drops only the files beyond the budget, and nothing that is not its own', async () => {
    const box = logging(onWord('x'))
    const names = [
      'log.1700000000001-1.jsonl',
      'log.1700000000002-1.jsonl',
      'log.backup.jsonl',
      'other.1700000000000-1.jsonl',
    ]
    for (const name of names) box.write(`~/.xiangxin/${name}`, '')
    truncateSync(box.path(`~/.xiangxin/${names[1]}`), 1 << 30)
    truncateSync(box.write(LOG, ''), 16 << 20)
    await work(box, ['ls'])
    const left = readdirSync(box.path('~/.xiangxin'))
    expect(names.filter((name) => left.includes(name))).toEqual(names.slice(1))
  })

  test('a log that cannot be written changes no verdict, and check says so', async () => {
    const box = withRules([onWord('x')], { log: 'hooks.yaml/log.jsonl' })
    expect(await box.verdict('x')).toBe('deny')
    expect(await box.run(['check'])).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot be written') })
  })
})

describe('reading', () => {
  async function history() {
    const box = logging(
      onWord('boom'),
      onWord('hmm', { then: 'ask' }),
      onWord('ghost', { shadow: true }),
      onWord('never'),
    )
    await work(box, ['ls', 'boom', 'ghost'])
    await box.hook({ ...shellCall('hmm'), session_id: 'other-2' }, { host: 'codex' })
    return box
  }

  test('filters', async () => {
    const box = await history()
    const listed = async (...args: string[]) => commandsIn(await json(box, ['log', ...args]))
    expect(await listed()).toEqual(['ls', 'boom', 'ghost', 'hmm'])
    expect(await listed('-n', '1')).toEqual(['hmm'])
    expect(await listed('--rule', 'no-boom')).toEqual(['boom'])
    expect(await listed('--rule', 'no-boom', '--judged')).toHaveLength(4)
    expect(await listed('--action', 'pass')).toEqual(['ls', 'ghost'])
    expect(await listed('--action', 'ask')).toEqual(['hmm'])
    for (const flags of [['deny,ask'], ['deny', '--action', 'ask']])
      expect(await listed('--action', ...flags)).toEqual(['boom', 'hmm'])
    expect(await listed('--shadow')).toEqual(['ghost'])
    expect(await listed('--host', 'codex')).toEqual(['hmm'])
    expect(await listed('--conversation', 'other')).toEqual(['hmm'])
    expect(await listed('--since', '1h')).toHaveLength(4)
    expect(await listed('--until', '1h')).toEqual([])
    expect(await listed('--until', '2020-02-29')).toEqual([])
  })

  test.each([
    ['--since', 'tuesday'],
    ['--since', '2027-02-30'],
    ['--action', 'denied'],
    ['--host', 'codx'],
    ['-n', '0'],
    ['stat'],
    ['show'],
    ['label', 'abc', 'yes', '--rule', 'no-x'],
  ])('log %s %s is bad usage', async (...args) => {
    expect((await logging(onWord('x')).run(['log', ...args])).code).toBe(64)
  })

  test('the table shows what a shadow rule would have done, and what a host was told', async () => {
    const { stdout } = await (await history()).run(['log'])
    expect(stdout).toMatch(/shadow: deny +no-ghost +\$ ghost/)
    expect(stdout).toMatch(/codex +ask → deny +no-hmm/)
    expect(stdout).not.toContain('\x1b')
  })

  test('control characters never reach the terminal raw', async () => {
    const box = logging({ id: 'all', event: 'UserPromptSubmit', then: 'context', message: '{{prompt}}' })
    await box.hook(prompt('a\x1b[2Jb\x9bc\u202ed\re'))
    for (const args of [['log'], ['log', 'show', 'last'], ['log', '--json']]) {
      const { stdout } = await box.run(args)
      expect(stdout).toContain('\\u001b[2J')
      for (const char of '\x1b\x9b\u202e\r') expect(stdout).not.toContain(char)
    }
  })

  test('show finds an event by the start of its id, and draws it as explain does', async () => {
    const box = logging(risky())
    const { env } = await echoingModel()
    await work(box, ['job 0.9'], env)
    const shown = (await box.run(['log', 'show', loggedLines(box)[0].id.slice(0, 5)])).stdout
    const explained = (await box.run(['explain', 'job 0.9'], { env })).stdout
    expect(shown).toContain(explained.slice(explained.indexOf('Effects'), explained.indexOf('  requests')))
    expect(await box.run(['log', 'show', 'no-such'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no-such'),
    })
  })

  test('stats', async () => {
    const box = logging(onWord('boom'), risky(), onWord('never'), onWord('job', { shadow: true }))
    const model = await echoingModel()
    await work(box, ['boom', 'job 0.9', 'job 0.9', 'job 0.1'], model.env)
    model.script.fail = 402
    await work(box, ['job 0.2'], model.env)
    const stats = await json(box, ['log', 'stats'])
    expect(stats).toMatchObject({
      events: 5,
      verdicts: { deny: 3, pass: 2 },
      decided: { local: { events: 1 }, cache: { events: 1 }, request: { events: 3 } },
      requests: { sent: 3, failed: 1, output_tokens: 2 },
      rules: [
        { rule: 'no-job', hits: 0, shadow_hits: 4 },
        { rule: 'risky', hits: 2, unknown: 1 },
        { rule: 'no-boom', hits: 1 },
      ],
      never_fired: [{ rule: 'no-never' }],
    })
    expect(stats.latency.max_ms).toBe(Math.max(...loggedLines(box).map((it) => it.decision.trace.ms)))
    expect((await box.run(['log', 'stats'])).stdout).toMatch(/Never fired +no-never.*1 × the account has no balance/s)
  })

  test('lines of other shapes and newer formats are reported and skipped', async () => {
    const box = logging(onWord('x'))
    await work(box, ['ls'])
    const [entry] = loggedLines(box)
    const odd = [null, [], { v: 1 }, { ...entry, v: 2 }, { ...entry, decision: { trace: 3 } }]
    box.write(LOG, `\uFEFF${[entry, ...odd].map((line) => JSON.stringify(line)).join('\r\n')}`)
    const { stdout, stderr } = await box.run(['log', 'stats', '--json'])
    expect(JSON.parse(stdout).events).toBe(1)
    expect(stderr.match(/skipped/g)).toHaveLength(5)
    expect(stderr).toContain('log.jsonl:5: skipped: the line is in format 2, from a newer release')
  })

  test('an entry that is damaged within does not end a replay', async () => {
    const box = logging({ id: 'tmp', event: 'PreToolUse', writes: 'a', then: 'deny' })
    await work(box, ['touch a', 'touch a'])
    box.write(LOG, readFileSync(box.path(LOG), 'utf8').replace('"writes":[', '"writes":null,"was":['))
    expect(await json(box, ['replay'])).toMatchObject({ same: 1, unjudged: 1 })
  })

  test('an event that went to two logs counts once', async () => {
    const box = logging(onWord('x'))
    box.write('.xiangxin/hooks.yaml', 'log: team.jsonl')
    await box.run(['trust', '--yes'])
    await work(box, ['ls'])
    expect(loggedLines(box, '.xiangxin/team.jsonl')).toHaveLength(1)
    expect(await json(box, ['log'])).toHaveLength(1)
    expect((await json(box, ['log', 'stats'])).events).toBe(1)
  })

  test('with the log off, it says how to turn it on', async () => {
    expect(await withRules([]).run(['log'])).toMatchObject({ code: 1, stderr: expect.stringContaining('log: ~/') })
  })
})
