import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { noul, patchOf, prompt, script, stop, toolCall, withRules } from '../support/rules.ts'

const told = (reply: { hookSpecificOutput: { additionalContext: string } }) =>
  reply.hookSpecificOutput.additionalContext
const reporting = (run: string[], more = {}) => ({
  event: 'UserPromptSubmit',
  run,
  then: 'context',
  message: '{{run.failed}} {{run.code}} {{run.output}}',
  ...more,
})
const echoArguments = (...args: string[]) => script('console.log(JSON.stringify(process.argv.slice(1)))', ...args)
const counting = script('fs.appendFileSync("count", "x"); process.exit(1)')

function isRunning(pidFile: string): boolean {
  const pid = Number(readFileSync(pidFile, 'utf8'))
  try {
    const isZombie = process.platform === 'linux' && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
    return process.kill(pid, 0) && !isZombie
  } catch {
    return false
  }
}

describe('checks', () => {
  test('run in file order, in the project root, with the event on stdin and without our key', async () => {
    const first = script('setTimeout(() => fs.writeFileSync("note", JSON.parse(fs.readFileSync(0)).prompt), 100)')
    const second = script('console.log(fs.readFileSync("note", "utf8"), process.env.XIANGXIN_API_KEY)')
    const { hook, path } = withRules(
      [{ event: 'UserPromptSubmit', run: first }, reporting(second)],
      {},
      { 'src/a': '' },
    )
    expect(told(await hook({ ...prompt('hello'), cwd: path('src') }, { env: { XIANGXIN_API_KEY: 'dummy' } }))).toBe(
      'false 0 hello undefined',
    )
  })

  test('before a tool, run where the matched command would', async () => {
    const rule = reporting(script('console.log(path.basename(process.cwd()))'), {
      event: 'PreToolUse',
      runs: 'git commit',
    })
    expect(told(await withRules([rule], {}, { 'web/a': '' }).hook(shellCall('cd web && git commit')))).toBe(
      'false 0 web',
    )
  })

  test('get each changed file that still exists as one argument, whatever its name', async () => {
    const names = ['$(x); a.go', '-rf.go']
    const rule = reporting(echoArguments('{{call.matched | relative}}'), {
      event: 'PostToolUse',
      writes: '**/*.go',
      message: '{{run.output}}',
    })
    const { hook } = withRules([rule], {}, Object.fromEntries(names.map((name) => [name, ''])))
    const after = (...lines: string[]) =>
      hook(toolCall('apply_patch', patchOf(...lines), 'PostToolUse'), { host: 'codex' })
    const reply = await after(
      ...names.map((name) => `*** Add File: ${name}`),
      '*** Delete File: gone.go',
      '*** Add File: b.md',
    )
    expect(JSON.parse(told(reply))).toEqual(['$(x); a.go', './-rf.go'])
    expect(await after('*** Delete File: gone.go')).toBeUndefined()
  })

  test('that cannot start have failed, and say so', async () => {
    expect(told(await withRules([reporting(['no-such-program'])]).hook(prompt('hello')))).toBe(
      'true  no-such-program could not start: it was not found',
    )
  })

  test('that fail with no action to take are reported to the user', async () => {
    const reply = await withRules([{ id: 'format', event: 'UserPromptSubmit', run: ['no-such-program'] }]).hook(
      prompt('hello'),
    )
    expect(reply).toEqual({ systemMessage: expect.stringMatching(/rule format failed.*not found/s) })
  })

  test('that time out have failed, and leave no process behind', async () => {
    const child = 'child_process.spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { detached: true })'
    const { hook, path } = withRules([
      reporting(script(`fs.writeFileSync("pid", String(${child}.pid))`), { run_timeout_ms: 3000 }),
    ])
    expect(told(await hook(prompt('hello')))).toMatch(/^true .*timed out after 3000 ms/)
    await expect.poll(() => isRunning(path('pid'))).toBe(false)
  })

  test.skipIf(process.platform === 'win32')('end with a hook that is interrupted', async () => {
    const interrupting = script(
      'fs.writeFileSync("pid", String(process.pid)); process.kill(process.ppid); setTimeout(() => {}, 60000)',
    )
    const { hook, path } = withRules([reporting(interrupting)])
    await expect(hook(prompt('hello'))).rejects.toThrow('exited')
    await expect.poll(() => isRunning(path('pid'))).toBe(false)
  })

  test('have their output trimmed to its ends, without colour', async () => {
    const noisy = script('console.log("\\x1b[31mfirst\\x1b[0m\\n" + "filler\\n".repeat(500000) + "last")')
    const text = told(await withRules([reporting(noisy)]).hook(prompt('hello')))
    expect(text).toMatch(/^false 0 first\n.*left out.*last$/s)
    expect(text.length).toBeLessThan(6200)
  })

  test('are not run when the condition is already false', async () => {
    const { hook, path } = withRules([reporting(counting, { when: 'prompt == "check" and run.failed' })])
    await hook(prompt('hello'))
    expect(existsSync(path('count'))).toBe(false)
  })

  test('run once for an event when we are installed twice, and again for the next event', async () => {
    const { hook, path } = withRules([
      { event: 'Stop', run: counting, when: 'run.failed', then: 'deny', max_blocks: 2 },
    ])
    const asPlugin = { env: { PLUGIN_ROOT: 'somewhere' } }
    const both = async (event: object) =>
      (await Promise.all([hook(event), hook(event, asPlugin)])).map((reply) => reply.decision)
    expect(await both(stop())).toEqual(['block', 'block'])
    expect([(await hook(stop(true))).decision, (await hook(stop(true), asPlugin)).decision]).toEqual(['block', 'block'])
    expect(await both(stop(true))).toEqual([undefined, undefined])
    expect(readFileSync(path('count'), 'utf8')).toBe('xxx')
  })
})

