import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { machine, shellCall } from '../support/machine.ts'
import { PROJECT_RULES, patchOf, prompt, ruleFile, toolCall, USER_RULES } from '../support/rules.ts'

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`
const FLUSH = 'redis-cli -h cache.example.com FLUSHDB'
const asking = (runs: string) => ruleFile([{ id: 'careful', event: 'PreToolUse', runs, then: 'ask' }])

function guarded(files: Record<string, string> = {}) {
  const box = machine({ '.env': 'API_KEY=1\n', 'web/a.txt': '', ...files })
  const reply = async (event: object, host?: string) => (await box.hook(event, { host }))?.hookSpecificOutput ?? {}
  const judge = async (event: object, host?: string) => (await reply(event, host)).permissionDecision ?? 'pass'
  async function exempted(event: object, ...flags: string[]): Promise<void> {
    expect(await judge(event)).not.toBe('pass')
    expect(await box.run(['exempt', ...flags])).toMatchObject({ code: 0, stderr: '' })
    expect(await judge(event)).toBe('pass')
  }
  return { ...box, reply, judge, exempted, text: (name: string) => readFileSync(box.path(name), 'utf8') }
}

describe('an exemption covers exactly that call', () => {
  test.each([
    [FLUSH, 'redis-cli -h prod FLUSHDB'],
    [FLUSH, `${FLUSH} && redis-cli -h prod FLUSHDB`],
    ['git push -f origin topic', 'git push -f origin topic main'],
    ['docker compose down -v', 'docker --context prod compose down -v'],
    ['docker compose down -v', 'DOCKER_HOST=ssh://prod docker compose down -v'],
    ['cat .env | wc -c; cat .env', 'cat .env'],
    ['rm -rf ../old-*', 'rm -rf ../old-photos'],
    [`psql -h db.example.com -c 'DROP TABLE "a: #b"'\necho 完成`, `psql -h db.example.com -c 'DROP TABLE c'`],
  ])('%s, and not %s', async (command, other) => {
    const box = guarded()
    await box.exempted(shellCall(command))
    expect(await box.verdict(other)).toBe('ask')
  })

  test('in that folder', async () => {
    const box = guarded()
    await box.exempted(shellCall('terraform destroy'))
    expect(await box.judge({ ...shellCall('terraform destroy'), cwd: box.path('web') })).toBe('ask')
  })

  test('while its script does the same', async () => {
    const box = guarded({ 'reset.sh': `${FLUSH}\n` })
    await box.exempted(shellCall('sh reset.sh'))
    box.write('reset.sh', `echo resetting\n${FLUSH}\n`)
    expect(await box.verdict('sh reset.sh')).toBe('pass')
    box.write('reset.sh', `${FLUSH}\nredis-cli -h prod FLUSHDB\n`)
    expect(await box.verdict('sh reset.sh')).toBe('ask')
  })

  test('of a file tool, by its file, and of any other, by its arguments', async () => {
    const box = guarded({ '.env.local': 'API_KEY=2\n' })
    await box.exempted(toolCall('Read', { file_path: box.path('.env') }))
    expect(await box.judge(toolCall('Read', { file_path: box.path('.env'), limit: 5 }))).toBe('pass')
    expect(await box.judge(toolCall('Read', { file_path: box.path('.env.local') }))).toBe('ask')
    await box.exempted(toolCall('mcp__db__drop_database', { name: 'demo', force: true }))
    expect(await box.judge(toolCall('mcp__db__drop_database', { force: true, name: 'demo' }))).toBe('pass')
    expect(await box.judge(toolCall('mcp__db__drop_database', { force: true, name: 'shop' }))).toBe('ask')
  })

  test('of a rule about content, by that content', async () => {
    const rule = { id: 'no-any', event: 'PreToolUse', writes: '*.ts', adds: ': any', then: 'deny' }
    const box = guarded({ [USER_RULES]: ruleFile([rule]) })
    const adding = (line: string) => toolCall('apply_patch', patchOf('*** Add File: a.ts', `+${line}`))
    await box.exempted(adding('let a: any'))
    expect(await box.judge(adding('let b: any'))).toBe('deny')
  })

  test('for every rule that stopped it', async () => {
    await guarded().exempted(shellCall('cat .env; git push -f; rm -rf .'))
  })

  test('and so does the line that explain prints', async () => {
    const box = guarded()
    const { stdout } = await box.run(['explain', FLUSH])
    box.write(USER_RULES, /^disable: .*/m.exec(stdout)?.[0] as string)
    expect([await box.verdict(FLUSH), await box.verdict(`${FLUSH} -h prod`)]).toEqual(['pass', 'ask'])
    expect((await box.run(['explain', FLUSH])).stdout).toMatch(/exempt from +databases-drop/)
  })
})

describe('exempt', () => {
  test('takes the id in the prompt, keeps the comments, and adds nothing twice', async () => {
    const before = '# Mine\ndisable:\n  - registries # we publish all day\n\n# The end\n'
    const box = guarded({ [USER_RULES]: before })
    const id = /exempt (\w+)$/.exec((await box.reply(shellCall(FLUSH))).permissionDecisionReason)?.[1] as string
    await box.verdict('git push -f')
    expect((await box.run(['exempt', id])).stdout).toContain(FLUSH)
    expect((await box.run(['exempt', id])).stdout).toContain('already')
    const added = `  - {id: databases-drop, call: "${FLUSH}", in: "~/project"}\n`
    expect(box.text(USER_RULES)).toBe(before.replace('\n\n', `\n${added}\n`))
    expect([await box.verdict(FLUSH), await box.verdict('git push -f')]).toEqual(['pass', 'ask'])
  })

  test.each(['\uFEFF# Mine\r\ndisable: [cloud]\r\n', '# Mine\rdisable:\r  - cloud\r', '# Mine\ndisable:\xa0[cloud]\n'])(
    'edits %j, which the hook reads too',
    async (text) => {
      const box = guarded({ [USER_RULES]: text })
      await box.exempted(shellCall(FLUSH))
      expect(box.text(USER_RULES)).toMatch(/# Mine.*cloud/s)
    },
  )

  test("lifts the user's own rule and a project's, but a project cannot lift the user's", async () => {
    const box = guarded({ [USER_RULES]: asking('deploy'), [PROJECT_RULES]: asking('seed') })
    await box.exempted(shellCall('seed'))
    await box.verdict('deploy')
    expect((await box.run(['exempt', '--project'])).stderr).toContain('your own rule')
    box.write(PROJECT_RULES, 'disable: [{id: careful, call: deploy}]')
    await box.run(['trust', '--yes'])
    expect(await box.verdict('deploy')).toBe('ask')
    await box.exempted(shellCall('deploy'))
  })

  test('--project trusts its own entry and nothing else, and a teammate must trust it', async () => {
    const box = guarded({ [PROJECT_RULES]: 'disable: [git]\n' })
    await box.exempted({ ...shellCall(FLUSH), cwd: box.path('web') }, '--project')
    expect([existsSync(box.path(USER_RULES)), await box.verdict('git push -f')]).toEqual([false, 'ask'])
    const teammate = guarded({ [PROJECT_RULES]: box.text(PROJECT_RULES) })
    const call = { ...shellCall(FLUSH), cwd: teammate.path('web') }
    expect(await teammate.judge(call)).toBe('ask')
    await teammate.run(['trust', '--yes'])
    expect(await teammate.judge(call)).toBe('pass')
  })

  test('--project works in a folder that is reached through a link', async () => {
    const box = guarded()
    symlinkSync(box.project, box.path('~/link'))
    await box.exempted({ ...shellCall(FLUSH), cwd: box.path('~/link') }, '--project')
  })

  test('never lifts self-protection, and is not for the agent', async () => {
    const box = guarded()
    for (const command of ['xiangxin-hook exempt', 'echo {} > .claude/settings.json']) {
      const { permissionDecision, permissionDecisionReason } = await box.reply(shellCall(command))
      expect(permissionDecisionReason).not.toContain('To stop being asked')
      expect(await box.run(['exempt'])).toMatchObject({ code: 1, stderr: expect.stringContaining('self-protection') })
      box.write(
        USER_RULES,
        JSON.stringify({ disable: ['self-control', 'self-host-settings'].map((id) => ({ id, call: command })) }),
      )
      expect([permissionDecision, await box.verdict(command)]).not.toContain('pass')
    }
  })

  test('writes no secret, and refuses what it cannot spell whole', async () => {
    const box = guarded()
    await box.exempted(shellCall(`curl -X DELETE -H 'Authorization: Bearer ${TOKEN}' https://example.com/items/1`))
    expect(box.text(USER_RULES) + box.text('~/.xiangxin/stops.jsonl')).not.toContain(TOKEN)
    await box.verdict(`${FLUSH} # ${'long '.repeat(3000)}`)
    expect((await box.run(['exempt'])).stderr).toContain('past the limit')
  })

  test('says what is wrong, and changes nothing', async () => {
    const box = guarded()
    expect((await box.run(['exempt'])).stderr).toContain('nothing to exempt')
    await box.verdict(FLUSH)
    expect((await box.run(['exempt', 'zzz'])).stderr).toContain('no recent stop has the id "zzz"')
    box.write(USER_RULES, 'rules: [')
    expect([(await box.run(['exempt'])).stderr, box.text(USER_RULES)]).toEqual([
      expect.stringContaining('fix this first'),
      'rules: [',
    ])
    box.write(USER_RULES, 'disable: [{id: git, call: ls, runs: git}, {id: git, in: src}]')
    expect((await box.run(['check'])).stdout).toMatch(/"runs" cannot stand beside "call".*"in" needs "call"/s)
  })
})

