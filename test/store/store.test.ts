import { existsSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { shortHash } from '../../src/base/files.ts'
import { machine, shellCall } from '../support/machine.ts'
import { PROJECT_RULES, prompt, ruleFile, USER_RULES, withRules } from '../support/rules.ts'

const rules = [
  { event: 'PreToolUse', runs: 'one', then: 'deny' },
  { event: 'PreToolUse', runs: 'curl', then: 'ask' },
  { event: 'Stop', runs: 'two', then: 'deny' },
]
const pathsUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => !path.endsWith('hooks.yaml'))
const filesUnder = (folder: string) => pathsUnder(folder).filter((path) => statSync(path).isFile())

describe('our files', () => {
  test('50 hooks at once, on a first run, lose nothing', async () => {
    const { verdict, path } = withRules(rules, { log: 'log.jsonl' })
    const commands = Array.from({ length: 50 }, (_, n) => (n % 2 ? `one ${n}` : `two ${n}`))
    expect(await Promise.all(commands.map((command) => verdict(command)))).toEqual(
      commands.map((_, n) => (n % 2 ? 'deny' : 'pass')),
    )
    const linesOf = (file: string) =>
      readFileSync(file, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    expect(linesOf(path('~/.xiangxin/log.jsonl'))).toHaveLength(50)
    expect(linesOf(filesUnder(path('~/.xiangxin')).find((file) => file.endsWith('calls')) as string)).toHaveLength(25)
  })

  test.each([
    ['cut short', (file: string) => truncateSync(file, Math.floor(statSync(file).size / 3))],
    ['overwritten', (file: string) => writeFileSync(file, '\0\0{"version":1\n[]\n')],
  ])('being %s changes no verdict', async (_, damage) => {
    const { verdict, hook, path } = withRules(rules)
    await hook(prompt('hello'))
    await verdict('two')
    filesUnder(path('~/.xiangxin')).forEach(damage)
    expect([await verdict('one'), await verdict('two'), await verdict('curl x')]).toEqual(['deny', 'pass', 'ask'])
  })

  test('a home that cannot be written changes no verdict', async () => {
    const { verdict, hook } = machine({ '~/.xiangxin': 'a file in the way', [PROJECT_RULES]: ruleFile(rules) })
    expect(await hook(prompt('hello'))).toBeUndefined()
    expect([await verdict('one'), await verdict('two'), await verdict('curl x')]).toEqual(['deny', 'pass', 'ask'])
    expect((await hook(shellCall('curl x'), { host: 'codex' })).hookSpecificOutput.permissionDecision).toBe('deny')
  })

  test.skipIf(!existsSync('/dev/full'))('nor does a full disk under the log', async () => {
    const { verdict } = withRules(rules, { log: '/dev/full' })
    expect([await verdict('one'), await verdict('two')]).toEqual(['deny', 'pass'])
  })

  test('are private, and hold no secret', async () => {
    const secret = 'sk-test-0000aaaa1111bbbb2222'
    const { hook, path } = withRules(rules, { log: 'log.jsonl' })
    await hook(prompt(`use the key ${secret}`))
    await hook(shellCall(`KEY="${secret}" two --token ${secret}`))
    await hook(shellCall(`curl -H "Authorization: Bearer ${secret}" localhost`), { host: 'codex' })
    const files = filesUnder(path('~/.xiangxin'))
    expect(files.length).toBeGreaterThan(5)
    for (const file of files) expect(readFileSync(file, 'utf8'), file).not.toContain(secret)
    if (process.platform !== 'win32')
      for (const made of pathsUnder(path('~/.xiangxin'))) expect(statSync(made).mode & 0o077, made).toBe(0)
  })

  test("an old conversation's state is removed", async () => {
    const { hook, path } = withRules(rules)
    await hook({ ...prompt('hello'), session_id: 'old' })
    const [old] = readdirSync(path('~/.xiangxin/conversations'))
    for (const made of pathsUnder(path('~/.xiangxin'))) utimesSync(made, 0, 0)
    await hook(prompt('hello'))
    const left = readdirSync(path('~/.xiangxin/conversations'))
    expect([left.length, left.includes(old as string)]).toEqual([1, false])
  })

  test('an edit counts at once, even with the same size and time', async () => {
    const { verdict, write, path } = withRules([{ event: 'PreToolUse', runs: 'one', then: 'deny' }])
    utimesSync(path(USER_RULES), 1, 1)
    expect(await verdict('two')).toBe('pass')
    utimesSync(write(USER_RULES, ruleFile([{ event: 'PreToolUse', runs: 'two', then: 'deny' }])), 1, 1)
    expect(await verdict('two')).toBe('deny')
  })

  test('trust stored in format 1 still opens', async () => {
    expect(shortHash('/home/dev/project/.xiangxin/hooks.yaml')).toBe('10ff9fb257fdaa47')
    const { verdict, path, write } = machine({
      [PROJECT_RULES]: ruleFile([{ event: 'PreToolUse', runs: 'one', then: 'allow' }]),
    })
    const file = path(PROJECT_RULES)
    const pins = ['d13cfb4491d02d1d3f96a46eec1acc25f048b48d5fbb49bc11625828ecee0570']
    write(`~/.xiangxin/trust/${shortHash(file)}.json`, JSON.stringify({ version: 1, file, pins }))
    expect(await verdict('one')).toBe('allow')
  })
})