describe('a definition of done', () => {
  const failing = { id: 'done', event: 'Stop', then: 'deny', message: 'Tests fail.' }

  test('sends the agent back max_blocks times in a turn, then tells the user and nobody else', async () => {
    const { hook } = withRules([{ ...failing, max_blocks: 2 }])
    for (const text of ['first', 'second']) {
      await hook(prompt(text))
      expect((await hook(stop())).decision).toBe('block')
      const { reason } = await hook(stop(true))
      await hook(prompt(`The hook said: ${reason}`))
      await hook(prompt('<task-notification>done</task-notification>'))
      expect(await hook(stop())).toEqual({ systemMessage: expect.stringMatching(/still fails:\nTests fail/) })
    }
  })

  test('applies only after a turn that wrote what it names', async () => {
    const { hook } = withRules([
      { ...failing, writes: 'src/**' },
      { event: 'PreToolUse', runs: 'rm', then: 'deny' },
    ])
    async function afterTurn(command: string) {
      await hook(prompt('work'))
      await hook(shellCall(command))
      return (await hook(stop()))?.decision ?? 'stops'
    }
    const results = []
    for (const command of ['echo a > src/a', 'cat src/a', 'echo a > notes.md', 'rm src/a', 'eval "$STEP"'])
      results.push(await afterTurn(command))
    expect(results).toEqual(['block', 'stops', 'stops', 'stops', 'stops'])
  })

  test('still applies when the user types a prompt in the middle of the work', async () => {
    const { hook } = withRules([{ ...failing, writes: 'src/**' }])
    for (const event of [prompt('work'), shellCall('echo a > src/a'), prompt('and hurry')]) await hook(event)
    expect((await hook(stop())).decision).toBe('block')
  })

  test('lets the agent stop when the model is down, whatever on_error says', async () => {
    const { hook } = withRules([{ ...failing, questions: { claims: noul('Overclaims?') }, when: 'claims > 0.5' }], {
      on_error: 'deny',
    })
    expect(await hook(stop())).toEqual({ systemMessage: expect.stringContaining('model rules are off') })
  })

  test('cannot loop when our state cannot be written', async () => {
    const { hook } = withRules(
      [{ ...failing, writes: 'src/**', max_blocks: 5 }],
      {},
      { '~/.xiangxin/conversations': 'a file in the way' },
    )
    expect((await hook(stop())).decision).toBe('block')
    expect((await hook(stop(true))).decision).toBeUndefined()
    expect((await hook({ hook_event_name: 'Stop' })).decision).toBeUndefined()
  })
})