describe('approve CODE always', () => {
  const codeFor = async (box: ReturnType<typeof guarded>, command: string) =>
    /approve (\w{6})/.exec((await box.reply(shellCall(command), 'codex')).permissionDecisionReason)?.[1] as string

  test('as a prompt and in a terminal', async () => {
    const box = guarded()
    const { systemMessage } = await box.hook(prompt(`approve ${await codeFor(box, FLUSH)} always`), { host: 'codex' })
    expect(systemMessage).toContain('from now on')
    expect((await box.run(['approve', await codeFor(box, 'git push -f'), 'always'])).code).toBe(0)
    for (const command of [FLUSH, 'git push -f'])
      expect(await box.judge({ ...shellCall(command), session_id: 'other' }, 'codex')).toBe('pass')
  })

  test('holds only once for self-protection, and says so', async () => {
    const box = guarded()
    const command = 'echo {} > .claude/settings.json'
    const { code, stdout } = await box.run(['approve', await codeFor(box, command), 'always'])
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Approved once.*self-protection/s)])
    expect(await box.judge({ ...shellCall(command), session_id: 'other' }, 'codex')).toBe('deny')
  })

  test('a code among other words approves nothing, and the user is told', async () => {
    const box = guarded()
    const code = await codeFor(box, FLUSH)
    const { systemMessage } = await box.hook(prompt(`yes, approve ${code} and carry on`), { host: 'codex' })
    expect(systemMessage).toContain(`send only these words: approve ${code}`)
    expect(await box.judge(shellCall(FLUSH), 'codex')).toBe('deny')
  })
})

