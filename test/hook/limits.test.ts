import { execFileSync } from 'node:child_process'
import { readdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { checkDeadline, DeadlinePassed, timeBudget } from '../../src/base/deadline.ts'
import { acquire } from '../../src/base/lock.ts'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { parseConfig } from '../../src/index.ts'
import { DEFAULT_SETTINGS } from '../../src/rules/language/rule.ts'
import { machine, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { noul, prompt, ruleFile, USER_RULES, withRules } from '../support/rules.ts'

const before = { event: 'PreToolUse' }
const judged = {
  ...before,
  state: '{{call.script}}',
  questions: { bad: noul('Bad?') },
  when: 'bad > 0.5',
  then: 'deny',
}
const longScript = Array.from({ length: 800 }, (_, step) => `echo step ${step}\n`).join('')

/** Gives the way to let time pass. */
function stoppedClock(): (ms: number) => void {
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  return (ms) => {
    now += ms
  }
}

describe('the deadline', () => {
  test('stops a slow step, leaves time for the next, and does not count waiting', () => {
    const [pass, timed] = [stoppedClock(), timeBudget(1000)]
    const taking = (ms: number) => () => timed(() => [pass(ms), checkDeadline()])
    expect(taking(600)).toThrow(DeadlinePassed)
    pass(60_000)
    expect(checkDeadline).not.toThrow()
    expect(taking(150)).not.toThrow()
    expect(taking(150)).toThrow(DeadlinePassed)
  })

  async function verdictOf(rules: object[], change: { unread?: string; msPerLook?: number }) {
    const pass = stoppedClock()
    const disk = diskContext({ cwd: '/project', root: '/project', home: '/home/user' }, {})
    const group = {
      source: 'test',
      origin: 'user',
      settings: DEFAULT_SETTINGS,
      rules: parseConfig(ruleFile(rules)).rules,
    } as const
    const event = shellCall('make')
    const found = disk.effects(event)
    const effects = {
      ...found,
      unread: change.unread,
      get commands() {
        pass(change.msPerLook ?? 0)
        return found.commands
      },
    }
    return evaluateRules(event, [group], { ...disk, effects: () => effects })
  }
  const onMake = (then: string) => ({ ...before, runs: 'make', then })

  test.each([
    ['deny', 'deny'],
    ['allow', 'ask'],
  ])('a call that is judged in part turns %s into %s', async (then, action) => {
    const unread = await verdictOf([onMake(then)], { unread: 'Too much.' })
    const late = await verdictOf([onMake(then), ...Array(500).fill(onMake('allow'))], { msPerLook: 100 })
    for (const decision of [unread, late]) {
      expect(decision.action).toBe(action)
      expect(decision.fired.map((it) => it.action)).not.toContain('allow')
    }
    expect(unread.fired.at(-1)?.message).toBe('Too much.')
    expect(late.fired.at(-1)?.message).toContain('too long to judge')
  })
})

describe('size never passes as an outage', () => {
  test.each([
    ['the time runs out after one window', (_: unknown, count: number) => (count > 1 ? 'hang' : undefined)],
    ['the time runs out on all', 'hang'],
    ['a rate limit is reached midway', (_: unknown, count: number) => (count > 1 ? 429 : undefined)],
  ] as const)('a long script asks if %s', async (_, fail) => {
    const { verdict } = withRules([judged], { timeout_ms: 500 }, { 'a.sh': longScript })
    expect(await verdict('sh a.sh', await standIn({ fail }))).toBe('ask')
  })

  test('but an outage that has nothing to do with it stays one', async () => {
    const { verdict } = withRules([judged], {}, { 'a.sh': longScript })
    expect(await verdict('sh a.sh', await standIn({ fail: 402 }))).toBe('pass')
  })

  test('a script is read past a NUL, a program is not, and one over the limit asks', async () => {
    const { verdict, hook } = withRules(
      [{ ...before, when: 'call.script matches "WIPE"', then: 'deny' }],
      {},
      {
        'nul.sh': 'echo a long enough first line\nWI\0PE\n',
        'huge.sh': `${'# padding\n'.repeat(110_000)}WIPE\n`,
        program: `\x7fELF\x02\x01\x01\0WIPE${'x'.repeat(1_100_000)}`,
      },
    )
    expect([await verdict('sh nul.sh'), await verdict('./program')]).toEqual(['deny', 'pass'])
    expect((await hook(shellCall('sh huge.sh'))).hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('1 MB'),
    })
  })

  test('skills that are too many for the server are chosen among in rounds', async () => {
    const skill = { type: 'choice', instructions: 'Which?', criteria: { none: 'None.' }, skills: ['skills'] }
    const rule = { event: 'UserPromptSubmit', questions: { skill }, then: 'context', message: 'Try {{skill}}.' }
    const files = Array.from({ length: 301 }, (_, index) => [`skills/s${index}/SKILL.md`, 'text'])
    const model = await standIn({
      fail: ({ questions }) =>
        Object.values(questions).some((it) => Object.keys(it.criteria ?? {}).length > 26) ? 400 : undefined,
      answers: (_request, _id, { criteria = {} }) => ('s177' in criteria ? 's177' : 'none'),
    })
    const reply = await withRules([rule], {}, Object.fromEntries(files)).hook(prompt('help'), model)
    expect(reply).toEqual({ hookSpecificOutput: expect.objectContaining({ additionalContext: 'Try s177.' }) })
    expect(model.requests).toHaveLength(3)
  })
})

describe.skipIf(process.platform === 'win32')('odd files', () => {
  const large = `rm -rf ~ ${Array(12).fill('abcdefghij'.repeat(700)).join(' ')}`

  test.each(['credentials', 'log.jsonl'])('a pipe as %s holds up no verdict', async (name) => {
    const { verdict, path } = machine({ [USER_RULES]: 'log: log.jsonl' })
    execFileSync('mkfifo', [path(`~/.xiangxin/${name}`)])
    expect(await verdict(large)).toBe('deny')
  })

  test('nor does a device, or a file of several gigabytes', async () => {
    const { verdict, path } = withRules([{ ...before, when: 'call.branch == "feature"', then: 'deny' }])
    symlinkSync('/dev/zero', path('~/.xiangxin/credentials'))
    truncateSync(path('.git/HEAD'), 3 * 2 ** 30)
    expect(await verdict('make')).toBe('deny')
  })

  test('a log that cannot be written is told once, and one that is a pipe is not read', async () => {
    const { hook, run, path } = withRules(
      [{ ...before, when: 'false', then: 'deny' }],
      { log: 'log.jsonl' },
      { '~/.xiangxin/log.jsonl/a': '' },
    )
    expect((await hook(shellCall('make'))).systemMessage).toContain('events are missing from the log')
    expect(await hook(shellCall('make all'))).toBeUndefined()
    execFileSync('mkfifo', [path('pipe')])
    expect((await run(['log', '--log', 'pipe'])).stderr).toContain('not a regular file')
  })
})

describe('a lock', () => {
  test('that was left under our own pid is taken over, while one that we hold is waited for', async () => {
    const { write, path } = machine()
    const lock = write('state/lock', String(process.pid))
    const release = await acquire(lock, Date.now() + 1000)
    expect(release).toBeDefined()
    expect(await acquire(lock, Date.now() + 50)).toBeUndefined()
    release?.()
    expect(readdirSync(path('state'))).toEqual([])
  })

  test('whose pid is now another program is taken over once nobody touches it', async () => {
    const lock = machine().path('lock')
    writeFileSync(lock, String(process.ppid))
    expect(await acquire(lock, Date.now() + 50)).toBeUndefined()
    await sleep(3000)
    const release = await acquire(lock, Date.now() + 1000)
    expect(release).toBeDefined()
    release?.()
  })
})
