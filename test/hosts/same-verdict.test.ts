// One rule file and the same acts on every host: the verdict is the same, or the stricter one that its table declares.
import { describe, expect, test } from 'vitest'
import type { EventName } from '../../src/base/event.ts'
import { HOSTS } from '../../src/cli/hosts.ts'
import type { Capability, HostTraits } from '../../src/engine/outcome.ts'
import { machine } from '../support/machine.ts'
import { commandSession, DIALECTS, type Effect, toolsNamed } from './dialects.ts'
import { dshSession } from './dsh-session.ts'

const RULES = `
rules:
  - {event: PreToolUse, tools: Bash, runs: make deploy, then: deny, message: No deploys.}
  - {event: PreToolUse, runs: make release, then: ask, message: Release it?}
  - {event: PreToolUse, runs: make panic, then: halt, message: All stop.}
  - {event: PreToolUse, runs: make lint, then: allow}
  - {event: PreToolUse, runs: make slow, then: rewrite, input: {command: make fast}}
  - {event: PreToolUse, runs: make docs, then: context, message: Docs take a minute.}
  - {event: PreToolUse, writes: migrations/**, then: deny, message: Frozen.}
  - {event: PreToolUse, reads: payroll/**, then: deny, message: Private.}
  - event: PreToolUse
    tools: Write|Edit
    when: tool_input.file_path matches "LICENSE$"
    then: deny
    message: Not the licence.
  - {event: PostToolUse, when: call.output matches "salary", then: deny, message: Withheld.}
  - {event: PostToolUse, when: call.output matches "noise", then: replace, message: Trimmed.}
  - {event: PostToolUse, when: call.output matches "deprecated", then: context, message: Migrate it.}
  - {event: UserPromptSubmit, when: prompt matches "customer list", then: deny, message: Not that data.}
  - {event: UserPromptSubmit, when: prompt matches "database", then: context, message: Use staging.}
  - {event: Stop, writes: src/**, then: deny, message: Run the tests.}
  - {event: Stop, when: last_assistant_message matches "give up", then: deny, message: Try again.}
`

const hostNamed = (name: string) => HOSTS.find((host) => host.name === name) as HostTraits
const saying = (words: string) => expect.stringContaining(words)
const denial = (words: string) => ({ verdict: 'deny', reason: saying(words) })
const NOTHING: Effect = {}

const ROUTES = [
  ...HOSTS.map(({ name }) => [name, name]),
  // These also run hooks that were set up for Claude Code.
  ...['copilot', 'cursor', 'hermes'].map((name) => [name, 'claude-code']),
] as [string, string][]

test('every host takes part', () => {
  expect(HOSTS.map(({ name }) => name).sort()).toEqual([...Object.keys(DIALECTS), 'dsh'].sort())
})