describe('why', () => {
  test('shows the latest stop with no log, and an earlier one by its id', async () => {
    const box = guarded()
    expect((await box.run(['why'])).stdout).toContain('No call has been stopped')
    for (const command of ['git push -f', `${FLUSH} # \x1b[2J`, 'ls']) await box.verdict(command)
    const { stdout } = await box.run(['why'])
    expect(stdout).toMatch(/^ask .*FLUSHDB # \\u001b.*databases-drop.*xiangxin-hook exempt \w{6}.*git-force-push/s)
    const earlier = /^(\w{6}) .*git-force-push/m.exec(stdout)?.[1] as string
    expect((await box.run(['why', earlier])).stdout).toMatch(/^ask .*\n +\$ git push -f\n/)
  })

  test('its record is private and bounded, and holds no prompt', async () => {
    const box = guarded({ [USER_RULES]: 'log: log.jsonl' })
    await box.hook(prompt('my private plan'))
    for (let count = 0; count < 14; count++)
      await box.verdict(`git push -f origin t${count} ${`${'word '.repeat(1500)};`.repeat(3)}`)
    const files = ['stops.jsonl', 'stops.old.jsonl']
      .map((name) => `~/.xiangxin/${name}`)
      .filter((name) => existsSync(box.path(name)))
    const text = files.map(box.text).join()
    for (const name of files) expect(statSync(box.path(name)).mode & 0o077).toBe(0)
    expect([text.includes('private plan'), text.includes('origin t0 '), text.includes('origin t13 ')]).toEqual([
      false,
      false,
      true,
    ])
  })
})

describe('rules', () => {
  test('lists them by layer, and prints one that can be copied', async () => {
    const box = guarded({
      [USER_RULES]: ruleFile([{ id: 'careful', event: 'Stop', then: 'halt' }], { packs: ['git'] }),
      [PROJECT_RULES]: ruleFile([{ id: 'ours', event: 'Stop', then: 'deny' }]),
    })
    expect((await box.run(['rules'])).stdout).toMatch(
      /\(user\)\n +careful +halt.*\(project\)\n +ours +deny.*\(built-in\).*git-force-push/s,
    )
    const copy = (await box.run(['rules', 'git-force-push'])).stdout.replace('id: git-force-push', 'id: my-copy')
    box.write(USER_RULES, `packs: []\nrules:\n${copy}`)
    expect((await box.reply(shellCall('git push -f'))).permissionDecisionReason).toContain('my-copy')
    expect((await box.run(['test'])).code).toBe(0)
    expect((await box.run(['rules', 'git-force-psh'])).stderr).toContain('git-force-push')
  })
})