describe('profiles', () => {
  const rules = [
    { event: 'PreToolUse', profile: 'review', runs: 'make', then: 'deny' },
    { event: 'PreToolUse', profile: 'review', runs: 'lint', then: 'allow' },
  ]

  test('are activated by the flag or the variable', async () => {
    const { verdict } = withRules(rules)
    expect(await verdict('make')).toBe('pass')
    for (const options of [{ args: ['--profile', 'review'] }, { env: { XIANGXIN_HOOKS_PROFILE: 'review' } }]) {
      expect([await verdict('make', options), await verdict('lint', options)]).toEqual(['deny', 'allow'])
    }
  })

  test("a marker holds until the user's next prompt, and activates no allow", async () => {
    const { hook, verdict } = withRules(rules)
    await hook(prompt('Look at this.\r\n[xiangxin: review]\r\n'))
    await hook(prompt('<task-notification>done</task-notification>'))
    expect([await verdict('make'), await verdict('lint')]).toEqual(['deny', 'pass'])
    await hook(prompt('What does [xiangxin: review] mean?'))
    expect(await verdict('make')).toBe('pass')
  })

  test('a prompt that is blocked ends none, and is not kept as the request', async () => {
    const blocking = { event: 'UserPromptSubmit', when: '"private" in prompt', then: 'deny' }
    const { hook } = withRules([blocking, { ...rules[0], message: '{{user_request}}' }])
    await hook(prompt('[xiangxin: review]'))
    await hook(prompt('private plans'))
    expect((await hook(shellCall('make'))).hookSpecificOutput.permissionDecisionReason).toMatch(/^\[xiangxin: review/)
  })

  test('a marker that names none refuses the prompt, and leaves the last one on', async () => {
    const { hook, verdict } = withRules(rules)
    await hook(prompt('[xiangxin: review]'))
    expect(await hook(prompt('[xiangxin: reveiw]\nGo on.'))).toEqual({
      decision: 'block',
      reason: expect.stringMatching(/"reveiw".*Did you mean "review"/),
    })
    expect(await verdict('make')).toBe('deny')
  })

  test.each(['[xiangxin: review] 帮我审查', '【xiangxin：review】\nLook.'])('%j gets a notice', async (text) => {
    expect((await withRules(rules).hook(prompt(text))).systemMessage).toMatch(/not active.*\[xiangxin: review\]/)
  })

  test('a prompt whose profile cannot be stored is refused', async () => {
    const { hook } = withRules(rules, {}, { '~/.xiangxin/conversations': 'a file in the way' })
    expect(await hook(prompt('[xiangxin: review]'))).toMatchObject({
      decision: 'block',
      reason: expect.stringContaining('cannot be activated'),
    })
    expect(await hook(prompt('hello'))).toBeUndefined()
  })
})

describe('a check on a patch', () => {
  const patch = patchOf('*** Add File: a.go', '+a', '*** Add File: migrations/1.sql', '+b', '*** Add File: c.go', '+c')
  const files = { 'a.go': '', 'migrations/1.sql': '', 'c.go': '' }
  const pathOnStdin = 'path.basename(JSON.parse(fs.readFileSync(0)).tool_input.file_path)'
  const after = toolCall('apply_patch', patch, 'PostToolUse')
  const codex = { host: 'codex' }

  test.each([
    ['1.sql', 'deny'],
    ['other', undefined],
  ])('gets each file as file_path, so objecting to %s gives %s', async (name, verdict) => {
    const run = script(`process.exit(${pathOnStdin} === "${name}" ? 2 : 0)`)
    const { hook } = withRules([{ event: 'PreToolUse', tools: 'Write|Edit', run, when: 'run.code == 2', then: 'deny' }])
    expect((await hook(toolCall('apply_patch', patch), codex))?.hookSpecificOutput.permissionDecision).toBe(verdict)
  })

  test('runs for the selected files only, and reports them all', async () => {
    const rule = reporting(script(`console.log(${pathOnStdin})`), { event: 'PostToolUse', writes: '**/*.go' })
    expect(told(await withRules([rule], {}, files).hook(after, codex))).toBe('false 0 a.go\nc.go')
  })

  test.each([[[...counting, '{{call.matched}}']], [['npm', 'run', '-s', 'lint']]])(
    'runs once if it needs no file_path: %j',
    async (run) => {
      const { hook, path } = withRules(
        [{ event: 'PostToolUse', writes: '**', run }],
        {},
        {
          ...files,
          'package.json': JSON.stringify({ scripts: { lint: 'node count.js' } }),
          'count.js': 'require("fs").appendFileSync("count", "x")',
          '.npmrc': 'update-notifier=false',
        },
      )
      await hook(after, codex)
      expect(readFileSync(path('count'), 'utf8')).toBe('x')
    },
  )
})

test('a halted call does not count as made when the turn ends', async () => {
  const { hook } = withRules([
    { event: 'PreToolUse', runs: 'deploy', then: 'halt' },
    { event: 'Stop', runs: 'deploy', then: 'deny', message: 'Announce the release.' },
  ])
  expect(await hook(shellCall('deploy'))).toMatchObject({ continue: false })
  await hook(prompt('Leave that.'))
  expect(await hook(stop())).toBeUndefined()
})