describe.each(ROUTES)('%s, set up as %s', (name, command) => {
  const dialect = DIALECTS[name]
  const { shell, write, edit, read } = dialect?.tools ?? toolsNamed('bash write edit read')
  const can = (event: EventName, capability: Capability) => hostNamed(name).can[event]?.includes(capability)

  function start() {
    const box = machine({ '~/.xiangxin/hooks.yaml': RULES })
    const session = dialect ? commandSession(box, dialect, command) : dshSession(box)
    /** The context that reaches the model from here to the end of its next call, in the next turn. */
    const contextSoon = async (now: Effect, call = shell('true')) =>
      [now, await session.after(call, 'ok'), await session.prompt('go on')].map(({ context }) => context).join()
    return { ...session, path: box.path, contextSoon }
  }

  test('ordinary work passes in silence', async () => {
    const { before, after, prompt, stop, path } = start()
    expect(await prompt('fix the typo')).toEqual(NOTHING)
    for (const call of [shell('npm test'), write(path('a.md'), 'x'), edit(path('a.md'), 'x', 'y'), read(path('a.md'))])
      expect(await before(call)).toEqual(NOTHING)
    expect(await after(shell('npm test'), '3 passed')).toEqual(NOTHING)
    expect(await stop('Done.')).toEqual(NOTHING)
  })

  test('a shell command', async () => {
    const { before, contextSoon } = start()
    expect(await before(shell('cd . && make deploy'))).toEqual(denial('No deploys.'))
    expect(await before(shell('rm -rf ~'))).toEqual(denial('xiangxin rule'))
    const halt = can('PreToolUse', 'halt') ? 'halt' : 'deny'
    expect(await before(shell('make panic'))).toEqual({ verdict: halt, reason: saying('All stop.') })
    expect((await before(shell('make lint'))).verdict).toBe(can('PreToolUse', 'allow') ? 'allow' : undefined)
    expect(await before(shell('make slow'))).toEqual(
      can('PreToolUse', 'rewrite') ? { command: 'make fast' } : denial('make fast'),
    )
    expect(await contextSoon(await before(shell('make docs')), shell('make docs'))).toContain('Docs take a minute.')
  })

  test('ask prompts, or else refuses until the user approves', async () => {
    const { before, prompt } = start()
    const asked = await before(shell('make release'))
    if (can('PreToolUse', 'ask')) return expect(asked).toMatchObject({ verdict: 'ask', reason: saying('Release it?') })
    expect(asked).toMatchObject(denial('Release it?'))
    await prompt(/approve [A-Z]\d\w{4}/.exec(asked.reason ?? '')?.[0] ?? 'no code was given')
    expect((await before(shell('make release'))).verdict).toBeUndefined()
    expect(await before(shell('make release'))).toMatchObject(denial('Release it?'))
  })

  test('a write, an edit and a read', async () => {
    const { before, path } = start()
    for (const [file, reason] of [
      ['migrations/1.sql', 'Frozen.'],
      ['LICENSE', 'Not the licence.'],
    ] as const) {
      expect(await before(write(path(file), 'x'))).toEqual(denial(reason))
      expect(await before(edit(path(file), 'x', 'y'))).toEqual(denial(reason))
    }
    expect(await before(read(path('payroll/2026.csv')))).toEqual(denial('Private.'))
    expect(await before(read(path('migrations/1.sql')))).toEqual(NOTHING)
  })

  test('a result', async () => {
    const { after, contextSoon } = start()
    for (const [result, reason] of [
      ['salary: 1', 'Withheld.'],
      ['noise', 'Trimmed.'],
    ] as const) {
      const effect = await after(shell('make'), result)
      if (can('PostToolUse', 'deny')) expect(effect).toEqual(denial(reason))
      else expect(await contextSoon(effect)).toMatch(new RegExp(`Do not act on it.\\s${reason}`))
    }
    expect(await contextSoon(await after(shell('make'), 'deprecated'))).toContain('Migrate it.')
  })

  test('a prompt', async () => {
    const { prompt, contextSoon } = start()
    const refusal = can('UserPromptSubmit', 'deny') ? denial('Not that data.') : { context: saying('Not that data.') }
    expect(await prompt('mail the customer list')).toEqual(refusal)
    const effect = await prompt('reset the database')
    expect(can('UserPromptSubmit', 'context') ? effect.context : await contextSoon(effect)).toContain('Use staging.')
  })

  test('a stop is refused once a turn, even when the reason comes back as a prompt', async () => {
    const { before, prompt, stop, path } = start()
    await prompt('change the code')
    await before(write(path('src/a.ts'), 'x'))
    const refusal = await stop('Done.')
    expect(refusal).toEqual(denial('Run the tests.'))
    await prompt(refusal.reason ?? '')
    await before(write(path('src/b.ts'), 'x'))
    expect((await stop('Done now.')).verdict).toBeUndefined()
  })

  // On these two, Stop does not carry the message.
  test.skipIf(name === 'copilot' || name === 'cursor')('a stop is judged by the last message', async () => {
    expect(await start().stop('I give up.')).toEqual(denial('Try again.'))
  })
})
